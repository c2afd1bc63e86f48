"""Make the summary record from the views. Nothing is converted, and no file is read."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from gxsmith.errors import Location, quoted
from gxsmith.foundry.files import summary as record
from gxsmith.foundry.files.summary import Summary, SummaryWarning
from gxsmith.foundry.files.validation_result import ValidationResult
from gxsmith.submission.tests.parser import Case, Expectation, TestFile
from gxsmith.summary.keys import Keys
from gxsmith.summary.sentences import sentences
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.format2.terms import action_shorthand

__all__ = ["summary_of"]

_GALAXY_OWN = ("__page__", "__rerun_remap_job_id__")


def summary_of(
    workflow: Workflow,
    tests: TestFile | None = None,
    validation: ValidationResult | None = None,
    converted_path: str | None = None,
    warnings: Sequence[SummaryWarning] = (),
) -> Summary:
    """The summary of a workflow and its tests. Its ids are those of the starting workflow."""
    keys = Keys(workflow)
    used: dict[Step | None, dict[str, None]] = {}
    for source in workflow.sources():
        used.setdefault(source.step, {})[keys.port(source)] = None
    return Summary(
        "1",
        _source(workflow),
        record.Documents(workflow.document.name, converted_path, _validation(validation)),
        [_input(step, keys) for step in workflow.inputs],
        [_output(output, keys) for output in workflow.outputs],
        [_step(step, keys, used.get(step, {})) for step in workflow.steps if not step.is_input],
        _graph(workflow, keys),
        [_test(case) for case in tests.cases] if tests else [],
        [*warnings, *_left_out(workflow, keys)],
    )


def _source(workflow: Workflow) -> record.SummarySource:
    path, metadata = workflow.document.name, workflow.metadata
    name = workflow.name or Path(path).stem.removesuffix(".gxwf")
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return record.SummarySource(
        ecosystem="galaxy",
        workflow=name,
        url=path,
        version=metadata.get("release"),
        license=metadata.get("license"),
        slug="-".join(re.findall(r"[a-z0-9]+", letters.lower())) or "workflow",
        format="gxformat2",
        original_format=workflow.format,
        release=metadata.get("release"),
        annotation=metadata.get("annotation"),
    )


def _validation(result: ValidationResult | None) -> record.SummaryValidation:
    if result is None:
        return record.SummaryValidation("gxsmith validate", "not-run", [])
    lines = [f"{Location(d.file or '', d.line)}: {d.severity}: {d.message} [{d.check}]" for d in result.diagnostics]
    if result.status == "fail":
        return record.SummaryValidation(result.command, "invalid", lines)
    return record.SummaryValidation(result.command, "warning" if lines else "valid", lines)


def _input(step: Step, keys: Keys) -> record.SummaryInput:
    given = step.definition
    return record.SummaryInput(
        id=keys.step(step),
        label=step.label,
        type="data" if step.kind == "data" else "collection" if step.kind == "collection" else "parameter",
        collection_type=str(given["collection_type"]) if step.kind == "collection" else None,
        optional=bool(given.get("optional")),
        default=given.get("default"),
        format=[*map(str, given["format"])] if isinstance(given.get("format"), list) else None,
        doc=step.annotation or None,
    )


def _output(output: Output, keys: Keys) -> record.SummaryOutput:
    source, kind = output.source, None
    if step := source.step:
        changed = step.actions.get(("ChangeDatatypeAction", source.port), {}).get("newtype")
        kind = changed or step.ports.get(source.port) or step.definition.get("type")
    kind = None if kind in (None, "input") else str(kind)  # "input" is Galaxy's word for "like the tool's input"
    doc = output.annotation or None
    return record.SummaryOutput(keys.outputs[output], output.label, keys.reference(source), kind, doc)


def _step(step: Step, keys: Keys, used: dict[str, None]) -> record.SummaryStep:
    actions: dict[str, dict[str, object]] = {port: {} for port in (*step.ports, *used)}
    for (kind, port), arguments in step.actions.items():
        if port:
            name, value = action_shorthand(kind, arguments) or (kind, arguments)
            actions.setdefault(port, {})[name] = value
    has_state = step.kind not in ("subworkflow", "pause")
    return record.SummaryStep(
        id=keys.step(step),
        label=step.label,
        type="tool" if has_state else "pause" if step.kind == "pause" else "subworkflow",
        tool_id=step.tool.id if step.tool else None,
        tool_version=step.tool.version if step.tool else None,
        tool_shed_repository=_repository(step),
        tool_state={key: value for key, value in step.state.items() if key not in _GALAXY_OWN} if has_state else None,
        inputs=[
            record.StepInput(keys.connection(link), reference, link.default, None)
            for link in step.connections.values()
            for reference in [*map(keys.reference, link.sources)] or (None,)
        ],
        out=[record.StepOutput(port, found or None) for port, found in actions.items()],
        when=step.when,
        annotation=step.annotation or None,
    )


def _repository(step: Step) -> record.SummaryRepository | None:
    if not step.tool:
        return None
    shed, _, rest = (step.tool.id or "").partition("/repos/")
    given = dict(zip(("owner", "name"), rest.split("/"), strict=False)) | {"tool_shed": shed} if rest else {}
    for key, value in (step.tool.repository or {}).items():
        if value is not None:  # YAML reads some revisions as numbers
            place = step.at("tool_shed_repository", key) if step.place and type(value) is not str else None
            given[key] = (place and place.document.written(place.route)) or str(value)
    if "name" not in given or "owner" not in given:
        return None
    return record.SummaryRepository(
        given["name"], given["owner"], given.get("changeset_revision"), given.get("tool_shed")
    )


def _graph(workflow: Workflow, keys: Keys) -> record.Graph:
    nodes = [record.GraphNode(keys.step(s), "workflow-input" if s.is_input else "step", s.label) for s in keys.ordered]
    ends = [(source.step, keys.step(step)) for step in workflow.steps for source in step.sources()]
    taken = {node.id for node in nodes}
    for output, key in keys.outputs.items():
        while key in taken:  # an output may have the label of a step
            key = f"output:{key}"
        taken.add(key)
        nodes.append(record.GraphNode(key, "workflow-output", output.label))
        ends.append((output.source.step, key))
    return record.Graph(
        nodes, [record.GraphEdge(keys.step(start), end, []) for start, end in dict.fromkeys(ends) if start]
    )


def _test(case: Case) -> record.SummaryTest:
    file = case.place.document.name
    job_path = case.job.document.name if case.job else file
    name = " ".join(case.doc.split()) or case.title.capitalize()
    provenance = f"{case.title} of the sibling tests file {Path(file).name}"
    return record.SummaryTest(name, job_path, [*map(_expected, case.outputs)], provenance)


def _expected(output: Expectation) -> record.ExpectedOutput:
    fixture, kind, checksum = output.fixture, output.attributes.get("ftype"), output.attributes.get("checksum")
    return record.ExpectedOutput(
        id=output.name,
        path=fixture.written if fixture and not fixture.is_remote else None,
        url=fixture.written if fixture and fixture.is_remote else None,
        filetype=None if kind is None else str(kind),
        checksum=None if checksum is None else str(checksum),
        assertions=list(sentences(output)),
    )


def _left_out(workflow: Workflow, keys: Keys) -> Iterator[SummaryWarning]:
    for step in workflow.steps:
        path = f"steps.{keys.step(step)}"
        if step.kind == "subworkflow":
            message = f"the steps inside {step.title} are not listed here; they are in the starting workflow"
            yield SummaryWarning("subworkflow-not-listed", message, path)
        elif not step.is_input and step.kind not in ("tool", "pause"):
            message = f'{step.title} is of type {quoted(step.kind)}, which the schema lacks; it is listed as "tool"'
            yield SummaryWarning("step-type-not-in-schema", message, path)
