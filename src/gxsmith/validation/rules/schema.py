"""The types of the fields of both formats. A test compares them with gxformat2's schema, which is slow to import."""

from typing import Any, Literal

from msgspec import Struct, field

__all__ = [
    "Format2Comment",
    "Format2Input",
    "Format2Port",
    "Format2Step",
    "Format2Workflow",
    "NativeComment",
    "NativeStep",
    "NativeWorkflow",
]

_Text = str | None
_Lines = str | list[str] | None
_CommentType = Literal["text", "markdown", "frame", "freehand"]


class _Position(Struct):
    left: float
    top: float


class _Creator(Struct):
    kind: Literal["Person", "Organization"] = field(name="class")
    name: _Text = None
    identifier: _Text = None


class _Report(Struct):
    markdown: str


class _Workflow(Struct):
    name: _Text = None
    license: _Text = None
    release: _Text = None
    uuid: _Text = None
    creator: list[_Creator] | None = None
    report: _Report | None = None


class NativeWorkflow(_Workflow):
    """The top of a .ga file. Old exports join their tags with commas."""

    annotation: _Text = None
    tags: _Lines = None
    version: int | None = None


class Format2Workflow(_Workflow):
    """The top of a gxformat2 file."""

    label: _Text = None
    doc: _Lines = None
    tags: list[str] | None = None


class _Step(Struct):
    label: _Text = None
    uuid: _Text = None
    errors: _Text = None
    when: _Text = None
    tool_id: _Text = None
    tool_version: _Text = None
    position: _Position | None = None


class _Port(Struct):
    name: str
    type: _Text = None
    description: _Text = None


class _Action(Struct):
    output_name: _Text = None
    action_arguments: dict[str, Any] | None = None


class _Output(Struct):
    label: _Text = None
    uuid: _Text = None


class NativeStep(_Step):
    """An input or step of a .ga file."""

    name: _Text = None
    annotation: _Text = None
    content_id: _Text = None
    tool_uuid: _Text = None
    inputs: list[_Port] | None = None
    outputs: list[_Port] | None = None
    workflow_outputs: list[_Output | str] | None = None
    post_job_actions: dict[str, _Action] | None = None


class Format2Step(_Step):
    """A step of gxformat2."""

    doc: _Lines = None
    connections: dict[Any, str | int | list[Any] | dict[str, Any]] | list[dict[str, Any]] | None = field(
        name="in", default=None
    )


class Format2Input(Struct):
    """An input of gxformat2."""

    label: _Text = None
    doc: _Lines = None
    optional: bool | None = None
    format: _Lines = None
    position: _Position | None = None


class Format2Port(Struct):
    """An entry under ``out``."""

    hide: bool | None = None
    rename: _Text = None
    change_datatype: _Text = None
    add_tags: list[str] | None = None
    remove_tags: list[str] | None = None


class _Comment(Struct, kw_only=True):
    color: _Text = None
    position: list[float] | None = None
    size: list[float] | None = None


class _CommentText(Struct):
    title: _Text = None
    text: _Text = None


class NativeComment(_Comment):
    """A note or frame of a .ga file."""

    id: int
    type: _CommentType
    data: _CommentText | None = None
    child_steps: list[int] | None = None


class Format2Comment(_Comment):
    """A note or frame of gxformat2."""

    type: _CommentType = "text"
    title: _Text = None
    text: _Text = None
    contains_steps: list[str | int] | None = None
