"""Checks of the values that flow from a workflow's inputs, and of those that a step's state lacks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import UNSET

from gxsmith.errors import quoted
from gxsmith.flow import Feed, Run
from gxsmith.flow.values import bounds, validator_fault
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import listed
from gxsmith.validation.certainty import about_feed, feed_failure, is_spared
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import is_open

if TYPE_CHECKING:
    from gxsmith.tools.state import Slot

__all__: list[str] = []

# ${how many}
_PLACEHOLDER = lazy_regex(r"\$\{[^{}]+\}")


@check("default-out-of-range", ERROR)
def default_out_of_range(subject: Subject) -> Iterator[Finding]:
    """An input's default is within the input's own range and length.

    A run that keeps the default fails. This is a warning where every test or parent gives another value.

    Fails:
        workflow > inputs > Number of species: {type: int, default: 3, min: 5, max: 10}
    """
    for step in subject.steps:
        default = step.definition.get("default")
        if step.kind == "parameter" and (fault := validator_fault(step.definition, default)):
            severity = ERROR if _takes_default(subject, step) else WARNING
            yield about(step, f"its default cannot be {quoted(default)}: {fault}", "definition", severity=severity)


@check("optional-range", WARNING)
def optional_range(subject: Subject) -> Iterator[Finding]:
    """No test leaves out an optional number that has a range and no default.

    Galaxy 26.1 holds the missing value against the range, and the run fails with no message. IWC has such a workflow
    that passes on an earlier release, so this is a warning, unless the input is a required one of a subworkflow.

    Fails:
        workflow > inputs > Least count: {type: int, optional: true, min: 1}
    """
    for step in subject.steps:
        if step.kind != "parameter" or "default" in step.definition or bounds(step.definition) == (None, None):
            continue
        if case := next((case for case, flow in subject.test_flows.items() if flow.of_input(step).is_left_out), None):
            message, hint = f"it has a range, and gets no value in {case.title}", "give the input a default"
            severity = WARNING if step.definition.get("optional") else ERROR
            yield about(step, message, "definition", hint=hint, severity=severity)


@check("value-unfit", ERROR)
def value_unfit(subject: Subject) -> Iterator[Finding]:
    """A value from an input suits the tool parameters and subworkflow inputs that it reaches.

    The run fails on a number that is out of range, or a text that is not one of the options. This is an error for the
    value of a test, and a warning for a default, a choice or an end of a range that no test uses.

    Fails:
        options: [--tool-dir, tools]
        tools/head.xml: <tool id="Show beginning1" name="Head" version="1.0.2"><inputs>
          <param name="input" type="data"/><param name="lineNum" type="integer" value="10" min="10"/>
          <param name="header" type="boolean"/></inputs><outputs><data name="out_file1"/></outputs></tool>
    """
    for run in subject.runs:
        for feed in run.feeds:
            if feed.carried.is_plain and feed.is_used and _has_limits(run, feed):
                yield from _unfit_value(subject, run, feed)


@check("subworkflow-value-missing", ERROR)
def subworkflow_value_missing(subject: Subject) -> Iterator[Finding]:
    """A tool step inside a subworkflow stores a value for each parameter. This needs the tool's definition.

    At the top level Planemo lets Galaxy fill in the defaults. Inside a subworkflow Galaxy does not, and refuses the run
    with "Workflow step has upgrade messages". An unused optional dataset needs a null.

    Fails:
        options: [--tool-dir, tools]
        tools/sort.xml: <tool id="sort1" name="Sort" version="1.2.0"><inputs><param name="input" type="data"/>
          <param name="stable" type="boolean"/></inputs><outputs><data name="out_file1"/></outputs></tool>
    """
    for run in subject.runs:
        step = run.step
        if step.workflow.parent is None or is_open(step):
            continue
        if missing := [slot.path for slot in run.signature.stored_slots() if _lacks_value(step, slot)]:
            message = f"it stores no value for {listed(missing)}, which Galaxy demands inside a subworkflow"
            yield about(step, message, "state", hint="write the tool's default into its state")


@check("placeholder-unfilled", WARNING)
def placeholder_unfilled(subject: Subject) -> Iterator[Finding]:
    """No number holds a `${name}` placeholder. This needs the tool's definition.

    Only Galaxy's old run form asks for these. No test and no input of that name fills one, so the job fails.

    Fails:
        options: [--tool-dir, tools]
        workflow > steps > Drop the header > state > num_lines: ${how many}
        tools/drop.xml: <tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs>
          <param name="input" type="data"/><param name="num_lines" type="integer" value="1"/></inputs>
          <outputs><data name="out_file1"/></outputs></tool>
    """
    for run in subject.runs:
        for slot in run.signature.stored_slots():
            is_number = slot.parameter.type in ("integer", "float", "data_column")
            if is_number and _PLACEHOLDER.search(str(slot.stored)) and not run.feed_named(slot.path):
                message = f"{quoted(slot.path)} holds {quoted(slot.stored)}, which no input and no test fills"
                yield about(run.step, message, "state", *slot.route, hint="connect it to a workflow input")


def _takes_default(subject: Subject, step: Step) -> bool:
    if parent := step.workflow.parent:
        return subject.flow.run(parent).feed_of(step) is None
    jobs = [{given.name: given.value for given in case.inputs} for case in subject.test_flows]
    return not jobs or any(job.get(step.label or "") is None for job in jobs)


def _has_limits(run: Run, feed: Feed) -> bool:
    if feed.link.inner:
        return "validators" in feed.link.inner.definition
    return bool(run.signature.definition and feed.parameter and not feed.parameter.is_data)


def _unfit_value(subject: Subject, run: Run, feed: Feed) -> Iterator[Finding]:
    origin = feed.carried.step
    assert origin
    if failure := feed_failure(subject, run, feed, _refusal_in_run):
        yield about_feed(run, feed, f"{failure.reason}; {origin.title} has that value in {failure.test}")
        return
    given = feed.carried
    allowed = [origin.definition.get("default"), given.minimum, given.maximum, *given.choices]
    if reason := next(filter(None, (_refusal(feed, value) for value in allowed)), None):
        yield about_feed(run, feed, f"{reason}; {origin.title} allows that value", severity=WARNING)


def _refusal_in_run(run: Run, feed: Feed) -> str | None:
    return _refusal(feed, feed.carried.value) if feed.link.inner or not is_spared(run) else None


def _refusal(feed: Feed, value: object) -> str | None:
    """Why the other end of a connection refuses a value. A boolean parameter takes anything, as true or false."""
    if value is UNSET or value is None or feed.parameter is None:
        return None
    if feed.link.inner:
        fault = validator_fault(feed.link.inner.definition, value)
        return fault and f"its {feed.link.inner.title} cannot be {quoted(value)}: {fault}"
    if feed.parameter.type not in ("integer", "float", "select"):
        return None
    from gxsmith.tools.values import check_value

    if feed.parameter.type == "integer" and isinstance(value, float) and abs(value) < float("inf"):
        value = int(value)  # Galaxy cuts the fraction off
    problem = check_value(feed.parameter, value, feed.link.name)
    return problem.message if problem else None


def _lacks_value(step: Step, slot: "Slot") -> bool:
    """Galaxy fills in a conditional's selector and marks what is connected before it looks."""
    link = step.connections.get(slot.path)
    is_filled = slot.selector or slot.parameter.is_group or (link is not None and bool(link.sources))
    return slot.stored is UNSET and not is_filled
