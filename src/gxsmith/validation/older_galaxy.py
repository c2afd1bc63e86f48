"""What Galaxy 26.0 refuses to import, though 26.1 takes it.

The two importers differ little. The large difference is the converter of gxformat2, of which 26.0 ships version 0.23.
Planemo converts a file itself before it sends it, so that converter matters only when a file is uploaded.
"""

from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.document.values import list_or_empty
from gxsmith.errors import quoted
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.shapes import finding_in
from gxsmith.validation.subject import raw_of
from gxsmith.workflow import Source, Step, Workflow

__all__ = ["newer_features", "newer_spellings"]

_INPUT_TYPES = (
    *("File", "data", "data_input", "collection", "data_collection", "data_collection_input"),
    *("text", "string", "integer", "int", "float", "color", "boolean"),
)
_OLD_KEYS: dict[str, type] = {"input_connections": dict, "connect": dict, "workflow_outputs": list}
"""Keys of an input or step that the old converter reads and the new one passes over, with the type that it needs."""
_NEVER_EMPTY = ("id", "state", "post_job_actions", "run", "in")


def newer_features(workflow: Workflow) -> Iterator[Finding]:
    """What Galaxy 26.0 refuses in either format, however the file reaches it."""
    for level in workflow.walk():
        for step in level.steps:
            if step.place and (feature := _newer_feature(step)):
                yield finding_in(step, f"it is {feature}", step.at("type"))
        for comment in level.comments:
            if level.format == "ga" and comment.place and comment.at("color").value is None:
                yield finding_in(comment, 'it has no "color"', comment.place)


def _newer_feature(step: Step) -> str | None:
    if step.kind == "pick_value":
        return "a pick_value step"
    if step.kind == "subworkflow" and step.reference and not step.subworkflow:
        return "a subworkflow that is given by its address"
    if step.tool and step.tool.embedded and step.tool.embedded.get("class") == "GalaxyUserTool":
        return "a user-defined tool that travels in the workflow"
    return None


def newer_spellings(workflow: Workflow) -> Iterator[Finding]:
    """The forms of gxformat2 that Galaxy 26.0 refuses in an upload."""
    for level in workflow.walk():
        if level.format != "gxformat2" or level.place is None:
            continue
        for message, place in _in_level(level):
            yield finding_in(level, message, place)
        for step in level.steps:
            if step.place:
                faults = _in_input(step, step.place) if step.is_input else _in_step(step)
                yield from (finding_in(step, message, step.place) for message in faults)
        for comment in level.comments:
            if comment.place and (fault := _in_comment(comment.place.value)):
                yield finding_in(comment, fault, comment.place)


def _in_level(level: Workflow) -> Iterator[tuple[str, Place]]:
    raw, place = raw_of(level), level.at()
    for key in ("class", "steps"):
        if raw.get(key) is None:
            yield f"it has no {quoted(key)}", place
    for key in ("readme", "help", "logo_url"):
        if isinstance(raw.get(key), list | dict):
            yield f"{quoted(key)} is not one text", place / key
    for output in level.outputs:
        if output.place and _has_id_and_label(output.place):
            yield f"the output {quoted(output.name)} has both an id and a label", output.place
    for source in level.sources():
        if source.place and _has_slash(source):
            yield f"the reference {quoted(source.written)} has a slash in its label or port", source.place
        elif source.place and _goes_by_id(source):
            yield f"the reference {quoted(source.written)} names a step by its id, and not by a label", source.place


def _has_slash(source: Source) -> bool:
    """The old converter cuts a reference at every slash."""
    label = source.step.label if source.step else None
    return "/" in source.port or bool(label and "/" in label and str(source.written).startswith(label))


def _goes_by_id(source: Source) -> bool:
    """The old converter knows the steps of a list only by their labels and positions."""
    step = source.step
    if step is None or step.is_input or step.place is None or not step.place.is_list_item:
        return False
    return "label" not in raw_of(step) and not str(source.written).partition("/")[0].isdecimal()


def _has_own_id(step: Step | None) -> bool:
    """The old converter connects by position, and Galaxy then looks for a step with that id."""
    return step is not None and not step.is_input and raw_of(step).get("id", step.index) != step.index


def _has_id_and_label(place: Place) -> bool:
    raw = place.value
    return isinstance(raw, dict) and "label" in raw and ("id" in raw or not place.is_list_item)


def _in_input(step: Step, place: Place) -> Iterator[str]:
    raw = raw_of(step)
    written = raw.get("type", "data") if isinstance(place.value, dict) else place.value
    if (written[0] if isinstance(written, list) and written else written) not in _INPUT_TYPES:
        yield f"its type is {quoted(written)}"
    if _has_id_and_label(place):
        yield "it has both an id and a label"
    if any(
        isinstance(column, dict) and "type" not in column for column in list_or_empty(raw.get("column_definitions"))
    ):
        yield 'a column has no "type"'
    yield from _mistyped(raw, _OLD_KEYS | {"inputs": list, "tool_state": dict})


def _in_step(step: Step) -> Iterator[str]:
    raw = raw_of(step)
    if "run" in raw and raw.get("type") is not None:
        yield 'it has both "run" and "type"'
    yield from _in_connections(step, raw)
    if step.kind == "tool" and any(
        not isinstance(port, dict) or "id" not in port for port in list_or_empty(raw.get("out"))
    ):
        yield '"out" lists a port without "id"'
    never_empty = (*_NEVER_EMPTY, "when") if step.kind == "subworkflow" else _NEVER_EMPTY
    yield from (f"{quoted(key)} is empty" for key in never_empty if key in raw and raw[key] is None)
    if step.kind == "tool" and "state" not in raw:
        yield from _mistyped(raw, {"tool_state": dict})
    yield from _mistyped(raw, _OLD_KEYS | {"inputs": list} if step.kind == "pause" else _OLD_KEYS)


def _in_connections(step: Step, raw: dict[Any, Any]) -> Iterator[str]:
    if isinstance(raw.get("in"), list):
        yield '"in" is a list'
    elif isinstance(raw.get("in"), dict) and any(map(_has_no_source, raw["in"].values())):
        yield 'an entry of "in" has no source and no default'
    for source in step.sources():
        if _has_own_id(source.step):
            yield f'it is fed by {source.title}, which has an "id" of its own'


def _has_no_source(entry: Any) -> bool:
    if isinstance(entry, dict):
        return entry["source"] is None if "source" in entry else "default" not in entry
    return False


def _mistyped(raw: dict[Any, Any], types: dict[str, type]) -> Iterator[str]:
    for key, wanted in types.items():
        if key in raw and not isinstance(raw[key], wanted):
            yield f"{quoted(key)} is not a {'mapping' if wanted is dict else 'list'}"


def _in_comment(raw: dict[Any, Any]) -> str | None:
    for key in ("type", "color"):
        if raw.get(key) is None:
            return f"it has no {quoted(key)}"
    coordinates = [*list_or_empty(raw.get("position")), *list_or_empty(raw.get("size"))]
    return "a coordinate is a text" if any(isinstance(number, str) for number in coordinates) else None
