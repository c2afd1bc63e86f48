"""The record of how one workflow's tests went."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document.writing import write_files
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.foundry.files.test_result import TestResult
from gxsmith.foundry.files.tested_files import HashedFiles
from gxsmith.phrases import counted
from gxsmith.testrun.kept import KeptRun
from gxsmith.testrun.suite import NoTests, Suite
from gxsmith.testrun.verdict import Outcome, result_of

__all__ = ["TestRun", "completed", "from_outcomes", "unreadable"]

_REPORT = "planemo-test-report.json"
_LOG = "planemo.log"
_PARTIAL_RESULT = "partial-test-result.json"


class TestRun(Struct, frozen=True):
    """A result, with the outputs behind it."""

    __test__ = False  # pytest goes by the name

    result: TestResult
    hint: str | None = None
    """The next move, when a test did not run."""
    report: str | None = None
    """Planemo's JSON report, if Planemo ran the tests."""
    log: str | None = None
    recorded: list[str] = []
    """What recording has done."""
    changed: list[Path] = []
    """The test file and the plans that recording changed."""
    kept: list[KeptRun] = []
    """The outputs of each test that Galaxy ran."""
    is_partial_pass: bool = False
    """Whether all was well in a recheck, or in a run of only some tests. The result of that is ``not-run``."""
    is_interrupted: bool = False

    @property
    def passed(self) -> bool:
        """Whether all that was asked for has passed."""
        return self.is_partial_pass or self.result.status == "pass"

    def write(self, folder: Path, *, with_planemo_files: bool = False) -> Path:
        """Write ``workflow-test-result.json`` into a folder, and give its path.

        A recheck, or a run of only some tests, is written as ``partial-test-result.json`` and replaces no whole run.
        """
        offered = [("test_output_json", _REPORT, self.report), ("planemo_log", _LOG, self.log)]
        kept = [(key, name, text) for key, name, text in offered if text and with_planemo_files]
        result = replace(self.result, artifacts={key: name for key, name, _ in kept})
        path = folder / (_PARTIAL_RESULT if result.partial else names.TEST_RESULT)
        write_files({path: result.to_json(), **{folder / name: text for _, name, text in kept}})
        return path


def from_outcomes(outcomes: list[Outcome]) -> TestRun:
    """The run that is made of these tests."""
    hint = next((outcome.hint for outcome in outcomes if outcome.hint), None)
    return TestRun(result_of(outcomes), hint, kept=[outcome.kept for outcome in outcomes if outcome.kept])


def completed(run: TestRun, suite: Suite, tested: HashedFiles, partial: str | None = None) -> TestRun:
    """Say in a result what it is about. One that covers less than a whole run is never left as a pass."""
    if len(suite.cases) < len(suite.tests.cases):
        numbers = ", ".join(str(case.index + 1) for case in suite.cases)
        chosen = f"of {counted(len(suite.tests.cases), 'test')}, only number {numbers} was chosen"
        partial = f"{partial}; {chosen}" if partial else chosen
    unchecked = [case.title for case in suite.cases if not case.outputs]
    if unchecked and run.result.status == "pass":
        run = replace(run, hint=f"no output is checked in {', '.join(unchecked)}; --record writes checks")
    paths = {"workflow_path": str(suite.path), "tests_path": str(suite.tests_path)}
    result = replace(run.result, tested=tested, partial=partial, **paths)
    if partial and result.status == "pass":
        return replace(run, result=replace(result, status="not-run", not_run_reason=partial), is_partial_pass=True)
    return replace(run, result=result)


def unreadable(workflow: Path, error: GxsmithError) -> TestRun:
    """The run of a workflow that has no tests, or whose files cannot be used."""
    if isinstance(error, NoTests):
        result = TestResult(status="test-definition-missing", paths_searched=[str(error.at)])
    else:
        result = TestResult(status="not-run", not_run_reason=f"{error.at or workflow}: {error.message}")
    return TestRun(replace(result, workflow_path=str(workflow)), error.hint)
