"""Run tests through Planemo, on a server that the user names or on Planemo's own Galaxy."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.test_result import Problem, TestResult, summed_up
from gxsmith.phrases import counted
from gxsmith.remote.galaxy_runs import GalaxyRuns
from gxsmith.remote.http import RemoteError
from gxsmith.remote.planemo import ExternalGalaxy, Planemo, PlanemoRun, find_planemo
from gxsmith.testrun.datasets import Datasets
from gxsmith.testrun.result import result_of
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.versions import absent_tools, require_known_tools, substituted_tools
from gxsmith.testrun.watcher import Watcher

__all__ = ["Attempt", "Runner"]

_KEY_HINT = "set GALAXY_API_KEY to the key under User > Preferences > Manage API Key on that server"
_SLOWEST_POLL = 30  # seconds
_POLLS_PER_ELAPSED_TIME = 20  # after 100 seconds, the server is asked every 5


class Attempt(Struct, frozen=True):
    """One run of Planemo. Its downloads last as long as the ``with`` block that gave it."""

    result: TestResult
    run: PlanemoRun
    datasets: Datasets


class Runner:
    """Runs suites on one Galaxy. Its methods raise GxsmithError when the tests cannot be run."""

    def __init__(self, server: GalaxyRuns | None, key: str, watcher: Watcher, timeout: float | None) -> None:
        self.server = server
        self.version: str | None = None
        self._key = key
        self._watcher = watcher
        self._timeout = timeout
        self._program = find_planemo()
        self._absent: list[Problem] = []

    def prepare(self, suite: Suite) -> list[Problem]:
        """Check the server, the key and the tools. Returns problems only if a tool is missing altogether."""
        if not self.server:
            return []
        self._connect(self.server)
        self._absent = absent_tools(suite.workflow, self.server)
        if any(problem.modality == "tool-missing" for problem in self._absent):
            return self._absent
        folder = suite.path.parent.resolve()
        for path in suite.other_files():
            if not path.resolve().is_relative_to(folder):
                self._watcher.notice(f"The tests use {path.resolve()}, which is outside the workflow's folder.")
        for problem in self._absent:
            self._watcher.notice(f"This run cannot pass: {problem.message}.")
        return []

    @contextmanager
    def attempt(self, suite: Suite, description: str | None = None) -> Iterator[Attempt]:
        """Run the tests in a scratch folder. When interrupted, leave nothing running here or on the server."""
        history = f"gxsmith test {suite.path.name} {os.urandom(4).hex()}"
        galaxy = ExternalGalaxy(self.server.url, self._key, history) if self.server else None
        count = len(suite.tests.cases)
        where = f"{self.server.url} (Galaxy {self.version})" if self.server else "Planemo's own Galaxy"
        what = description or counted(count, "test")
        self._watcher.notice(f"Running {what} of {suite.path} on {where}.")
        with TemporaryDirectory(prefix="gxsmith-", ignore_cleanup_errors=True) as scratch:
            planemo = Planemo(self._program, Path(scratch), galaxy)
            try:
                run = planemo.test(suite.stage(Path(scratch, "files")), self._poller(history, count))
            except BaseException:
                if self.server:
                    self.server.cancel(history)
                raise
            datasets = Datasets(run.report, suite.workflow, planemo, self.server)
            yield Attempt(self._result(run, suite, datasets, planemo), run, datasets)

    def _connect(self, server: GalaxyRuns) -> None:
        """Read the server's version, and make sure that it accepts the key."""
        if not self._key:
            raise GxsmithError(f"there is no API key for {server.url}", hint=_KEY_HINT)
        self._watcher.progress(f"Asking {server.url} for the tools", 0, 0)
        try:
            self.version = server.version()
            if not server.whoami():
                raise GxsmithError(f"the API key belongs to no user of {server.url}", hint=_KEY_HINT)
        except RemoteError as error:
            if error.status in (401, 403):
                raise GxsmithError(f"the API key was refused: {error.message}", hint=_KEY_HINT) from None
            raise

    def _result(self, run: PlanemoRun, suite: Suite, datasets: Datasets, planemo: Planemo) -> TestResult:
        """The result of a run. It is a pass only if the pinned tool versions are known to have run."""
        try:
            result = result_of(run, suite, datasets)
            if self.server and result.failure_modality == "execution-error":
                self.server.whoami()  # a server that went away is no fault of the workflow
        except GxsmithError as error:
            return TestResult(status="not-run", not_run_reason=error.message)
        versions = self._absent
        try:
            require_known_tools(suite.workflow)
            if not self.server:
                versions = substituted_tools(suite.workflow, planemo.tools_run())
        except GxsmithError as error:
            if result.status == "pass":
                reason = f"Planemo passed, but the tool versions that ran cannot be confirmed: {error.message}"
                result = msgspec.structs.replace(result, status="not-run", not_run_reason=reason)
        return summed_up(result, [*result.problems, *versions])

    def _poller(self, history: str, tests: int) -> Callable[[], None]:
        """What to call while Planemo works. It asks the server less often as the run gets longer."""
        started = due = time.monotonic()
        self._watcher.progress("Starting Planemo" if self.server else "Planemo's own Galaxy is at work", 0, 0)

        def poll() -> None:
            nonlocal due
            now = time.monotonic()
            if self._timeout and now - started > self._timeout:
                raise GxsmithError(f"the tests did not end within {self._timeout:g} seconds")
            if self.server and now >= due:
                due = now + min((now - started) / _POLLS_PER_ELAPSED_TIME, _SLOWEST_POLL)
                self._show_jobs(self.server, history, tests)

        return poll

    def _show_jobs(self, server: GalaxyRuns, history: str, tests: int) -> None:
        with suppress(RemoteError):
            if histories := server.histories(history):
                ended, jobs = server.job_counts(histories[0])
                doing = f"Test {len(histories)} of {tests}: {ended} of {jobs} jobs have ended"
                self._watcher.progress(doing, min(len(histories), tests) - 1, tests)
