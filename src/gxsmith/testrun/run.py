"""The whole job: look for mistakes, ask the server, run Planemo, and say how it went."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from gxsmith.document.files import StrPath
from gxsmith.document.paths import home_of
from gxsmith.document.writing import write_files
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.foundry.files.test_result import TestResult, summed_up
from gxsmith.foundry.files.tested_files import file_hash
from gxsmith.remote.galaxy_runs import GalaxyRuns
from gxsmith.submission.discovery import (
    expected_test_file,
    find_test_file,
    find_workflows,
    the_only,
    workflows_tested_by,
)
from gxsmith.submission.loader import load_submission
from gxsmith.testrun.precheck import precheck
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.watcher import Watcher

if TYPE_CHECKING:
    from gxsmith.testrun.runner import Runner

__all__ = ["TestRun", "run_tests"]

_REPORT = "planemo-test-report.json"
_LOG = "planemo.log"


class TestRun(Struct, frozen=True):
    """A result, with what Planemo wrote on the way to it."""

    __test__ = False  # pytest goes by the name

    result: TestResult
    hint: str | None = None
    """The next move, when nothing ran."""
    report: str | None = None
    log: str | None = None
    recorded: list[str] = []
    """What became of each weak check."""
    changed: list[Path] = []
    """The test file and the plans that recording changed."""

    def write(self, folder: Path, *, with_planemo_files: bool = False) -> Path:
        """Write ``workflow-test-result.json`` into a folder, and give its path."""
        offered = [("test_output_json", _REPORT, self.report), ("planemo_log", _LOG, self.log)]
        kept = [(key, name, text) for key, name, text in offered if text and with_planemo_files]
        result = msgspec.structs.replace(self.result, artifacts={key: name for key, name, _ in kept})
        path = folder / names.TEST_RESULT
        write_files({path: result.to_json(), **{folder / name: text for _, name, text in kept}})
        return path


def run_tests(
    workflow: StrPath,
    galaxy_url: str | None = None,
    key: str | None = None,
    *,
    check: bool = True,
    record: bool = False,
    root: StrPath | None = None,
    plans: Iterable[StrPath] = (),
    timeout: float | None = None,
    watcher: Watcher | None = None,
) -> TestRun:
    """Run the tests of a workflow, named by its file, its test file or its folder.

    Without ``galaxy_url``, Planemo installs and starts a Galaxy of its own. Whatever keeps the tests from running is
    a ``not-run`` result. Only a bad argument, or a file that cannot be parsed, raises. With ``check``, a mistake that
    validation finds in the tests ends the job at once. Imports, job files and test data must lie under ``root``, by
    default the workflow's repository or, without one, its folder.

    ``record`` tightens the weak checks in the test file, and in a test plan that lies beside it or is among ``plans``.
    """
    path, key = _workflow_at(Path(workflow)), (key or "").strip()
    submission = load_submission(
        path, parts=("workflow", "tests"), root=Path(root) if root else home_of(path.parent), follow_link=True
    )
    if submission.unreadable:
        raise next(iter(submission.unreadable.values()))
    assert submission.workflow is not None
    tests, tests_path = submission.tests, submission.tests_path
    if tests is None or not tests.document.data:
        searched = str(tests_path or expected_test_file(path))
        result = TestResult(status="test-definition-missing", workflow_path=str(path), paths_searched=[searched])
        return TestRun(result, f"write tests in {searched}; `planemo workflow_test_init` makes an outline")
    suite = Suite(submission.workflow, tests)
    tested = suite.hashes()
    plan_paths = [path.with_name(names.TEST_PLAN), *map(Path, plans)] if record else None
    with ExitStack() as stack:
        server = GalaxyRuns(galaxy_url, key) if galaxy_url is not None else None
        if server:
            stack.callback(server.close)
        if check and (refused := precheck(suite)):
            run = TestRun(refused, "mend these, or run the tests as they are with --no-check")
        else:
            run = _run_on(server, key, suite, plan_paths, watcher or Watcher(), timeout)
    if run.changed:
        tested = msgspec.structs.replace(tested, tests_sha256=file_hash(suite.tests_path))
    result = msgspec.structs.replace(
        run.result,
        tested=tested,
        workflow_path=str(path),
        tests_path=str(tests_path),
        galaxy_mode="external" if server else "managed",
        galaxy_url=server.url if server else None,
    )
    return msgspec.structs.replace(run, result=result)


def _run_on(
    server: GalaxyRuns | None, key: str, suite: Suite, plans: list[Path] | None, watcher: Watcher, timeout: float | None
) -> TestRun:
    """Run on a server or on Planemo's own Galaxy. An error that keeps the tests from running becomes ``not-run``."""
    from gxsmith.testrun.runner import Runner  # it imports subprocess and sqlite3

    try:
        runner = Runner(server, key, watcher, timeout)
        run = _run(runner, suite, plans)
    except GxsmithError as error:
        reason = error.message.replace(key, "[API key]") if key else error.message  # a server may repeat it
        return TestRun(TestResult(status="not-run", not_run_reason=reason), error.hint)
    return msgspec.structs.replace(run, result=msgspec.structs.replace(run.result, galaxy_version=runner.version))


def _run(runner: "Runner", suite: Suite, plans: list[Path] | None) -> TestRun:
    """Run the tests once or, given ``plans``, record what they measure."""
    if problems := runner.prepare(suite):
        return TestRun(summed_up(TestResult(status="fail"), problems))
    if plans is not None:
        from gxsmith.testrun.record import record

        done = record(runner, suite, plans)
        return TestRun(
            done.attempt.result, None, done.attempt.run.report, done.attempt.run.log, done.notes, done.written
        )
    with runner.attempt(suite) as attempt:
        return TestRun(attempt.result, None, attempt.run.report, attempt.run.log)


def _workflow_at(path: Path) -> Path:
    found = workflows_tested_by(path) or find_workflows([path])
    return the_only([one for one in found if find_test_file(one)] or found, path)
