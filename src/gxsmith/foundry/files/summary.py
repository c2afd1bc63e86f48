"""``summary-galaxy-workflow.json``. These records have the keys, types and required fields of the Foundry's schema."""

from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from gxsmith.document import Document, Place
from gxsmith.errors import GxsmithError, Location

__all__ = [
    "Documents",
    "ExpectedOutput",
    "Graph",
    "GraphEdge",
    "GraphNode",
    "StepInput",
    "StepOutput",
    "Summary",
    "SummaryInput",
    "SummaryOutput",
    "SummaryRepository",
    "SummarySource",
    "SummaryStep",
    "SummaryTest",
    "SummaryValidation",
    "SummaryWarning",
    "is_summary",
    "read_summary",
    "summary_json",
]


class SummarySource(Struct, frozen=True):
    """What was summarised."""

    ecosystem: Literal["galaxy"]
    workflow: str
    url: str | None
    version: str | None
    license: str | None
    slug: str
    format: Literal["gxformat2"]
    original_format: Literal["gxformat2", "ga"]
    release: str | None
    annotation: str | None


class SummaryValidation(Struct, frozen=True):
    """How the workflow fared in validation."""

    command: str
    status: Literal["valid", "warning", "invalid", "not-run"]
    diagnostics: list[str]


class Documents(Struct, frozen=True):
    """The file that was given, and its conversion."""

    entrypoint: str
    converted_path: str | None
    validation: SummaryValidation


class SummaryInput(Struct, frozen=True):
    """A workflow input."""

    id: str
    label: str | None
    type: Literal["data", "collection", "parameter"]
    collection_type: str | None
    optional: bool
    default: Any
    format: str | list[str] | None
    doc: str | None


class SummaryOutput(Struct, frozen=True):
    """A workflow output."""

    id: str
    label: str | None
    source: str | None
    type: str | None
    doc: str | None


class SummaryRepository(Struct, frozen=True):
    """A tool's place in a Tool Shed."""

    name: str
    owner: str
    changeset_revision: str | None
    tool_shed: str | None


class StepInput(Struct, frozen=True):
    """One source of a connection. A connection with several sources has an entry for each."""

    name: str
    source: str | None
    default: Any
    value_from: str | None


class StepOutput(Struct, frozen=True):
    """A port, with its post-job actions as gxformat2 spells them."""

    id: str
    actions: dict[str, Any] | None


class SummaryStep(Struct, frozen=True):
    """A step."""

    id: str
    label: str | None
    type: Literal["tool", "data_input", "data_collection_input", "parameter_input", "subworkflow", "pause"]
    tool_id: str | None
    tool_version: str | None
    tool_shed_repository: SummaryRepository | None
    tool_state: dict[str, Any] | None
    inputs: list[StepInput] = field(name="in")
    out: list[StepOutput]
    when: str | None
    annotation: str | None


class GraphNode(Struct, frozen=True):
    """An input, step or output in the graph."""

    id: str
    kind: Literal["workflow-input", "step", "workflow-output"]
    label: str | None


class GraphEdge(Struct, frozen=True):
    """Data that flows from one node to another."""

    start: str = field(name="from")
    to: str
    via: list[str]


class Graph(Struct, frozen=True):
    """The workflow's topology."""

    nodes: list[GraphNode]
    edges: list[GraphEdge]


class ExpectedOutput(Struct, frozen=True):
    """What a test expects of one output."""

    id: str
    path: str | None
    url: str | None
    filetype: str | None
    checksum: str | None
    assertions: list[str]


class SummaryTest(Struct, frozen=True):
    """An existing test."""

    name: str
    job_path: str | None
    expected_outputs: list[ExpectedOutput]
    provenance: str


class SummaryWarning(Struct, frozen=True):
    """Something that the summary or the starting workflow could not hold."""

    code: str
    message: str
    path: str | None


class Summary(Struct, frozen=True):
    """The whole file."""

    summary_version: Literal["1"]
    source: SummarySource
    documents: Documents
    workflow_inputs: list[SummaryInput]
    workflow_outputs: list[SummaryOutput]
    steps: list[SummaryStep]
    graph: Graph
    tests: list[SummaryTest]
    warnings: list[SummaryWarning]


def is_summary(data: Any) -> bool:
    """Whether a document's values claim to be a summary."""
    return isinstance(data, dict) and ("summary_version" in data or "workflow_inputs" in data)


def read_summary(document: Document) -> Summary:
    """Any producer's summary. A missing or malformed field reads as empty; ``gxsmith validate`` lists those."""
    from gxsmith.foundry.files.conform import conform

    if not is_summary(document.data):
        raise GxsmithError("this is not a workflow summary", Location(document.name), "make one with gxsmith summarize")
    return conform(Place(document), Summary)[0]


def summary_json(summary: Summary) -> str:
    """The file's text."""
    import json

    return json.dumps(msgspec.to_builtins(summary, str_keys=True), indent=2, ensure_ascii=False) + "\n"
