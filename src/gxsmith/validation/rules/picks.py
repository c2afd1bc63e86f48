"""Checks of pick_value steps."""

from collections.abc import Iterator

from gxsmith.errors import quoted, suggest
from gxsmith.flow import Run
from gxsmith.flow.outputs import candidates, pick_mode
from gxsmith.tools.collection_types import depth
from gxsmith.validation.certainty import first_failure
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.model import ORDER_ONLY
from gxsmith.workflow.native.reader import step_number

__all__: list[str] = []

_PICK_MODES = ("first_non_null", "first_or_skip", "the_only_non_null", "all_non_null")
_FEWEST_PICK_INPUTS = 2
_MODES_THAT_NEED_ONE = ("first_non_null", "the_only_non_null")


@check("pick-value", ERROR)
def pick_value(subject: Subject) -> Iterator[Finding]:
    """A pick_value step has a mode that Galaxy knows, and its inputs are named `input_0`, `input_1` and so on.

    Galaxy refuses to import another mode, and never picks from an input of another name.

    Fails:
        workflow > steps > Pick: {type: pick_value, state: {mode: first}, in: {input_0: Sighting table}}
    Passes:
        workflow > steps > Pick: {type: pick_value, state: {mode: first_non_null}, in: {input_0: Sighting table}}
    """
    for step in subject.steps:
        if step.kind != "pick_value":
            continue
        if (mode := step.state.get("mode")) and mode not in _PICK_MODES:
            hint = f"use one of {', '.join(_PICK_MODES)}"
            yield about(step, f"{quoted(mode)} is no mode of pick_value", "state", "mode", hint=hint)
        names = _pick_inputs(step)
        for name, link in step.connections.items():
            if link.sources and name not in names and name not in ("when", *ORDER_ONLY) and not is_sentinel(name):
                hint = suggest(name, names) or "name the inputs input_0, input_1 and so on"
                yield about(step, f"it has no input {quoted(name)}", "connections", name, hint=hint)


def _pick_inputs(step: Step) -> dict[str, None]:
    """The inputs that Galaxy looks at, which are one more than the step declares or has connected."""
    count = max(_FEWEST_PICK_INPUTS, len(step.connections))
    numbers = list(range(count + 1))
    if isinstance(declared := step.state.get("num_inputs"), int):
        connected = (step_number(name.removeprefix("input_")) for name in step.connections)
        numbers += [number for number in connected if number is not None and number <= declared]
    return dict.fromkeys(f"input_{number}" for number in numbers)


@check("pick-fails", ERROR)
def pick_fails(subject: Subject) -> Iterator[Finding]:
    """A pick_value step has what its mode asks for.

    `first_non_null` fails the run when every source is absent, and `the_only_non_null` unless exactly one is there.
    The step is done even inside a subworkflow that is skipped. Mapped over a collection, it looks only at the sources
    that are collections, and those have to be flat. A failure that no test meets is a warning.

    Fails:
        workflow > steps > Pick:
          type: pick_value
          state: {mode: the_only_non_null}
          in: {input_0: Sighting table, input_1: Drop the header/out_file1}
    """
    for run in subject.runs:
        if run.step.kind != "pick_value" or run.step.workflow.is_draft:
            continue
        if failure := first_failure(subject, run, _pick_fault):
            where = "" if _pick_fault(run) else f"in {failure.test}, "
            yield about(run.step, where + failure.reason, "connections")
        elif reason := _pick_fault(run) or _shared_condition(run):
            yield about(run.step, reason, "connections", severity=WARNING)


def _shared_condition(run: Run) -> str | None:
    """Sources with different causes of absence may well cover for each other."""
    causes = {feed.carried.absence.cause if feed.carried.absence else None for feed in candidates(run)}
    cause = causes.pop() if len(causes) == 1 else None
    if cause is None or pick_mode(run) not in _MODES_THAT_NEED_ONE:
        return None
    return f"it fails with nothing to pick if {cause.title} is {'left out' if cause.is_input else 'skipped'}"


def _pick_fault(run: Run) -> str | None:
    mode, given = pick_mode(run), [feed.carried for feed in candidates(run)]
    if run.mapped_over and depth(run.mapped_over) > 1:
        return f"it cannot be mapped over a {run.mapped_over} collection, whose inner elements share their names"
    if mode in _MODES_THAT_NEED_ONE and all(carried.is_surely_absent for carried in given):
        lack = "every source is absent" if given else "it has no source to pick"
        return f"{lack}, and the mode {mode} needs one"
    present = [carried for carried in given if carried.is_surely_present]
    if mode == "the_only_non_null" and len(present) > 1:
        return f"{len(present)} sources are there, and the mode {mode} allows one"
    if mode == "all_non_null" and any(carried.is_plain for carried in present):
        return f"the mode {mode} collects datasets, and a source is a value from an input"
    return None
