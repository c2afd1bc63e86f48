"""The views of a workflow and its tests, from a summary alone. Their places point into the summary."""

from typing import Any

from gxsmith.document import Document, Place, Route
from gxsmith.foundry.files import summary as record
from gxsmith.foundry.files.summary import read_summary
from gxsmith.submission.tests.parser import Case, Expectation, Fixture, TestFile
from gxsmith.summary.sentences import add_sentence
from gxsmith.workflow import Connection, Output, Source, Step, Tool, Workflow
from gxsmith.workflow.format2.terms import ACTIONS, PLACEHOLDERS, StepNames, action_arguments
from gxsmith.workflow.shapes import input_definition

__all__ = ["workflow_from_summary"]

_METADATA = {"name": "workflow", "annotation": "annotation", "license": "license", "release": "release"}
_STEP_FIELDS = {"state": ("tool_state",), "connections": ("in",), "ports": ("out",), "actions": ("out",)}
_PARAMETER_TYPES = {bool: "boolean", int: "integer", float: "float"}


def workflow_from_summary(document: Document) -> tuple[Workflow, TestFile]:
    """What a summary says, as views. The tests have no cases when it lists none.

    A summary has no creators, no job values (``Case.job`` is None) and no steps inside subworkflows. A parameter's
    type is told from its default, and is otherwise text.
    """
    summary, top = read_summary(document), Place(document)
    workflow = Workflow("gxformat2", place=top, fields={name: ("source", key) for name, key in _METADATA.items()})
    workflow.metadata = {name: value for name, key in _METADATA.items() if (value := getattr(summary.source, key))}
    for index, given in enumerate(summary.workflow_inputs):
        _add_input(workflow, given, top.join("workflow_inputs", index))
    listed = {given.id for given in summary.workflow_inputs}
    pairs = [
        (_add_step(workflow, item, top.join("steps", index)), item)
        for index, item in enumerate(summary.steps)
        if not (item.type.endswith("_input") and item.id in listed)
    ]
    names = StepNames(workflow.steps)
    for step, item in pairs:
        for index, link in enumerate(item.inputs):
            at = step.at("connections", index)
            connection = step.connections.setdefault(link.name, Connection(link.name, default=link.default, place=at))
            connection.sources += [_source(names, link.source, at)] if link.source else []
    for index, output in enumerate(summary.workflow_outputs):
        at = top.join("workflow_outputs", index)
        label, fields = _naming(output.id, output.label, "doc")
        source = _source(names, output.source or "", at)
        workflow.outputs.append(Output(label, source, output.doc or "", key=output.id, place=at, fields=fields))
    cases = [_case(index, test, top.join("tests", index)) for index, test in enumerate(summary.tests)]
    return workflow, TestFile(document, cases)


def _naming(key: str, label: str | None, doc: str) -> tuple[str | None, dict[str, Route]]:
    """A part's label, which is its id unless it has another, and where the label and annotation are."""
    fields: dict[str, Route] = {"label": ("label" if label else "id",), "annotation": (doc,), "kind": ("type",)}
    return label or (None if not key or key.startswith(PLACEHOLDERS) else key), fields


def _source(names: StepNames, reference: str, place: Place) -> Source:
    return Source(*names.resolve(reference), reference, place=place / "source")


def _add_input(workflow: Workflow, given: record.SummaryInput, place: Place) -> None:
    label, fields = _naming(given.id, given.label, "doc")
    step = Step(workflow, len(workflow.steps), given.type, label, given.doc or "", key=given.id, place=place)
    step.fields = fields | {"definition": ()}
    type_name = _PARAMETER_TYPES.get(type(given.default), "text") if given.type == "parameter" else given.type
    settings = {name: getattr(given, name) for name in ("collection_type", "optional", "default", "format")}
    step.definition = input_definition(type_name, settings)
    workflow.steps.append(step)


def _add_step(workflow: Workflow, item: record.SummaryStep, place: Place) -> Step:
    label, fields = _naming(item.id, item.label, "annotation")
    kind = item.type.removeprefix("data_").removesuffix("_input") if item.type != "data_input" else "data"
    step = Step(workflow, len(workflow.steps), kind, label, item.annotation or "", key=item.id, place=place)
    step.fields, step.state, step.when = fields | _STEP_FIELDS, item.tool_state or {}, item.when
    if step.is_input:
        step.definition = input_definition("text" if kind == "parameter" else kind, step.state)
    elif kind == "tool":
        step.tool = Tool(item.tool_id, item.tool_version, _repository(item.tool_shed_repository))
    for port in item.out:
        step.ports[port.id] = None
        for name, value in (port.actions or {}).items():
            if name in ACTIONS and value:
                step.actions[ACTIONS[name][0], port.id] = action_arguments(name, value)
            elif isinstance(value, dict):
                step.actions[name, port.id] = value
    workflow.steps.append(step)
    return step


def _repository(given: record.SummaryRepository | None) -> dict[str, Any] | None:
    return {key: value for key in given.__struct_fields__ if (value := getattr(given, key))} if given else None


def _case(index: int, test: record.SummaryTest, place: Place) -> Case:
    outputs = [_expectation(item, place.join("expected_outputs", n)) for n, item in enumerate(test.expected_outputs)]
    return Case(index, place, test.name, job_file=test.job_path, outputs=outputs)


def _expectation(item: record.ExpectedOutput, place: Place) -> Expectation:
    given = {"file": item.path, "location": item.url, "ftype": item.filetype, "checksum": item.checksum}
    found = Expectation(item.id, place, "file", {}, {key: value for key, value in given.items() if value})
    if written := item.path or item.url:
        found.fixture = Fixture(written, place / ("path" if item.path else "url"))
    for index, sentence in enumerate(item.assertions):
        add_sentence(found, sentence, place.join("assertions", index))
    return found
