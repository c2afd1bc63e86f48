"""Run the tests of many workflows on one Galaxy server, several at a time. The server distributes their jobs."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from threading import Lock

from msgspec.structs import replace

from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.planemo_report import galaxy_complaint, shortened
from gxsmith.foundry.files.test_result import CaseResult, Problem, TestResult, summed_up
from gxsmith.phrases import cause_of, counted
from gxsmith.remote.galaxy_runs import Refused
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.fingerprint import fingerprint_of
from gxsmith.testrun.host import Host
from gxsmith.testrun.invocation import Attempt, Failed
from gxsmith.testrun.result import TestRun, from_outcomes
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.verdict import Outcome, judge, located, not_run

__all__ = ["run_on_server"]

_IN_USE = 600  # seconds for which a test's new outputs are safe from trimming, while other tests go on
_REMINDER = 120  # seconds between two notices of what is still running


def run_on_server(host: Host, suites: list[Suite], at_once: int, finished: Callable[[int, TestRun], None]) -> None:
    """Call ``finished`` once for each suite, with its index and its run, from any thread.

    On Ctrl-C, the tests that have not ended are cancelled, their suites are reported too, and then it raises.
    """
    workflows = [_Workflow(host, suite, partial(finished, index)) for index, suite in enumerate(suites)]
    tests = [(workflow, case) for workflow in workflows for case in workflow.suite.cases]
    board = _Board(host, len(tests))
    with ThreadPoolExecutor(at_once) as pool:
        try:
            futures = [pool.submit(workflow.run, case, board) for workflow, case in tests]
            for future in as_completed(futures):
                future.result()
        except BaseException:
            host.pace.interrupt()
            host.watcher.notice("Cancelling the tests that have not ended.")
            raise


class _Board:
    """The progress of all tests: a line for each one that is running. A log with no bar gets them now and then."""

    def __init__(self, host: Host, total: int) -> None:
        self._notice = host.watcher.notice
        self._reminded = time.monotonic()
        self._progress = host.watcher.progress
        self._total = total
        self._done = 0
        self._lines: dict[object, str] = {}
        self._lock = Lock()

    def show(self, suite: Suite, case: Case, doing: str) -> None:
        with self._lock:
            self._lines[id(suite), case] = f"{Path(*suite.path.parts[-2:])}, {case.title}: {doing}"
            self._progress("\n".join(self._lines.values()), self._done, self._total)
            if time.monotonic() - self._reminded >= _REMINDER:
                self._reminded = time.monotonic()
                running = "; ".join(self._lines.values())
                self._notice(f"{self._done} of {counted(self._total, 'test')} done. Still running: {running}.")

    def end(self, suite: Suite, case: Case) -> None:
        with self._lock:
            self._lines.pop((id(suite), case), None)
            self._done += 1
            self._progress("\n".join(self._lines.values()), self._done, self._total)


class _Workflow:
    """One workflow's tests. The first to start imports the workflow, and the last to end reports them all."""

    _converting = Lock()
    """gxformat2 is imported and run by one thread at a time."""

    def __init__(self, host: Host, suite: Suite, finished: Callable[[TestRun], None]) -> None:
        assert host.server
        self.suite = suite
        self._host = host
        self._server = host.server
        self._finished = finished
        self._lock = Lock()
        self._imported: str | Failed | GxsmithError | None = None
        """The workflow's id on the server, or why there is none."""
        self._substituted: list[Problem] = []
        self._outcomes: dict[int, Outcome] = {}

    def run(self, case: Case, board: _Board) -> None:
        show = partial(board.show, self.suite, case)
        imported = self._import_once(show)
        if isinstance(imported, str):
            outcome = self._run_case(imported, case, show)
        else:
            outcome = not_run(case, imported if isinstance(imported, GxsmithError) else GxsmithError(""))
        with self._lock:
            self._outcomes[case.index] = outcome
            is_last = len(self._outcomes) == len(self.suite.cases)
        board.end(self.suite, case)
        if is_last:
            self._finished(self._whole_run())
            self._host.store_for(self.suite).trim(_IN_USE)

    def _whole_run(self) -> TestRun:
        if isinstance(self._imported, Failed):
            return TestRun(summed_up(TestResult(status="fail"), self._imported.problems))
        run = from_outcomes([self._outcomes[index] for index in sorted(self._outcomes)])
        has_gaps = any(case.status == "not-run" for case in run.result.cases)
        return replace(run, is_interrupted=has_gaps and self._host.pace.is_interrupted)

    def _import_once(self, show: Callable[[str], None]) -> str | Failed | GxsmithError:
        with self._lock:
            if self._imported is None:
                try:
                    self._host.pace.check()
                    show("importing the workflow")
                    self._imported = self._import()
                except (Failed, GxsmithError) as error:
                    self._imported = error
            return self._imported

    def _import(self) -> str:
        self._substituted = self._host.check_tools(self.suite)
        tests = counted(len(self.suite.cases), "test")
        self._host.watcher.notice(f"Running {tests} of {self.suite.path} on {self._host.name}.")
        try:
            with self._converting:
                native = self.suite.native_workflow()
        except Exception as error:  # gxformat2 has no error class of its own
            raise self._rejected(shortened(cause_of(error))) from None
        try:
            return self._server.import_workflow(native)
        except Refused as error:
            raise self._rejected(galaxy_complaint(error.message)) from None

    def _rejected(self, cause: str) -> Failed:
        message = f"the workflow cannot be imported: {cause}"
        return Failed(Problem("workflow-import-rejected", message, file=str(self.suite.path)))

    def _run_case(self, workflow_id: str, case: Case, show: Callable[[str], None]) -> Outcome:
        started = time.monotonic()
        attempt = Attempt(self._server, self._host.pace, self.suite, case, show)
        try:
            outcome = self._outcome(attempt, workflow_id, case, show)
        except Failed as failed:
            problems = [located(problem, self.suite) for problem in failed.problems]
            outcome = Outcome(CaseResult(case.index + 1, "error", case.doc or None), problems)
        except GxsmithError as error:
            outcome = not_run(case, error)
        except OSError as error:
            outcome = not_run(case, GxsmithError(f"the outputs cannot be stored: {error}"))
        finally:
            if attempt.is_running and attempt.history_id:
                show("cancelling")
                self._host.cancel(attempt.history_id)
        ids = {"invocation_id": attempt.invocation_id, "history_id": attempt.history_id}
        return replace(outcome, case=replace(outcome.case, seconds=round(time.monotonic() - started, 1), **ids))

    def _outcome(self, attempt: Attempt, workflow_id: str, case: Case, show: Callable[[str], None]) -> Outcome:
        self._host.pace.check()
        fingerprint = fingerprint_of(self.suite, case)
        invocation, problems = attempt.run(workflow_id)
        show("fetching its outputs")
        problems = [replace(problem, message=self._host.without_key(problem.message)) for problem in problems]
        run = replace(self._host.new_run(self.suite, case, fingerprint, self._substituted), problems=problems)
        try:
            kept = self._host.keep(self.suite, case, run, invocation)
        except GxsmithError:
            if problems:  # the failure is known, with or without the outputs
                raise Failed(*problems) from None
            raise
        return judge(self.suite, case, kept)
