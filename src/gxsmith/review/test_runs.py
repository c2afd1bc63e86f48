"""Turn a test result into the review's words, without changing what it says."""

from collections.abc import Sequence
from pathlib import Path

from gxsmith.artifacts import names
from gxsmith.artifacts.test_evidence import TestEvidence, read_test_result
from gxsmith.document import Document
from gxsmith.errors import Location, quoted
from gxsmith.review.record import Evidence, Outcome

__all__ = ["outcome_of_tests"]


def outcome_of_tests(document: Document, workflows: Sequence[Path], tests: Path | None, is_alone: bool) -> Outcome:
    """The outcome for a workflow, of which ``workflows`` are the files. A result for other files is no evidence.

    Unless the workflow ``is_alone`` in the run, the result must say that it is about this one.
    """
    readings = [read_test_result(document, workflow.name) for workflow in workflows] or [read_test_result(document)]
    objections = [_objection(read, path, tests, is_alone) for read, path in zip(readings, workflows, strict=False)]
    if objections and all(objections):
        return Outcome("not-run", [Evidence(f"this result is not used: {objections[0]}", Location(document.name))])
    evidence = readings[objections.index(None) if objections else 0]
    return Outcome(evidence.result.status, list(_statements(evidence)))


def _objection(evidence: TestEvidence, workflow: Path, tests: Path | None, is_alone: bool) -> str | None:
    result = evidence.result
    if (mismatch := evidence.mismatch(workflow, tests)) or result.tested:
        return mismatch
    named = Path(result.workflow_path).name if result.workflow_path else None
    if named not in (None, workflow.name, names.STARTING_WORKFLOW, names.WORKFLOW):
        return f"it is about {quoted(named)}"
    is_tied = named == workflow.name or result.cases
    return None if is_alone or is_tied else "it does not say which of the workflows it is about"


def _statements(evidence: TestEvidence) -> list[Evidence]:
    result = evidence.result
    counts, removals = result.planemo_result, result.step_removals or {}
    fields = {
        "status": quoted(result.status),
        "failure_modality": result.failure_modality and quoted(result.failure_modality),
        "failure_detail": result.failure_detail and quoted(result.failure_detail),
        "next_reference_surface": result.next_reference_surface and quoted(result.next_reference_surface),
        "not_run_reason": result.not_run_reason and quoted(result.not_run_reason),
        "paths_searched": ", ".join(map(quoted, result.paths_searched)),
        "planemo_result": counts
        and f"{counts.passed} of {counts.tests} passed, {counts.failed} failed, {counts.errors} in error",
        "step_removals": removals.get("ok") is False and quoted(removals),
    }
    return [Evidence(f"{name} is {text}", evidence.locate(name)) for name, text in fields.items() if text]
