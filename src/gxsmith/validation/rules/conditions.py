"""Checks of a step's `when`."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.flow import Feed, Run
from gxsmith.phrases import counted
from gxsmith.validation.certainty import feed_failure, first_failure
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, about_feed, check, fed_names
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.mentions import repeat_items_read, when_inputs
from gxsmith.workflow.state import is_connected

__all__: list[str] = []


@check("when-malformed", ERROR)
def when_malformed(subject: Subject) -> Iterator[Finding]:
    """A `when` is one expression, such as `$(inputs.when)`, and can be true or false.

    Anything else fails the run when the step is reached. So does a connection of the step that has only a default,
    unless it is one of the tool's parameters.

    Fails:
        workflow > inputs > Has a header: {type: boolean, default: true}
        workflow > steps > Keep the top species > when: inputs.when
        workflow > steps > Keep the top species > in > when: Has a header
    """
    for run in subject.runs:
        step = run.step
        if run.condition is None or is_sentinel(step.when):
            continue
        if run.condition.fault:
            message = f'"when" cannot be {quoted(step.when)}: {run.condition.fault}'
            yield about(step, message, "when", severity=_severity(subject, run))
        for name, link in step.connections.items():
            if not link.sources and link.default is not None and (name == "when" or step.subworkflow):
                message = f'{quoted(name)} has a default and no source, which fails on a step with "when"'
                yield about(step, message, "connections", name, hint="connect it to an input that has this default")


@check("when-not-boolean", ERROR)
def when_not_boolean(subject: Subject) -> Iterator[Finding]:
    """The input that a `when` reads is a boolean, and is always there.

    The run fails on a text, a number or a dataset, and on the null of an optional input or a skipped step. A null that
    no test meets is a warning.

    Fails:
        workflow > steps > Keep the top species > when: $(inputs.when)
        workflow > steps > Keep the top species > in > when: Number of species
    """
    for run in subject.runs:
        condition = run.condition
        feed = run.feed_named(condition.reads) if condition and not condition.is_negated else None
        if feed is None:
            continue
        given, reads = feed.carried, f'"when" reads {feed.source.title}'
        if given.is_surely_data or given.content not in (None, "data", "value", "boolean"):
            hint = "use a boolean input, or a tool that gives a boolean"
            message = f"{reads}, which is {given.description}, not a boolean"
            yield about_feed(run, feed, message, hint, _severity(subject, run))
        elif given.absence:
            yield from _null_condition(subject, run, feed)


def _null_condition(subject: Subject, run: Run, feed: Feed) -> Iterator[Finding]:
    assert feed.carried.absence
    cause = feed.carried.absence.cause
    failure = feed_failure(subject, run, feed, _null)
    if not failure and _is_guarded(run):
        return
    if cause.is_input:
        why, hint = f"the optional {cause.title} is left out", "give the input a default, or make it required"
    else:
        why, hint = f"{cause.title} is skipped", "put a pick_value step between them, with a second source"
    message = f'"when" is neither true nor false if {why}' + (f", as in {failure.test}" if failure else "")
    is_certain = failure or (cause.is_input and not subject.test_flows)
    yield about_feed(run, feed, message, hint, ERROR if is_certain else WARNING)


def _severity(subject: Subject, run: Run) -> str:
    """A faulty condition is only a warning in a subworkflow that every test skips."""

    def is_read(tested: Run) -> str | None:
        return None if tested.outer and tested.outer.is_skipped else "it is read"

    return ERROR if not subject.test_flows or first_failure(subject, run, is_read) else WARNING


def _null(run: Run, feed: Feed) -> str | None:
    return "it is null" if feed.carried.is_surely_absent and not _is_guarded(run) else None


def _is_guarded(run: Run) -> bool:
    """Galaxy reads no condition inside a subworkflow that is skipped."""
    return run.outer is not None and run.outer.skipping is not None


@check("when-ignored", WARNING)
def when_ignored(subject: Subject) -> Iterator[Finding]:
    """Only a tool or a subworkflow has a `when`.

    Galaxy never reads that of a pause, a pick_value step or an input, so the step is never skipped.

    Fails:
        workflow > steps > Wait: {type: pause, when: $(false), in: {input: Sighting table}}
    """
    for step in subject.steps:
        if step.when and step.kind not in ("tool", "subworkflow"):
            yield about(step, f'Galaxy never reads the "when" of a {step.kind} step, so it always runs', "when")


@check("when-unconnected", ERROR)
def when_unconnected(subject: Subject) -> Iterator[Finding]:
    """A `when` expression reads only inputs that its step has.

    With nothing to read, the condition is not true or false, and the run fails. Two cases are warnings, because the
    run goes on with a condition that never changes: an expression that negates or compares the missing input, and a
    `when` connection on a step with no expression.

    Fails:
        workflow > steps > Drop the header > when: $(inputs.when)
    Passes:
        workflow > inputs > Has a header: boolean
        workflow > steps > Drop the header > when: $(inputs.when)
        workflow > steps > Drop the header > in > when: Has a header
    """
    for step in subject.steps:
        if step.when:
            fed = fed_names(step)
            own = [key for key, value in step.state.items() if not is_connected(value) and key != "when"]
            known = {*fed, *(name.partition("|")[0] for name in fed), *own}
            for name in when_inputs(step.when):
                if name not in known and not _is_optional_read(subject, step, name):
                    message = f'"when" reads the input {quoted(name)}, which has no connection'
                    is_constant = any(operator in step.when for operator in "!=<>")
                    yield about(
                        step,
                        message,
                        "when",
                        severity=WARNING if is_constant else _severity(subject, subject.flow.run(step)),
                    )
            yield from _missing_items(subject, step, step.when)
        elif (link := step.connections.get("when")) and link.sources and not link.inner and "when" not in step.state:
            message = 'it has a "when" connection and no "when" expression, so it always runs'
            yield about(step, message, "connections", "when", severity=WARNING)


def _missing_items(subject: Subject, step: Step, when: str) -> Iterator[Finding]:
    """JavaScript throws an error when it reads a key of an item that a repeat lacks."""
    for name, items in step.state.items():
        for found in repeat_items_read(when, (name,)) if isinstance(items, list) else ():
            is_guarded = when.count(found[0]) > 1 or ".length" in when or not when.startswith((".", "["), found.end())
            is_fed = any(link.startswith(f"{name}_{found['index']}|") for link in step.connections)
            if int(found["index"]) >= len(items) and not (is_guarded or is_fed):
                message = f'"when" reads {quoted(found[0])}, and that repeat has {counted(len(items), "item")}'
                yield about(step, message, "when", severity=_severity(subject, subject.flow.run(step)))


def _is_optional_read(subject: Subject, step: Step, name: str) -> bool:
    """Whether the name is one of the tool's own parameters, left at its default."""
    definition = subject.definitions.get(step)
    return bool(definition and any(parameter.name == name for parameter in definition.parameters))
