"""``workflow-test-result.json`` as a record. ``test_evidence.read_test_result`` reads any such file into it."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from gxsmith.foundry.files.tested_files import HashedFiles

__all__ = ["CaseResult", "Counts", "Problem", "Status", "TestResult", "summed_up"]

Status = Literal["pass", "fail", "test-definition-missing", "not-run"]

NEXT_SURFACES = {
    "assertion-failure": "test assertion report",
    "unaddressable-output": "test assertion report",
    "missing-output": "history contents",
    "job-failure": "Galaxy job API",
    "invocation-failure": "Galaxy invocation API",
    "input-staging-failure": "history contents",
    "workflow-import-rejected": "import response",
    "tool-missing": "Galaxy invocation API",
    "tool-version-mismatch": "Galaxy job API",
    "invalid-test-definition": "Planemo result",
    "invalid-workflow": "import response",
    "execution-error": "Planemo result",
}
"""The failure modalities that gxsmith gives, each with the place to look next."""
_MOST_DETAILS = 20
"""How many of the problems ``failure_detail`` repeats."""


class Counts(Struct, frozen=True):
    """How many tests went which way. They can be green under a ``fail``, so only the status says how a run went."""

    tests: int
    passed: int
    failed: int
    errors: int


class Problem(Struct, frozen=True, omit_defaults=True):
    """One cause of a failure. The message names the output or step, and stands by itself."""

    modality: str
    message: str
    test: int | None = None
    """The test's number, from 1."""
    output: str | None = None
    step: str | None = None
    file: str | None = None
    line: int | None = None
    expected: str | None = None
    """What a failed check asks for."""
    found: str | None = None
    """What the output has in its place."""
    excerpt: list[str] = []
    """The first lines of the dataset, or the start of a diff with the expected file."""
    dataset: str | None = None
    """The path of the kept copy of the dataset."""


class CaseResult(Struct, frozen=True, omit_defaults=True):
    """One test of the test file, and how it went: ``success``, ``failure``, ``error`` or ``not-run``."""

    test: int
    status: str
    doc: str | None = None
    invocation_id: str | None = None
    history_id: str | None = None
    workflow_id: str | None = None
    seconds: float | None = None
    not_run_reason: str | None = None


class TestResult(Struct, frozen=True, kw_only=True):
    """How a workflow's tests went."""

    __test__ = False  # pytest goes by the name

    status: Status
    workflow_path: str | None = None
    tests_path: str | None = None
    planemo_result: Counts | None = None
    galaxy_mode: str | None = None
    galaxy_url: str | None = None
    galaxy_version: str | None = None
    invocation_id: str | None = None
    history_id: str | None = None
    workflow_id: str | None = None
    artifacts: dict[str, Any] = {}
    failure_modality: str | None = None
    failure_detail: str | None = None
    next_reference_surface: str | None = None
    paths_searched: list[str] = []
    not_run_reason: str | None = None
    partial: str | None = None
    """Why this is less than a run of all the tests. Such a result is never a ``pass``."""
    step_removals: dict[str, Any] | None = None
    cases: list[CaseResult] = []
    problems: list[Problem] = []
    tested: HashedFiles | None = None

    def to_json(self) -> str:
        """The file's text. Of the fields without a value, only those that the Foundry expects as null are written."""
        always = ("planemo_result", "step_removals", "artifacts")
        fields = {key: value for key, value in msgspec.to_builtins(self).items() if value or key in always}
        return msgspec.json.format(msgspec.json.encode({"version": 1, **fields}), indent=2).decode() + "\n"


def summed_up(result: TestResult, problems: list[Problem]) -> TestResult:
    """The result as a failure with these causes, of which the first gives the modality. Without any, as it was."""
    if not problems:
        return result
    several = len(result.cases) > 1
    details = [f"test {one.test}: {one.message}" if several and one.test else one.message for one in problems]
    if len(details) > _MOST_DETAILS:
        details[_MOST_DETAILS:] = [f"and {len(details) - _MOST_DETAILS} more"]
    return msgspec.structs.replace(
        result,
        status="fail",
        problems=problems,
        failure_modality=problems[0].modality,
        failure_detail="; ".join(details),
        next_reference_surface=NEXT_SURFACES[problems[0].modality],
    )
