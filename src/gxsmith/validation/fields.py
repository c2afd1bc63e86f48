"""Checks of the fields that the view has no use for, but that Galaxy's importer reads. They go by the file's format."""

from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.errors import quoted, suggest
from gxsmith.validation.registry import Finding
from gxsmith.validation.subject import CHECKS, ERROR, WARNING, Subject, about, raw_of

__all__: list[str] = []

_NOUNS = {str: "text", dict: "a mapping", list: "a list", bool: "true or false"}
_WORKFLOW_TYPES = {"label": str, "name": str, "license": str, "release": str, "uuid": str}
_STEP_TYPES = {"label": str, "tool_id": str, "tool_version": str, "when": str, "position": dict}
_NATIVE_STEP_TYPES = _STEP_TYPES | {"inputs": list, "outputs": list, "workflow_outputs": list}
_CREATOR_CLASSES = ("Person", "Organization")
_STEP_KEYS = (
    *("id", "label", "doc", "annotation", "type", "position", "uuid", "errors", "name", "when", "run"),
    *("tool_id", "tool_version", "tool_shed_repository", "tool_uuid", "content_id", "state", "tool_state"),
    *("in", "out", "connect", "runtime_inputs", "post_job_actions"),
)


@CHECKS.check("format-marker", ERROR)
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
    elif top.place and not top.place.route and "class" not in raw:
        yield Finding('the workflow has no "class"', top.place, hint="begin with class: GalaxyWorkflow")
    for step in subject.steps:
        if step.workflow.format == "ga" and step.place and not str(step.place.route[-1]).isdecimal():
            yield about(step, f"its key {quoted(step.place.route[-1])} must be a whole number")


@CHECKS.check("field-type", ERROR)
def field_type(subject: Subject) -> Iterator[Finding]:
    """Each field holds the type of value that the format's schema asks for.

    Without quotes, YAML reads the version `1.10` as the number 1.1. Planemo's lint rejects such a file.

    Fails:
        workflow > release: 0.1
    Passes:
        workflow > release: "0.1"
    """
    for workflow in subject.workflows:
        if workflow.place:
            raw = raw_of(workflow)
            yield from _typed(raw, workflow.place, _WORKFLOW_TYPES)
            yield from _creators(workflow.metadata.get("creator", ()), workflow.place / "creator")
            if isinstance(raw.get("report"), dict) and raw["report"].get("markdown") is not None:
                yield from _typed(raw["report"], workflow.place / "report", {"markdown": str})
    for step in subject.steps:
        if step.place:
            raw = raw_of(step)
            types = _NATIVE_STEP_TYPES if step.workflow.format == "ga" else _STEP_TYPES
            for fault in _typed(raw, step.place, types):
                yield Finding(f"{step.full_title}: {fault.message}", fault.at, step, fault.hint)
            if step.workflow.format != "ga" and raw.get("optional") not in (None, True, False, "true", "false"):
                yield about(step, '"optional" must be true or false', "optional")
            if raw.get("state") is not None and raw.get("tool_state") is not None:
                yield about(step, 'it has both "state" and "tool_state"', "tool_state", hint="keep one of them")


def _typed(raw: dict[str, Any], place: Place, types: dict[str, Any]) -> Iterator[Finding]:
    for key, wanted in types.items():
        value = raw.get(key)
        if value is None or type(value) is wanted or (wanted is str and isinstance(value, dict | list)):
            continue  # the reader itself reports a mapping or list in place of text
        written = place.document.written((*place.route, key))
        hint = f"write it in quotes: {quoted(written)}" if wanted is str and written else None
        yield Finding(f"{quoted(key)} must be {_NOUNS[wanted]}", place / key, hint=hint)


def _creators(creators: Any, place: Place) -> Iterator[Finding]:
    for index, creator in enumerate(creators):
        if not isinstance(creator, dict) or creator.get("class") not in _CREATOR_CLASSES:
            yield Finding('a creator must be a mapping whose "class" is Person or Organization', place / index)


@CHECKS.check("key-unknown", WARNING)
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
