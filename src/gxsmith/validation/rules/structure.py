"""Checks of a workflow's own shape: its keys, labels, uuids and defaults, and which tool each step names."""

import re
from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, place_of, repeats
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.tool_ids import ToolId

__all__: list[str] = []

_PYTHON_TYPES = {"integer": int, "float": float, "boolean": bool, "text": str}
_SPELLINGS = {
    "integer": lazy_regex(r"\s*[-+]?\d+\s*"),  # -3
    "float": lazy_regex(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*|-?inf", re.IGNORECASE),  # .5, 1e-3
    "boolean": lazy_regex(r"true|false|yes|no|on|off|0|1", re.IGNORECASE),
}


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
        same_label = dict(repeats(labelled, [step.label for step in labelled]))
        for step, first in same_label.items():
            noun = "an input" if first.is_input else "another step"
            yield about(step, f"the label {quoted(step.label)} is a duplicate; {noun} has it too", "label")
        for step, first in repeats(workflow.steps, [step.key for step in workflow.steps]):
            if step not in same_label:
                # Galaxy knows a step by its label, where it has one.
                is_unused = any(not one.is_input and one.label not in (None, one.key) for one in (step, first))
                severity = WARNING if is_unused else None
                yield about(step, f"the id {quoted(step.key)} is a duplicate", "id", severity=severity)
        for output, earlier in repeats(workflow.outputs, [output.label for output in workflow.outputs]):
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
        sources = [output.source for output in workflow.outputs]
        for output, first in repeats(workflow.outputs, [one.step and (one.step, one.port) for one in sources]):
            message = f"the outputs {quoted(first.name)} and {quoted(output.name)} are both {output.source.title}"
            yield Finding(message, place_of(workflow, output), output.source.step, "keep one of them")


@check("default-invalid", ERROR)
def default_invalid(subject: Subject) -> Iterator[Finding]:
    """An input's default is a value of the input's type.

    A number may be spelt as text. The default of a text input needs quotes where YAML would read something else.

    Fails:
        workflow > inputs > Number of species > default: three
    Passes:
        workflow > inputs > Number of species > default: 0
    """
    for step in subject.inputs:
        default, kind = step.definition.get("default"), step.definition.get("type")
        if step.kind == "parameter" and default not in (None, "") and not is_sentinel(default):
            values = default if isinstance(default, list) and step.definition.get("multiple") else [default]
            if not all(_is_of_type(value, str(kind)) for value in values):
                written = _as_written(step.place and step.at("definition", "default"), default)
                yield about(step, f"the default {written} is not of type {kind}", "definition", "default")


def _is_of_type(value: Any, kind: str) -> bool:
    if type(value) is _PYTHON_TYPES.get(kind):
        return True
    if kind == "integer" and isinstance(value, float):
        return value.is_integer()
    if kind in _SPELLINGS:
        return bool(_SPELLINGS[kind].fullmatch(str(value)))
    return kind != "text"


def _as_written(place: Place | None, value: Any) -> str:
    """A number or truth value as the file spells it, and anything else in quotes."""
    if place is None or isinstance(value, str):
        return quoted(value)
    return place.document.written(place.route) or quoted(value)


@check("tool-missing", ERROR)
def tool_missing(subject: Subject) -> Iterator[Finding]:
    """A tool step says which tool it runs.

    Galaxy refuses to import it otherwise.

    Fails:
        workflow > steps > Drop the header > tool_id: <removed>
    """
    for step, tool in subject.tools.items():
        if not (tool.id or tool.embedded or subject.raw[step].get("tool_uuid")):
            yield about(step, 'it has no "tool_id"', "tool_id")


@check("tool-unpinned", WARNING)
def tool_unpinned(subject: Subject) -> Iterator[Finding]:
    """A step with a Tool Shed's tool names a version, in its `tool_id` or as `tool_version`.

    Otherwise each server runs the newest version that it has, whose parameters and results may differ.

    Fails:
        workflow > steps > Spare copy: {tool_id: toolshed.g2.bx.psu.edu/repos/demo/copy/copy}
    Passes:
        workflow > steps > Spare copy: {tool_id: toolshed.g2.bx.psu.edu/repos/demo/copy/copy/1.0}
    """
    for step, tool in subject.tools.items():
        if tool.id and not tool.version and not step.workflow.is_draft:
            parsed = ToolId.parse(tool.id)
            if parsed.shed and not parsed.version:
                hint = 'put the version at the end of "tool_id", and in "tool_version"'
                yield about(step, f"it names no version of {quoted(parsed.tool)}", "tool_id", hint=hint)


@check("revision-empty", WARNING)
def revision_empty(subject: Subject) -> Iterator[Finding]:
    """A step that names its Tool Shed repository also names the revision.

    Planemo and Ephemeris install a workflow's tools by their revisions.

    Fails:
        workflow > steps > Drop the header > tool_shed_repository: {changeset_revision: ""}
    """
    for step, tool in subject.tools.items():
        if tool.repository and tool.repository.get("changeset_revision") == "":
            hint = "run gxsmith upgrade with the Tool Shed as a source, which fills it in"
            yield about(step, "its repository has an empty changeset_revision", "tool_shed_repository", hint=hint)


@check("tool-mismatch", ERROR)
def tool_mismatch(subject: Subject) -> Iterator[Finding]:
    """A step's `tool_id`, `content_id`, `tool_version` and repository agree.

    When they differ, one tool is installed and another is run. The `+galaxyN` suffix is part of the version.

    Fails:
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/iuc/trim/trim/1.0.0+galaxy1
    Passes:
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/iuc/trim/trim/1.0.0
    """
    for step, tool in subject.tools.items():
        if not tool.id:
            continue
        raw = subject.raw[step]
        content_id = raw.get("content_id")
        if content_id and content_id != tool.id and raw.get("tool_id") == tool.id and not is_sentinel(tool.id):
            yield about(step, f"content_id {quoted(content_id)} is not its tool_id {quoted(tool.id)}", "content_id")
        parts = tool.id.split("/")  # read from the end, so that an id without its host is compared too
        if "repos" not in parts[:-4]:
            continue
        owner, name, _, version = parts[-4:]
        if tool.version and tool.version != version and not is_sentinel(tool.version):
            message = f"tool_version is {quoted(tool.version)}, but its tool_id ends in {quoted(version)}"
            yield about(step, message, "tool_version")
        for key, wanted in (("owner", owner), ("name", name)):
            if (given := (tool.repository or {}).get(key)) and str(given) != wanted:
                message = f"its repository has the {key} {quoted(given)}, but its tool_id has {quoted(wanted)}"
                yield about(step, message, "tool_shed_repository", key)
