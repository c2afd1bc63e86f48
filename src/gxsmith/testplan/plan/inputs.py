"""A test's job, as the plan lists it."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from gxsmith.document import dump_yaml, parse
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import LabelStatus, PlanFixture, PlannedInput
from gxsmith.phrases import counted
from gxsmith.submission.tests.parser import JobValue, read_tests
from gxsmith.testplan.changes import CaseChange, name_edits
from gxsmith.testplan.interface import Labels
from gxsmith.workflow import Output, Step

__all__ = ["describe_value", "label_status", "planned_inputs"]

_DESCRIBED_KEYS = ("class", "identifier", "elements", "location", "path", "hashes")


def label_status(label: str, labels: Labels[Step] | Labels[Output]) -> LabelStatus:
    """A label that the change-set brings in is assumed until it is found in the edited workflow."""
    if label not in labels.parts:
        return "unresolved"
    return "assumed" if labels.is_new(label) else "resolved"


def planned_inputs(change: CaseChange, labels: Labels[Step]) -> Iterator[PlannedInput]:
    """What the job gives, and then the inputs that it has yet to give."""
    case = change.case
    old = {labels.key(given.name): given for given in case.inputs} if case else {}
    for label, value in change.job.items():
        status, step = label_status(label, labels), labels.parts.get(label)
        if label in change.supplied or label in change.switched:
            given = read_tests(parse(dump_yaml([{"job": {label: value}}]), "test_data.yml")).cases[0].inputs[0]
            edit = change.supplied.get(label)
            origin = f"The test data of {name_edits([edit])}" if edit else "Chosen so that the edited steps run"
        else:
            assert case is not None
            given = old[label]
            origin = f"Carried forward from {case.title} in {Path(given.place.document.name).name}"
        planned = _given(label, status, step, given, origin)
        if step in change.lacking:
            gap = f"The input has changed, and this no longer fits it. {planned.fixture.provenance}"
            planned = structs.replace(planned, fixture=PlanFixture("unresolved", None, None, gap))
        yield planned
    for label, step in labels.parts.items():
        if label in change.job or label in change.unset:
            continue
        if label in labels.new or step in change.lacking:
            fixture = PlanFixture("unresolved", None, None, "No existing test or edit gives data for this input.")
            yield _planned(label, label_status(label, labels), step, _describe_requirement(step), fixture)
        elif step.is_required and case and not change.has_job:
            where = f"As in the job of {case.title}, in {case.job_file or 'the tests file'}, which was not at hand."
            yield _planned(
                label,
                label_status(label, labels),
                step,
                _describe_requirement(step),
                PlanFixture(None, None, None, where),
            )


def describe_value(given: JobValue) -> str:
    """All that a job says about an input, with every element."""
    if given.kind == "value":
        return f"the value {quoted(given.value)}"
    return "; ".join(text for value in given.walk() if (text := _facts(value)))


def _facts(value: JobValue) -> str:
    facts = [fixture.written for fixture in value.fixtures] + [f"{name}:{digest}" for name, digest in value.hashes]
    settings = value.value
    if not isinstance(settings, dict):
        settings = {} if value.elements else {"value": value.value}
    described = [key for key in _DESCRIBED_KEYS if key != "path" or not settings.get("location")]
    facts += [f"{key} {quoted(item)}" for key, item in settings.items() if key not in described]
    name = f"element {quoted('/'.join(value.path))}" if value.path else ""
    return f"{name}: {', '.join(facts)}" if name and facts else name or ", ".join(facts)


def _describe_requirement(step: Step) -> str:
    if "default" in step.definition:
        return f"An input with the default {quoted(step.definition['default'])}."
    return "A required input." if step.is_required else "An optional input."


def _given(label: str, status: LabelStatus, step: Step | None, given: JobValue, origin: str) -> PlannedInput:
    provenance = f"{origin}: {describe_value(given)}"
    if given.kind == "value":
        fixture = PlanFixture(None, None, None, provenance)
        noun = "A parameter" if step is None or step.kind == "parameter" else "An input for data"
        return _planned(label, status, step, f"{noun}, set to {quoted(given.value)}.", fixture)
    files = [value for value in given.walk() if value.fixtures]
    fixture = PlanFixture("generated-toy" if given.get("contents") is not None else None, None, None, provenance)
    if files:
        first, checksum = files[0].fixtures[0], next((":".join(pair) for pair in files[0].hashes), None)
        fixture = PlanFixture("remote-url" if first.is_remote else "in-repo", first.written, checksum, provenance)
    text = f"A collection of {counted(len(files), 'file')}." if given.kind == "collection" else "A dataset."
    planned = _planned(label, status, step, text, fixture)
    types = {str(kind) for value in given.walk() if (kind := value.get("filetype") or value.get("ftype"))}
    shape = given.get("collection_type") or planned.collection_shape or "list"
    return structs.replace(
        planned,
        datatype=types.pop() if len(types) == 1 else None,
        collection_shape=str(shape) if given.kind == "collection" else None,
    )


def _planned(label: str, status: LabelStatus, step: Step | None, text: str, fixture: PlanFixture) -> PlannedInput:
    definition = step.definition if step else {}
    formats, shape = definition.get("format"), definition.get("collection_type")
    datatype = str(formats[0]) if isinstance(formats, list) and len(formats) == 1 else None
    description = f"{text} {' '.join(step.annotation.split())}".strip() if step else text
    return PlannedInput(label, status, description, str(shape) if shape else None, datatype, fixture)
