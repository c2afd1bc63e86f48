"""The fields of a .ga file, with the types that Galaxy's importer and Planemo's lint ask for.

A field whose type lacks None may be left out where it has a default, and may not be null.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct, field

from gxsmith.validation.importing.shapes import (
    Choices,
    Creator,
    Part,
    Position,
    PostJobAction,
    Report,
    Text,
    fits,
)
from gxsmith.validation.subject import Subject
from gxsmith.workflow import Workflow

__all__ = ["INPUT_SETTINGS", "native_parts"]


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


class _DataSettings(Struct):
    name: str | int | None = None
    format: str | list[str] | None = None


class _CollectionSettings(_DataSettings):
    collection_type: Text = None
    column_definitions: list[dict[str, Any]] | None = None


class _ParameterSettings(Choices):
    parameter_type: Literal["text", "integer", "float", "boolean", "color", "directory_uri"]
    validators: list[dict[str, Any]] | None = None


INPUT_SETTINGS: dict[str, type[Struct]] = {
    "data": _DataSettings,
    "collection": _CollectionSettings,
    "parameter": _ParameterSettings,
}
"""What the ``tool_state`` of each kind of input holds."""


def native_parts(subject: Subject, workflow: Workflow) -> Iterator[Part]:
    """The mappings of one level of a workflow, each with its shape. Steps that fit theirs are left out."""
    yield Part(workflow.at(), _Workflow, workflow)
    for step in workflow.steps:
        shape = _StepWithActions if step.kind in ("tool", "pick_value") else _Step
        if step.place and (raw := subject.raw[step]) and not fits(raw, shape):
            yield Part(step.place, shape, step)
    if workflow.comments:
        from gxsmith.validation.importing.native_comments import comment_parts

        yield from comment_parts(workflow)
