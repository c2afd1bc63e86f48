"""Checks of the inputs' settings that Galaxy makes when it imports a workflow."""

from collections.abc import Callable, Iterator

from gxsmith.errors import quoted, suggest
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing import input_settings
from gxsmith.validation.importing.input_settings import Problem
from gxsmith.validation.importing.shapes import finding_in
from gxsmith.validation.subject import ERROR, Subject, about, check
from gxsmith.workflow import Step
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.model import INPUT_KINDS, ORDER_ONLY

__all__: list[str] = []

_PICK_MODES = ("first_non_null", "first_or_skip", "the_only_non_null", "all_non_null")
_FEWEST_PICK_INPUTS = 2


def _findings(subject: Subject, problems_of: Callable[[Step], Iterator[Problem]], *kinds: str) -> Iterator[Finding]:
    """The problems of every input of those kinds. What a draft has left open is none."""
    for step in subject.steps:
        if step.kind in kinds and step.place:
            for problem in problems_of(step):
                if not (subject.workflow.is_draft and is_sentinel(problem.place.value)):
                    yield finding_in(step, *problem)


@check("input-setting", ERROR)
def input_setting(subject: Subject) -> Iterator[Finding]:
    """Each setting of an input holds the type of value that Galaxy reads there.

    Galaxy refuses the import otherwise. The allowed values of a text input are texts, even where they spell numbers.

    Fails:
        ga > steps > 1 > tool_state: '{"parameter_type": "text", "restrictions": [21, 33]}'
    Passes:
        ga > steps > 1 > tool_state: '{"parameter_type": "integer", "default": 21}'
    """
    return _findings(subject, input_settings.setting_problems, *INPUT_KINDS)


@check("input-collection-type", ERROR)
def input_collection_type(subject: Subject) -> Iterator[Finding]:
    """A collection input has a type that Galaxy knows.

    Galaxy refuses the import otherwise.

    Fails:
        workflow > inputs > Reads: {type: collection, collection_type: "list:pair", optional: true}
    Passes:
        workflow > inputs > Reads: {type: collection, collection_type: "list:paired", optional: true}
    """
    return _findings(subject, input_settings.collection_problems, "collection")


@check("input-columns", ERROR)
def input_columns(subject: Subject) -> Iterator[Finding]:
    """Each column of a sample sheet has a plain name, a type, `optional`, and a default of its type.

    Galaxy refuses the import otherwise, and also for a key that it does not know.

    Fails:
        workflow > inputs > Plots: {optional: true, column_definitions: [{name: site}]}
    Passes:
        workflow > inputs > Plots: {optional: true, column_definitions: [{name: site, optional: true}]}
    """
    return _findings(subject, input_settings.column_problems, "collection")


@check("input-validator", ERROR)
def input_validator(subject: Subject) -> Iterator[Finding]:
    """An input's validators suit its type, and each is well formed.

    Galaxy refuses to import a pattern that does not compile, a range on a text, or an unknown key. With a minimum
    above the maximum, no run can start.

    Fails:
        workflow > inputs > Site: {type: text, optional: true, validators: [{type: regex, expression: "(north"}]}
    Passes:
        workflow > inputs > Site: {type: text, optional: true, validators: [{type: regex, expression: "north"}]}
    """
    return _findings(subject, input_settings.validator_problems, "parameter")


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
            if link.sources and name not in (*names, "when", *ORDER_ONLY) and not is_sentinel(name):
                hint = suggest(name, names) or f"name the inputs {names[0]}, {names[1]} and so on"
                yield about(step, f"it has no input {quoted(name)}", "connections", name, hint=hint)


def _pick_inputs(step: Step) -> list[str]:
    """The inputs that Galaxy looks at, which are one more than the step declares or has connected."""
    declared = step.state.get("num_inputs")
    numbers = [int(digits) for name in step.connections if (digits := name.removeprefix("input_")).isdecimal()]
    count = max(_FEWEST_PICK_INPUTS, len(step.connections))
    usual = [f"input_{number}" for number in range(count + 1)]
    return usual + [f"input_{number}" for number in numbers if isinstance(declared, int) and number <= declared]
