"""Checks of the fields that the view has no use for, but that Galaxy's importer reads. They go by the file's format."""

from collections.abc import Iterable, Iterator

from gxsmith.errors import quoted, suggest
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.shapes import Part, finding_in, misfits
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, raw_of
from gxsmith.workflow import Workflow
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.format2.terms import CLASSES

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
        if any(key in raw for key in ("yaml_content", "$graph")) or raw.get("class") in CLASSES:
            yield Finding("the file is marked both as a .ga file and as gxformat2", top.place / "class")
    elif top.place and raw.get("class") is None:
        yield Finding('the workflow has no "class"', top.place, hint="begin with class: GalaxyWorkflow")
    for step in subject.steps:
        if step.workflow.format == "ga" and step.place and not str(step.place.route[-1]).isdecimal():
            yield about(step, f"its key {quoted(step.place.route[-1])} must be a whole number")


@check("field-type", ERROR)
def field_type(subject: Subject) -> Iterator[Finding]:
    """Each required key is there, and each field holds the type of value that its format asks for.

    Galaxy refuses to import a `.ga` file with no `annotation`, with `"tags": null`, or with a comment that has no
    size or an unknown colour. Without quotes, YAML reads the version `1.10` as the number 1.1, which gxformat2 refuses.

    Fails:
        workflow > release: 0.1
    Passes:
        workflow > release: "0.1"
    """
    reported = {fault.place for workflow in subject.workflows for fault in workflow.faults}
    for workflow in subject.workflows:
        for place, shape, owner, is_lax in _parts(workflow):
            for misfit in misfits(place.value, place, shape, is_lax=is_lax):
                is_left_open = subject.workflow.is_draft and is_sentinel(misfit.place.value)
                if misfit.place not in reported and not is_left_open:
                    yield finding_in(owner, misfit.message, misfit.place, misfit.hint)
    for step in subject.steps:
        if step.workflow.format != "ga" and None not in map(raw_of(step).get, ("state", "tool_state")):
            yield about(step, 'it has both "state" and "tool_state"', "tool_state", hint="keep one of them")


def _parts(workflow: Workflow) -> Iterable[Part]:
    """Each mapping of one level that has a shape. Only the records of the file's own format are loaded."""
    if workflow.place is None:
        return ()
    if workflow.format == "ga":
        from gxsmith.validation.importing.native_fields import native_parts

        return native_parts(workflow)
    from gxsmith.validation.importing.format2_fields import format2_parts

    return format2_parts(workflow)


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
