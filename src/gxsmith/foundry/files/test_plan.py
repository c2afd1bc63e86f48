"""``galaxy-test-plan.yml``. These records have the keys, types and required fields of the Foundry's schema."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from gxsmith.document import Document, Place, dump_yaml
from gxsmith.errors import GxsmithError, Location

__all__ = [
    "TOLERANCES",
    "AssertionIntent",
    "Basis",
    "LabelStatus",
    "Omission",
    "Plan",
    "PlanFixture",
    "PlanSource",
    "PlanWarning",
    "PlanWorkflow",
    "PlannedCase",
    "PlannedInput",
    "PlannedOutput",
    "Tolerance",
    "Unresolved",
    "is_plan",
    "read_plan",
]

Basis = Literal["intent", "test-evidence", "mixed"]
TOLERANCES: tuple[Literal["delta", "delta_frac", "lines_diff"], ...] = ("delta", "delta_frac", "lines_diff")
LabelStatus = Literal["unresolved", "assumed", "resolved"]


class PlanSource(Struct, frozen=True):
    """What the plan was made from. The schema has no ``mixed`` here, but the Foundry's own evaluation asks for it."""

    kind: Literal["galaxy", "nextflow", "cwl", "freeform"]
    name: str
    derived_from: Basis
    notes: str | None


class PlanWorkflow(Struct, frozen=True):
    """The workflow under test, and where the plan's labels come from."""

    title: str | None
    label_source: Literal["assumed", "draft", "interface-brief"]
    notes: str | None


class PlanFixture(Struct, frozen=True):
    """The data for one input."""

    storage: Literal["unresolved", "remote-url", "in-repo", "cvmfs-string", "generated-toy"] | None
    location: str | None
    checksum: str | None
    provenance: str


class PlannedInput(Struct, frozen=True):
    """One entry of a job."""

    workflow_label: str | None
    label_status: LabelStatus
    description: str
    collection_shape: str | None
    datatype: str | None
    fixture: PlanFixture


class Tolerance(Struct, frozen=True):
    """How far a value may be off."""

    kind: Literal["none", "delta", "delta_frac", "lines_diff"]
    magnitude: str | int | float | None
    rationale: str | None


class AssertionIntent(Struct, frozen=True):
    """One check. A nested element's identifiers are joined by ``/``."""

    family: str
    intent: str
    expected_value: str | int | float | bool | None
    tolerance: Tolerance | None
    element_identifier: str | None
    evidence: Literal["intent", "test-evidence", "fixture-derived"]
    confidence: Literal["low", "medium", "high"]


class PlannedOutput(Struct, frozen=True):
    """The checks of one output."""

    workflow_label: str | None
    label_status: LabelStatus
    description: str
    output_kind: Literal["dataset", "collection"] | None
    collection_shape: str | None
    assertion_intent: list[AssertionIntent]


class PlannedCase(Struct, frozen=True):
    """One test."""

    id: str
    doc: str
    derived_from: Basis
    provenance: str | None
    job_inputs: list[PlannedInput]
    expected_outputs: list[PlannedOutput]


class Unresolved(Struct, frozen=True):
    """Something for a person to settle. No test can be run until a blocking one is."""

    kind: Literal["other", "input-label", "output-label", "fixture", "assertion", "datatype", "collection-shape"]
    description: str
    blocking: bool
    suggested_resolution: str | None


class Omission(Struct, frozen=True):
    """What is not checked, or less than before, and why."""

    target: str
    reason: str
    category: Literal["other", "nondeterministic", "no-stable-checkpoint", "weak-output", "out-of-scope"] | None


class PlanWarning(Struct, frozen=True):
    """Something that the plan could hold only as text."""

    code: str
    message: str
    path: str | None


class Plan(Struct, frozen=True):
    """The whole file."""

    plan_version: Literal["1"]
    source: PlanSource
    workflow: PlanWorkflow
    test_cases: list[PlannedCase]
    unresolved: list[Unresolved]
    omissions: list[Omission]
    warnings: list[PlanWarning]

    def to_yaml(self) -> str:
        """The file's text."""
        return dump_yaml(msgspec.to_builtins(self))


def is_plan(data: Any) -> bool:
    """Whether a document's values claim to be a test plan."""
    return isinstance(data, dict) and ("plan_version" in data or "test_cases" in data)


def read_plan(document: Document) -> Plan:
    """Any producer's plan. A missing or malformed field reads as empty; ``gxsmith validate`` lists those."""
    from gxsmith.foundry.files.conform import conform

    if not is_plan(document.data):
        raise GxsmithError("this is not a test plan", Location(document.name), "make one with gxsmith plan")
    return conform(Place(document), Plan)[0]
