"""Run the tests of any number of workflows, and give one result for each."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Self

from msgspec.structs import replace

from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.test_result import TestResult
from gxsmith.foundry.files.tested_files import HashedFiles
from gxsmith.testrun.host import Host
from gxsmith.testrun.on_planemo import run_on_planemo
from gxsmith.testrun.on_server import run_on_server
from gxsmith.testrun.pace import Pace
from gxsmith.testrun.precheck import refusal
from gxsmith.testrun.result import TestRun, completed, from_outcomes, unreadable
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.verdict import judge
from gxsmith.testrun.watcher import AT_ONCE, Watcher

__all__ = ["Runner"]


class Runner:
    """Runs suites on one Galaxy. Use it in a ``with`` block.

    With ``galaxy_url``, up to ``at_once`` tests are on that server at a time, unless ``planemo`` asks that Planemo
    runs them. Without it, Planemo starts a Galaxy of its own for each suite. With ``check``, a suite in which
    validation finds a mistake is not run. ``timeout`` is in seconds, and counts for each call of ``run``.
    """

    def __init__(
        self,
        galaxy_url: str | None,
        key: str | None,
        *,
        watcher: Watcher | None = None,
        timeout: float | None = None,
        check: bool = True,
        at_once: int = AT_ONCE,
        planemo: bool = False,
    ) -> None:
        self.host = Host(galaxy_url, (key or "").strip(), watcher or Watcher())
        self.server = self.host.server
        self._timeout = timeout
        self._check = check
        self._at_once = at_once
        self.uses_planemo = planemo or galaxy_url is None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.host.close()

    def run(self, suites: Sequence[Suite], finished: Callable[[TestRun], None] | None = None) -> list[TestRun]:
        """One run for each suite, in their order. Whatever keeps a test from running gives ``not-run``.

        ``finished`` gets each run as soon as it is known, one at a time but from any thread. Ctrl-C cancels what is
        under way, and is raised again.
        """
        runs: dict[int, TestRun] = {}
        hashes: dict[int, HashedFiles] = {}
        lock = Lock()

        def report(index: int, run: TestRun) -> None:
            if index in hashes:
                run = completed(self._with_galaxy(run), suites[index], hashes[index])
            with lock:
                runs[index] = run
                if finished:
                    finished(run)

        for index, suite in enumerate(suites):
            try:
                hashes[index] = suite.hashes()
            except GxsmithError as error:
                report(index, unreadable(suite.path, error))
                continue
            if refused := refusal(suite, check=self._check):
                report(index, refused)
        if fit := [index for index in hashes if index not in runs]:
            self._run([suites[index] for index in fit], lambda position, run: report(fit[position], run))
        return [runs[index] for index in range(len(suites))]

    def judge(self, suite: Suite, run: TestRun) -> TestRun:
        """Try other checks on the outputs of a run that has just ended. The jobs must be the same."""
        kept = {one.test: one for one in run.kept}
        if any(case.index + 1 not in kept for case in suite.cases):
            return run
        judged = from_outcomes([judge(suite, case, kept[case.index + 1]) for case in suite.cases])
        return completed(self._with_galaxy(judged), suite, suite.hashes())

    def _run(self, suites: list[Suite], finished: Callable[[int, TestRun], None]) -> None:
        host = self.host
        host.pace = Pace(self._timeout)
        try:
            host.connect()
            for suite in suites:
                host.check_store(suite)
        except GxsmithError as error:
            for index in range(len(suites)):
                finished(index, TestRun(TestResult(status="not-run", not_run_reason=error.message), error.hint))
            return
        if self.uses_planemo:
            for index, suite in enumerate(suites):
                finished(index, run_on_planemo(host, suite))
        else:
            run_on_server(host, suites, self._at_once, finished)

    def _with_galaxy(self, run: TestRun) -> TestRun:
        """Name the Galaxy in a result, and take the key out of what that Galaxy said."""
        server, result = self.server, run.result

        def clean(text: str | None) -> str | None:
            return text and self.host.without_key(text)

        result = replace(
            result,
            galaxy_mode="external" if server else "managed",
            galaxy_url=server.url if server else None,
            galaxy_version=self.host.version,
            not_run_reason=clean(result.not_run_reason),
            failure_detail=clean(result.failure_detail),
            cases=[replace(case, not_run_reason=clean(case.not_run_reason)) for case in result.cases],
            problems=[replace(problem, message=clean(problem.message)) for problem in result.problems],
        )
        return replace(run, result=result)
