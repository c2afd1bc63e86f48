"""Checks of the fields that Galaxy's importer reads: that they are there, and hold the right type of value."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from gxsmith.errors import quoted, suggest
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.native_fields import INPUT_SETTINGS, native_parts
from gxsmith.validation.importing.shapes import Choices, Part, finding_in, fits, is_left_open, misfits, settings_place
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, raw_of
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.format2.terms import CLASSES

__all__: list[str] = []

_COLLECTION_LEVELS = ("list", "paired", "paired_or_unpaired", "record")
_SAMPLE_SHEETS = ("sample_sheet", "sample_sheet:paired", "sample_sheet:paired_or_unpaired", "sample_sheet:record")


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
        for part in _parts(subject, workflow):
            for misfit in misfits(part.place.value, part.place, part.shape, is_lax=part.is_lax):
                if misfit.place not in reported and not is_left_open(subject, misfit.place):
                    yield finding_in(part.owner, misfit.message, misfit.place, misfit.hint)
    for step, raw in subject.raw.items():
        if step.workflow.format == "ga" and raw.get("type") == "":
            yield about(step, 'its "type" is empty', "type")
        elif step.workflow.format != "ga" and None not in map(raw.get, ("state", "tool_state")):
            yield about(step, 'it has both "state" and "tool_state"', "tool_state", hint="keep one of them")


def _parts(subject: Subject, workflow: Workflow) -> Iterable[Part]:
    """Each mapping of one level that has a shape. The many records of gxformat2 are loaded only for such a file."""
    if workflow.place is None:
        return ()
    if workflow.format == "ga":
        return native_parts(subject, workflow)
    from gxsmith.validation.importing.format2_fields import format2_parts

    return format2_parts(workflow)


@check("input-label-old", WARNING)
def input_label_old(subject: Subject) -> Iterator[Finding]:
    """An input of a `.ga` file has its label under `label`.

    Old versions of Galaxy kept it as `name` in `tool_state`. Galaxy still takes it from there, and Planemo's lint
    does not.

    Fails:
        ga > steps > 0 > label: null
        ga > steps > 0 > tool_state: '{"name": "Sighting table"}'
    """
    for step in subject.inputs:
        if step.has_old_style_label:
            hint = f'add "label": {quoted(step.label)}, which Planemo\'s lint needs'
            yield about(step, 'its label is only the "name" in its tool_state', "label", hint=hint)


@check("id-spelling", ERROR)
def id_spelling(subject: Subject) -> Iterator[Finding]:
    """A connection of a `.ga` file writes a step's id as that step does: both as a number, or both as text.

    Galaxy finds no step for the id `"1"` when the step has the id `1`, and refuses the file.

    Fails:
        ga > steps > 2 > id: "2"
    """
    ids = {step: raw.get("id") for step, raw in subject.raw.items() if step.workflow.format == "ga"}
    for step, _, source in subject.wires:
        own = ids.get(source.step) if source.step else None
        if isinstance(own, str) != isinstance(source.written, str) and isinstance(own, str | int) and source.place:
            kind = "text" if isinstance(own, str) else "a number"
            message = f"{step.full_title}: the id of {source.title} is {kind} there, and not in this connection"
            yield Finding(message, source.place / "id", step, "write every id as a number")


@check("input-setting", ERROR)
def input_setting(subject: Subject) -> Iterator[Finding]:
    """Each setting of an input holds the type of value that Galaxy reads there.

    Galaxy refuses the import otherwise. The allowed values of a text input are texts, even where they spell numbers.

    Fails:
        ga > steps > 1 > tool_state: '{"parameter_type": "text", "restrictions": [21, 33]}'
    Passes:
        ga > steps > 1 > tool_state: '{"parameter_type": "integer", "default": 21}'
    """
    for step, settings in subject.input_settings.items():
        shape = _shape_of_settings(step)
        if shape is None or (settings and fits(settings, shape)):
            continue
        place = settings_place(step)
        for misfit in misfits(settings, place, shape):
            if not is_left_open(subject, misfit.place):
                yield finding_in(step, misfit.message, misfit.place, misfit.hint)
        if step.workflow.format == "ga" and isinstance(stored := place.value, str) and stored.strip() == "null":
            yield finding_in(step, '"tool_state" must hold a JSON object', place)


def _shape_of_settings(step: Step) -> type[Struct] | None:
    """In gxformat2, `field-type` covers all but the settings that the converter passes on unread."""
    if step.workflow.format == "ga":
        return INPUT_SETTINGS[step.kind]
    return Choices if step.kind == "parameter" and step.definition["type"] != "text" else None


@check("input-collection-type", ERROR)
def input_collection_type(subject: Subject) -> Iterator[Finding]:
    """A collection input has a type that Galaxy knows.

    Galaxy refuses the import otherwise.

    Fails:
        workflow > inputs > Reads: {type: collection, collection_type: "list:pair", optional: true}
    Passes:
        workflow > inputs > Reads: {type: collection, collection_type: "list:paired", optional: true}
    """
    for step in subject.input_settings:
        written = step.definition.get("collection_type")
        if step.kind != "collection" or not isinstance(written, str) or written in _SAMPLE_SHEETS:
            continue
        unknown = [level for level in written.split(":") if level not in _COLLECTION_LEVELS]
        if unknown and not is_left_open(subject, at := step.at("definition", "collection_type")):
            usual = f'join {", ".join(_COLLECTION_LEVELS)} with ":", or use one of {", ".join(_SAMPLE_SHEETS)}'
            hint = suggest(unknown[0], _COLLECTION_LEVELS) or usual
            yield finding_in(step, f"{quoted(written)} is no collection type", at, hint)
