"""The fields of gxformat2, with the types that its converter, and Galaxy after it, ask for.

gxformat2's own models say the same, and take longer to import than a whole review takes.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct, field

from gxsmith.document import Place
from gxsmith.validation.importing.native_comments import Color
from gxsmith.validation.importing.shapes import Creator, Part, Position, PostJobAction, Report, Text
from gxsmith.validation.subject import raw_of
from gxsmith.workflow import Comment, Step, Workflow

__all__ = ["entries_of", "format2_parts"]

_Lines = str | list[str] | None
_Section = list[dict[str, Any]] | dict[str, Any]
_FieldType = Literal["File", "null", "boolean", "int", "float", "string"]
_OutputType = Literal[
    "null", "boolean", "int", "long", "float", "double", "string", "integer", "text", "File", "data", "collection"
]


class _Named(Struct, kw_only=True):
    id: Text = None
    label: Text = None
    doc: _Lines = None


class _Creator(Creator):
    kind: Literal["Person", "Organization"] = field(name="class", default="Person")


class _Workflow(_Named):
    kind: Literal["GalaxyWorkflow", "GalaxyWorkflowDraft"] = field(name="class", default="GalaxyWorkflow")
    name: Text = None
    license: Text = None
    release: Text = None
    uuid: Text = None
    tags: list[str] | None = None
    creator: list[_Creator] | None = None
    report: Report | None = None
    inputs: _Section = {}
    outputs: _Section = {}
    steps: _Section = {}
    comments: _Section | None = None


class _Input(_Named):
    optional: bool | None = None
    position: Position | None = None


class _DataInput(_Input):
    format: _Lines = None


class _RecordField(Struct):
    name: str
    type: _FieldType | list[_FieldType] = "File"
    format: Text = None


class _CollectionInput(_DataInput):
    collection_type: Text = None
    column_definitions: list[dict[str, Any]] | None = None
    fields: list[_RecordField] | None = None


class _NumberInput(_Input):
    min: float | None = None
    max: float | None = None


class _Option(Struct):
    value: str
    label: str


class _Regex(Struct):
    expression: str
    type: Literal["regex"] = "regex"


class _TextInput(_Input):
    restrictions: list[str | _Option] | None = None
    suggestions: list[str | _Option] | None = None
    restrictOnConnections: bool | None = None
    validators: list[_Regex] | None = None


class _ListInput(_CollectionInput, kw_only=True):
    """An input whose type is written as a list. The converter reads the settings of every type there."""

    min: float | None = None
    max: float | None = None
    restrictions: list[str | _Option] | None = None
    suggestions: list[str | _Option] | None = None
    restrictOnConnections: bool | None = None
    validators: list[_Regex] | None = None


class _Output(_Named):
    outputSource: Text = None
    type: _OutputType | None = None
    uuid: Text = None


class _Connection(Struct):
    id: Text = None
    label: Text = None
    source: _Lines = None


class _Port(Struct):
    id: Text = None
    hide: bool | None = None
    delete_intermediate_datasets: bool | None = None
    rename: Text = None
    change_datatype: Text = None
    add_tags: list[str] | None = None
    remove_tags: list[str] | None = None
    set_columns: dict[str, Any] | None = None


class _Repository(Struct):
    name: str
    owner: str
    changeset_revision: str
    tool_shed: str


class _Step(_Named):
    type: Literal["tool", "subworkflow", "pause", "pick_value"] | None = None
    uuid: Text = None
    errors: Text = None
    when: Text = None
    tool_id: Text = None
    tool_version: Text = None
    tool_shed_repository: _Repository | None = None
    position: Position | None = None
    connections: list[_Connection] | dict[str, _Connection | str | list[str]] | None = field(name="in", default=None)
    out: list[_Port | str] | dict[str, _Port | str] | None = None
    state: dict[str, Any] | None = None
    tool_state: str | dict[str, Any] | None = None
    post_job_actions: dict[str, PostJobAction] | None = None
    run: str | dict[str, Any] | None = None
    runtime_inputs: list[str] | None = None


class _Comment(Struct, kw_only=True):
    type: Literal["text", "markdown", "frame", "freehand"] = "text"
    position: list[float]
    size: list[float]
    color: Color | None = None
    label: Text = None
    contains_steps: list[str | int] | None = None
    contains_comments: list[str | int] | None = None


class _TextComment(_Comment):
    text: str
    text_size: int
    bold: bool | None = None
    italic: bool | None = None


class _MarkdownComment(_Comment):
    text: str


class _Frame(_Comment):
    title: str


class _Freehand(_Comment):
    thickness: int
    line: list[list[float]]


_COMMENTS: dict[str, type[Struct]] = {
    "text": _TextComment,
    "markdown": _MarkdownComment,
    "frame": _Frame,
    "freehand": _Freehand,
}
_INPUTS: dict[str, type[Struct]] = {
    "data": _DataInput,
    "collection": _CollectionInput,
    "integer": _NumberInput,
    "float": _NumberInput,
    "text": _TextInput,
}


def format2_parts(workflow: Workflow) -> Iterator[Part]:
    """Each mapping of one level of a workflow, with its shape."""
    yield Part(workflow.at(), _Workflow, workflow, is_lax=True)
    for step in workflow.steps:
        if raw_of(step):
            yield Part(step.at(), _input_shape(step) if step.is_input else _Step, step, is_lax=True)
    for place, output in entries_of(workflow.at() / "outputs"):
        if isinstance(output, dict):
            yield Part(place, _Output, workflow, is_lax=True)
    for comment in (comment for comment in workflow.comments if comment.place):
        yield Part(comment.at(), _comment_shape(comment), comment, is_lax=True)


def entries_of(place: Place) -> list[tuple[Place, Any]]:
    """The place and value of each entry of a section, which may be a mapping or a list."""
    section = place.value
    if isinstance(section, dict):
        return [(place / key, entry) for key, entry in section.items()]
    if isinstance(section, list):
        return [(place / index, entry) for index, entry in enumerate(section)]
    return []


def _input_shape(step: Step) -> type[Struct]:
    if isinstance(raw_of(step).get("type"), list):
        return _ListInput
    return _INPUTS.get(step.definition["type"], _Input)


def _comment_shape(comment: Comment) -> type[Struct]:
    """Without a ``type``, the converter goes by the other keys."""
    raw = comment.at().value
    if "type" not in raw and "title" in raw:
        return _Frame
    if "type" not in raw and "line" in raw:
        return _Freehand
    return _COMMENTS.get(comment.kind, _Comment)
