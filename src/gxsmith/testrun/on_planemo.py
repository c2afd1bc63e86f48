"""Run one workflow's tests through Planemo: on its own Galaxy, or on a server when its report is wanted."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.test_result import CaseResult, Problem, TestResult, summed_up
from gxsmith.phrases import counted
from gxsmith.remote.galaxy_runs import ENDED_JOB_STATES
from gxsmith.remote.http import RemoteError
from gxsmith.remote.planemo import ExternalGalaxy, Planemo, PlanemoRun, find_planemo
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.datasets import Datasets
from gxsmith.testrun.failed_check import NOT_KEPT
from gxsmith.testrun.fetching import output_in
from gxsmith.testrun.fingerprint import fingerprint_of
from gxsmith.testrun.host import Host
from gxsmith.testrun.invocation import Failed, history_name
from gxsmith.testrun.kept import KeptRun, file_name
from gxsmith.testrun.outputs import Absent, Output
from gxsmith.testrun.planemo_result import planemo_result
from gxsmith.testrun.result import TestRun
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.verdict import output_problems
from gxsmith.testrun.versions import substituted_tools, unconfirmed, unknown_tools

__all__ = ["run_on_planemo"]


def run_on_planemo(host: Host, suite: Suite) -> TestRun:
    """Planemo's verdict, with every failed check of the outputs that can be kept."""
    try:
        program = find_planemo()
        with TemporaryDirectory(prefix="gxsmith-", ignore_cleanup_errors=True) as scratch:
            return _Run(host, suite, program, Path(scratch)).run()
    except Failed as failed:
        return TestRun(summed_up(TestResult(status="fail"), failed.problems))
    except GxsmithError as error:
        return TestRun(TestResult(status="not-run", not_run_reason=error.message), error.hint)


class _Run:
    def __init__(self, host: Host, suite: Suite, program: Path, scratch: Path) -> None:
        self._host = host
        self._suite = suite
        self._scratch = scratch
        self._history = history_name(suite)
        galaxy = ExternalGalaxy(host.server.url, host.key, self._history) if host.server else None
        self._planemo = Planemo(program, scratch, galaxy, suite.selected)
        self._fingerprints = {case: fingerprint_of(suite, case) for case in suite.cases}
        self._substituted = host.check_tools(suite)
        self._unconfirmed = unknown_tools(suite.workflow)

    def run(self) -> TestRun:
        host, suite = self._host, self._suite
        done = self._run_planemo()
        datasets = Datasets(done.report, suite.workflow, self._planemo, host.server)
        try:
            result = planemo_result(done, suite, datasets)
            if host.server and result.failure_modality == "execution-error":
                host.server.whoami()  # a server that went away is no fault of the workflow
        except GxsmithError as error:
            return TestRun(TestResult(status="not-run", not_run_reason=error.message), None, done.report, done.log)
        self._read_versions()
        problems = [problem for problem in result.problems if problem.test is None]
        kept = []
        for case, how in zip(suite.cases, result.cases, strict=False):
            own = [problem for problem in result.problems if problem.test == how.test]
            if run := self._keep(case, how, own, datasets):
                kept.append(run)
                own = self._in_detail(own, case, run) if how.status == "failure" else own
            problems += own
        if self._unconfirmed and result.status == "pass":
            result = replace(result, status="not-run", not_run_reason=self._unconfirmed)
        return TestRun(summed_up(result, [*problems, *self._substituted]), None, done.report, done.log, kept=kept)

    def _run_planemo(self) -> PlanemoRun:
        """When interrupted, leave nothing running here or on the server."""
        host, suite = self._host, self._suite
        host.pace.check()
        host.watcher.notice(f"Running {counted(len(suite.cases), 'test')} of {suite.path} on {host.name}.")
        try:
            return self._planemo.test(suite.stage(self._scratch / "files"), self._poller())
        except BaseException:
            with suppress(RemoteError):
                if host.server and (histories := host.server.histories(self._history)):
                    host.cancel(histories[0])
            raise

    def _read_versions(self) -> None:
        if not self._host.server and not self._unconfirmed:
            try:
                self._substituted = substituted_tools(self._suite.workflow, self._planemo.tools_run())
            except GxsmithError as error:
                self._unconfirmed = unconfirmed(error.message)

    def _keep(self, case: Case, how: CaseResult, problems: list[Problem], datasets: Datasets) -> KeptRun | None:
        """Keep a test's outputs if that can be done. Planemo's verdict stands without them."""
        if not how.invocation_id:
            return None
        host, suite = self._host, self._suite
        run = host.new_run(suite, case, self._fingerprints[case], self._substituted)
        run = replace(run, problems=problems if how.status == "error" else [], unconfirmed_tools=self._unconfirmed)
        try:
            if host.server:
                return host.keep(suite, case, run, host.server.invocation(how.invocation_id))
            store = host.store_for(suite)
            with store.scratch() as folder:
                outputs = {
                    label: _copied(datasets.file(how.test, (label,)), folder, f"{index}-{file_name(label)}")
                    for index, label in enumerate(suite.labels, 1)
                }
                return store.keep(suite, replace(run, folder=folder, outputs=outputs))
        except (GxsmithError, OSError) as error:
            cause = error.message if isinstance(error, GxsmithError) else str(error)
            host.watcher.notice(host.without_key(f"The outputs of {case.title} were not kept: {cause}."))
            return None

    def _in_detail(self, problems: list[Problem], case: Case, run: KeptRun) -> list[Problem]:
        """In place of the first failed check of an output, all of them."""
        with suppress(GxsmithError):
            detailed = [problem for problem in output_problems(self._suite, case, run) if problem.modality != NOT_KEPT]
            covered = {problem.output for problem in detailed}
            return detailed + [problem for problem in problems if problem.output not in covered]
        return problems

    def _poller(self) -> Callable[[], None]:
        """What to call while Planemo works."""
        host = self._host
        started = due = time.monotonic()
        host.watcher.progress("Starting Planemo" if host.server else "Planemo's own Galaxy is at work", 0, 0)

        def poll() -> None:
            nonlocal due
            host.pace.check()
            if time.monotonic() >= due:
                due = time.monotonic() + host.pace.pause_after(started)
                with suppress(RemoteError):
                    self._show_jobs()

        return poll

    def _show_jobs(self) -> None:
        server, tests = self._host.server, len(self._suite.cases)
        if server and (histories := server.histories(self._history)):
            jobs = server.jobs(histories[0])
            ended = sum(job.state in ENDED_JOB_STATES for job in jobs)
            doing = f"Test {len(histories)} of {tests}: {ended} of {counted(len(jobs), 'job')} done"
            self._host.watcher.progress(doing, min(len(histories), tests) - 1, tests)


def _copied(download: Path | None, folder: Path, name: str) -> Output:
    """Copy one of Planemo's downloads, whose name ends as in ``__UUID.fastq.gz``."""
    if download is None:
        return Absent("not kept")
    datatype = download.name.rpartition("__")[2].partition(".")[2]
    return output_in(shutil.copyfile(download, folder / f"{name}.{datatype}"), datatype)
