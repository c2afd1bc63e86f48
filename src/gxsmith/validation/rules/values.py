"""Checks of the values that flow from a workflow's inputs, against the limits that inputs and tools set."""

from collections.abc import Iterator

from msgspec import UNSET

from gxsmith.errors import quoted
from gxsmith.flow import Feed, Run
from gxsmith.flow.values import bounds, validator_fault
from gxsmith.validation.certainty import feed_failure, is_spared
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, about_feed, check
from gxsmith.workflow import Step

__all__: list[str] = []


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
    for run, feed in subject.feeds:
        if feed.carried.is_plain and feed.is_used and _has_limits(run, feed):
            yield from _unfit_value(subject, run, feed)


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
