"""The parts of a .ga file in which Planemo's lint is stricter than Galaxy.

The lint holds the file against gxformat2's schema, and then converts it to gxformat2, which has a schema of its own.
Importing those schemas takes longer than a review.
"""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from gxsmith.errors import quoted
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import raw_of
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.format2.terms import ACTION_ARGUMENTS
from gxsmith.workflow.state import decode_state

__all__ = ["schema_faults"]

_Text = str | None

_UNCONVERTIBLE_TYPES = ("color", "directory_uri")


class _Repository(Struct):
    name: str
    owner: str
    tool_shed: str
    changeset_revision: str


class _Source(Struct):
    id: int
    output_name: str
    input_subworkflow_step_id: int | None = None


class _Output(Struct):
    output_name: str


class _Action(Struct):
    action_type: str


class _Step(Struct):
    id: int | None = None
    tool_shed_repository: _Repository | None = None
    tool_state: str | dict[str, Any] | None = None
    tool_representation: dict[str, Any] | None = None
    input_connections: dict[str, _Source | list[_Source]] | None = None
    workflow_outputs: list[_Output] | None = None
    post_job_actions: dict[str, _Action] | None = None
    subworkflow: dict[str, Any] | None = None


class _Origin(Struct):
    url: _Text = None
    trs_tool_id: _Text = None
    trs_version_id: _Text = None
    trs_server: _Text = None
    trs_url: _Text = None


class _Workflow(Struct):
    a_galaxy_workflow: Literal["true"]
    format_version: Literal["0.1"] = field(name="format-version")
    steps: dict[str, _Step]
    kind: Literal["NativeGalaxyWorkflow"] = field(name="class", default="NativeGalaxyWorkflow")
    tags: list[str] | None = None
    source_metadata: _Origin | None = None


class _Input(Struct):
    optional: bool | None = None


class _DataInput(_Input):
    format: str | list[str] | None = None


class _Option(Struct):
    value: str
    label: _Text = None


class _TextInput(_Input):
    restrictions: list[str | _Option] | None = None
    suggestions: list[str | _Option] | None = None
    restrictOnConnections: bool | None = None


_INPUTS: dict[str, type[Struct]] = {"data": _DataInput, "collection": _DataInput, "text": _TextInput}


def schema_faults(workflow: Workflow) -> Iterator[Finding]:
    """What the lint refuses in one level of a workflow."""
    if workflow.format != "ga" or workflow.place is None:
        return
    if workflow.parent and not workflow.steps:
        yield Finding(f"the lint refuses {workflow.parent.full_title}, which has no steps", workflow.place)
    if _refusal(workflow.place.value, _Workflow):
        from gxsmith.foundry.files.conform import conform

        for misfit in conform(workflow.place, _Workflow)[1]:
            if not misfit.is_unknown_key:
                yield Finding(f"for Planemo's lint, {misfit.message}", misfit.place, hint=misfit.hint)
    for step in workflow.steps:
        yield from _input_faults(step) if step.is_input else _action_faults(step)


def _refusal(value: Any, record: type[Struct]) -> str | None:
    """The first fault of a value."""
    try:
        msgspec.convert(value, record, strict=False)
    except msgspec.ValidationError as error:
        return str(error)
    return None


def _input_faults(step: Step) -> Iterator[Finding]:
    if (kind := step.definition.get("type")) in _UNCONVERTIBLE_TYPES:
        message = f"the lint stops at {step.full_title}, as gxformat2 has no input of type {kind}"
        yield Finding(message, step.at("definition"), step, hint="make it a text input")
    settings = decode_state(raw_of(step).get("tool_state")) or {}
    if refusal := _refusal(settings, _INPUTS.get(str(kind), _Input)):
        message = f"the lint refuses the settings of {step.full_title}: {refusal.replace('`', '').replace('$.', '')}"
        yield Finding(message, step.at("definition"), step)


def _action_faults(step: Step) -> Iterator[Finding]:
    actions = raw_of(step).get("post_job_actions")
    if not isinstance(actions, dict) or step.place is None:
        return
    for key, action in actions.items():
        if not isinstance(action, dict) or action.get("output_name") is None:
            continue
        needed = ACTION_ARGUMENTS.get(str(action.get("action_type")))
        at = step.place.join("post_job_actions", key, "action_arguments")
        if needed and not isinstance((at / needed).value, str):
            message = f"the lint needs a text {quoted(needed)} in the {action['action_type']} of {step.full_title}"
            yield Finding(message, at, step)
