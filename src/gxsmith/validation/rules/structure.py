"""Checks of a workflow's own shape: its keys, labels, identities and defaults."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

from gxsmith.document import Place
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, place_of
from gxsmith.workflow.drafts import is_sentinel

__all__: list[str] = []

T = TypeVar("T")
_UUID4 = lazy_regex(r"[\da-f]{12}4[\da-f]{3}[89ab][\da-f]{15}", re.IGNORECASE)
_SPELLINGS = {
    "integer": lazy_regex(r"\s*[-+]?\d+\s*"),
    "float": lazy_regex(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*|-?inf", re.IGNORECASE),
    "boolean": lazy_regex(r"true|false|yes|no|on|off|0|1", re.IGNORECASE),
}


def _repeats(items: Iterable[T], key: Callable[[T], Hashable]) -> Iterator[tuple[T, T]]:
    """Each item whose key was seen before, with the first that had it."""
    seen: dict[Hashable, T] = {}
    for item in items:
        if (name := key(item)) and (first := seen.setdefault(name, item)) is not item:
            yield item, first


@check("malformed", ERROR)
def malformed(subject: Subject) -> Iterator[Finding]:
    """Every part of the workflow has the shape that its format asks for.

    Galaxy refuses to import a step of an unknown type, a `tool_state` that is not JSON, or a subworkflow that is
    not there.

    Fails:
        ga > steps > 2 > tool_state: "{num_lines"
    """
    for workflow in subject.workflows:
        for fault in workflow.faults:
            yield Finding(fault.message, fault.place, workflow.parent)
        if workflow.parent and not workflow.steps and not workflow.faults:
            yield about(workflow.parent, "its subworkflow is empty")


@check("key-repeated", ERROR)
def key_repeated(subject: Subject) -> Iterator[Finding]:
    """No mapping in the workflow has the same key twice.

    A reader keeps the last one and says nothing, so a whole step can vanish.

    Fails:
        workflow: "{class: GalaxyWorkflow, steps: {}, inputs: {Reads: data, Reads: collection}}"
    """
    for document in subject.documents:
        for key in document.repeated_keys():
            message = f"the key {quoted(key.route[-1])} is repeated, so this entry is dropped"
            yield Finding(message, key.at, hint=f"the one on line {key.overridden_at.line} is kept")


@check("label-repeated", ERROR)
def label_repeated(subject: Subject) -> Iterator[Finding]:
    """No two inputs or steps share a label, and no two outputs do.

    Galaxy refuses the first. With the second, a test or a parent workflow can reach only one of the outputs.
    An output may have the label of a step.

    Fails:
        ga > steps > 2 > label: Sighting table
    """
    for workflow in subject.workflows:
        labelled = [step for step in workflow.steps if not step.has_old_style_label]  # Galaxy lets old names repeat
        repeats = dict(_repeats(labelled, lambda step: step.label))
        for step, first in repeats.items():
            noun = "an input" if first.is_input else "another step"
            yield about(step, f"the label {quoted(step.label)} is a duplicate; {noun} has it too", "label")
        for step, first in _repeats(workflow.steps, lambda step: step.key):
            if step not in repeats:
                # Galaxy knows a step by its label, where it has one.
                is_unused = any(not one.is_input and one.label not in (None, one.key) for one in (step, first))
                severity = WARNING if is_unused else None
                yield about(step, f"the id {quoted(step.key)} is a duplicate", "id", severity=severity)
        for output, earlier in _repeats(workflow.outputs, lambda output: output.label):
            message = f"the output label {quoted(output.label)} is a duplicate; {earlier.source.title} has it too"
            yield Finding(message, output.at("label") if output.place else place_of(workflow), output.source.step)


@check("output-repeated", ERROR)
def output_repeated(subject: Subject) -> Iterator[Finding]:
    """A port is at most one workflow output.

    Galaxy refuses to import a step that lists a port twice among its workflow outputs.

    Fails:
        workflow > outputs > Short list: {outputSource: Keep the top species/out_file1}
    """
    for workflow in subject.workflows:
        for output, first in _repeats(workflow.outputs, lambda o: o.source.step and (o.source.step, o.source.port)):
            message = f"the outputs {quoted(first.name)} and {quoted(output.name)} are both {output.source.title}"
            yield Finding(message, place_of(workflow, output), output.source.step, "keep one of them")


@check("uuid-invalid", ERROR)
def uuid_invalid(subject: Subject) -> Iterator[Finding]:
    """A step's uuid is a version 4 UUID that no other step in its workflow has.

    Galaxy refuses the import otherwise. A step that was copied by hand is the usual cause.

    Fails:
        ga > steps > 2 > uuid: not-a-uuid
    Passes:
        ga > steps > 2 > uuid: <removed>
    """
    hint = "remove the key, and Galaxy makes a new one"
    for workflow in subject.workflows:
        steps = [step for step in workflow.steps if step.uuid not in (None, "None")]
        if workflow.format == "gxformat2":  # its converter does not read the uuid of an input
            steps = [step for step in steps if not step.is_input]
        for step in steps:
            if not _UUID4.fullmatch(str(step.uuid).removeprefix("urn:uuid:").strip("{}").replace("-", "")):
                yield about(step, f"{quoted(step.uuid)} is not a version 4 UUID", "uuid", hint=hint)
        for step, first in _repeats(steps, lambda step: step.uuid):
            yield about(step, f"its uuid {quoted(step.uuid)} is also that of {first.title}", "uuid", hint=hint)


@check("default-invalid", ERROR)
def default_invalid(subject: Subject) -> Iterator[Finding]:
    """An input's default is a value of the input's type.

    A number may be spelt as text. The default of a text input needs quotes where YAML would read something else.

    Fails:
        workflow > inputs > Number of species > default: three
    Passes:
        workflow > inputs > Number of species > default: 0
    """
    for step in subject.steps:
        default, kind = step.definition.get("default"), step.definition.get("type")
        if step.kind == "parameter" and default not in (None, "") and not is_sentinel(default):
            values = default if isinstance(default, list) and step.definition.get("multiple") else [default]
            if not all(_is_of_type(value, str(kind)) for value in values):
                written = _written(step.place and step.at("definition", "default"), default)
                yield about(step, f"the default {written} is not of type {kind}", "definition", "default")


def _is_of_type(value: Any, kind: str) -> bool:
    if kind == "integer" and isinstance(value, float):
        return value.is_integer()
    return bool(_SPELLINGS[kind].fullmatch(str(value))) if kind in _SPELLINGS else kind != "text" or type(value) is str


def _written(place: Place | None, value: Any) -> str:
    return (
        quoted(value) if isinstance(value, str) or not place else place.document.written(place.route) or quoted(value)
    )
