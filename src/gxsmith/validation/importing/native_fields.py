"""The fields of a .ga file, with the types that Galaxy's importer and Planemo's lint ask for.

A field whose type lacks None may be left out where it has a default, and may not be null.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct, field

from gxsmith.validation.importing.shapes import Color, Creator, Part, Position, PostJobAction, Report, Text
from gxsmith.validation.subject import raw_of
from gxsmith.workflow import Workflow

__all__ = ["native_parts"]


class _Workflow(Struct):
    """Old exports join their tags with commas."""

    name: Text
    annotation: Text
    license: Text = None
    release: Text = None
    uuid: Text = None
    readme: Text = None
    help: Text = None
    logo_url: Text = None
    doi: list[str] | None = None
    tags: str | list[str] = []
    version: int | None = None
    creator: list[Creator] | None = None
    report: Report | None = None
    comments: list[Any] = []
    subworkflows: dict[str, Any] | None = None


class _Port(Struct):
    name: str
    type: Text = None
    description: Text = None


class _Output(Struct):
    output_name: Text = None
    label: Text = None
    uuid: Text = None


class _Step(Struct):
    type: str
    name: Text = None
    label: Text = None
    annotation: Text = None
    uuid: Text = None
    errors: Text = None
    when: Text = None
    tool_id: Text = None
    tool_version: Text = None
    tool_uuid: Text = None
    content_id: Text = None
    position: Position | None = None
    inputs: list[_Port] | None = None
    outputs: list[_Port] | None = None
    input_connections: dict[str, Any] = {}
    defaults: dict[str, dict[str, Any]] = field(name="in", default_factory=dict)
    workflow_outputs: list[_Output | str] | dict[str, _Output] = []
    post_job_actions: dict[str, PostJobAction] | None = None


class _StepWithActions(_Step):
    post_job_actions: dict[str, PostJobAction] = {}


class _Comment(Struct):
    id: int
    type: Literal["text", "markdown", "frame", "freehand"]
    position: list[float]
    size: list[float]
    color: Color | None = None
    child_steps: list[int] = []
    child_comments: list[int] = []


class _TextData(Struct):
    text: str
    size: int
    bold: bool | None = None
    italic: bool | None = None


class _MarkdownData(Struct):
    text: str


class _FrameData(Struct):
    title: str


class _FreehandData(Struct):
    thickness: int
    line: list[list[float]]


_COMMENT_DATA: dict[str, type[Struct]] = {
    "text": _TextData,
    "markdown": _MarkdownData,
    "frame": _FrameData,
    "freehand": _FreehandData,
}


def native_parts(workflow: Workflow) -> Iterator[Part]:
    """Each mapping of one level of a workflow, with its shape."""
    yield Part(workflow.at(), _Workflow, workflow)
    for step in workflow.steps:
        if raw_of(step):
            yield Part(step.at(), _StepWithActions if step.kind in ("tool", "pick_value") else _Step, step)
    for comment in (comment for comment in workflow.comments if comment.place):
        yield Part(comment.at(), _Comment, comment)
        if comment.kind in _COMMENT_DATA:
            yield Part(comment.at() / "data", _COMMENT_DATA[comment.kind], comment, is_lax=True)
