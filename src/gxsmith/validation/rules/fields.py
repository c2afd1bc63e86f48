"""Checks of the fields that the view has no use for, but that Galaxy's importer reads. They go by the file's format."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from gxsmith.document import Place
from gxsmith.errors import quoted, suggest
from gxsmith.validation.finding import Finding
from gxsmith.validation.rules import schema
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, raw_of
from gxsmith.workflow import Step

if TYPE_CHECKING:
    from gxsmith.foundry.files.conform import Misfit

__all__: list[str] = []

_STEP_KEYS = (
    *("id", "label", "doc", "annotation", "type", "position", "uuid", "errors", "name", "when", "run"),
    *("tool_id", "tool_version", "tool_shed_repository", "tool_uuid", "content_id", "state", "tool_state"),
    *("in", "out", "connect", "runtime_inputs", "post_job_actions"),
)


@check("format-marker", ERROR)
def format_marker(subject: Subject) -> Iterator[Finding]:
    """The file says which format it has, and a `.ga` file numbers its steps.

    Galaxy, Planemo and Dockstore recognise a workflow by `a_galaxy_workflow` and `format-version`, or by `class`.

    Fails:
        ga > a_galaxy_workflow: <removed>
    """
    top, raw = subject.workflow, raw_of(subject.workflow)
    if top.format == "ga" and top.place:
        for key, wanted in (("a_galaxy_workflow", "true"), ("format-version", "0.1")):
            if raw.get(key) != wanted:
                yield Finding(f"{quoted(key)} must be the text {quoted(wanted)}", top.place / key)
    elif top.place and not top.place.route and raw.get("class") is None:
        yield Finding('the workflow has no "class"', top.place, hint="begin with class: GalaxyWorkflow")
    for step in subject.steps:
        if step.workflow.format == "ga" and step.place and not str(step.place.route[-1]).isdecimal():
            yield about(step, f"its key {quoted(step.place.route[-1])} must be a whole number")


@check("field-type", ERROR)
def field_type(subject: Subject) -> Iterator[Finding]:
    """Each field holds the type of value that the format's schema asks for.

    Without quotes, YAML reads the version `1.10` as the number 1.1. Planemo's lint rejects such a file.

    Fails:
        workflow > release: 0.1
    Passes:
        workflow > release: "0.1"
    """
    reported = {fault.place for workflow in subject.workflows for fault in workflow.faults}
    for step, place, shape in _parts(subject):
        for misfit in _misfits(place, shape):
            if misfit.place not in reported:
                yield Finding(
                    f"{step.full_title}: {misfit.message}" if step else misfit.message, misfit.place, step, misfit.hint
                )
    for step in subject.steps:
        if step.workflow.format != "ga" and None not in map(raw_of(step).get, ("state", "tool_state")):
            yield about(step, 'it has both "state" and "tool_state"', "tool_state", hint="keep one of them")


def _parts(subject: Subject) -> Iterator[tuple[Step | None, Place, Any]]:
    """Each mapping that has a schema, with the step that it belongs to."""
    for workflow in subject.workflows:
        is_native = workflow.format == "ga"
        if workflow.place:
            yield None, workflow.place, schema.NativeWorkflow if is_native else schema.Format2Workflow
        for comment in workflow.comments:
            if comment.place:
                yield None, comment.place, schema.NativeComment if is_native else schema.Format2Comment
        for step in workflow.steps:
            if step.place and (raw := raw_of(step)):
                shape = schema.NativeStep if is_native else schema.Format2Input if step.is_input else schema.Format2Step
                yield step, step.place, shape
                ports = None if is_native else raw.get("out")
                for key, port in (
                    ports.items() if type(ports) is dict else enumerate(ports if type(ports) is list else ())
                ):
                    if not isinstance(port, str):
                        yield step, step.place.join("out", key), schema.Format2Port


def _misfits(place: Place, shape: Any) -> "list[Misfit]":
    try:
        msgspec.convert(place.value, shape, strict=False)  # quick, but stops at the first fault
    except msgspec.ValidationError:
        from gxsmith.foundry.files.conform import conform

        return [misfit for misfit in conform(place, shape)[1] if not misfit.is_unknown_key]
    return []


@check("key-unknown", WARNING)
def key_unknown(subject: Subject) -> Iterator[Finding]:
    """A gxformat2 step has only keys that mean something.

    Galaxy passes over a misspelt key, so the step runs without those settings or connections.

    Fails:
        workflow > steps > Drop the header > stat: {num_lines: 2}
    Passes:
        workflow > steps > Drop the header > state: {num_lines: 2}
    """
    for step in subject.steps:
        if step.workflow.format == "gxformat2" and not step.is_input:
            for key in raw_of(step):
                if key not in _STEP_KEYS and not str(key).startswith("_"):
                    message = f"{step.full_title}: the key {quoted(key)} means nothing here"
                    yield Finding(message, step.at() / key, step, suggest(str(key), _STEP_KEYS))
