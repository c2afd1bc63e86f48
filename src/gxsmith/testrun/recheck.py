"""Try a test file's checks on the outputs that were kept from its last run, with no server."""

from msgspec.structs import replace

from gxsmith.errors import GxsmithError
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.kept import OutputStore
from gxsmith.testrun.precheck import refusal
from gxsmith.testrun.result import TestRun, completed, from_outcomes
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.verdict import Outcome, judge, not_run

__all__ = ["NOT_RUN", "recheck_suite"]

NOT_RUN = "the workflow was not run"
"""Why the result of a recheck is partial."""


def recheck_suite(suite: Suite, *, check: bool = True) -> TestRun:
    """A test whose workflow, job or input files have changed since is ``not-run``. The result is never a ``pass``."""
    tested = suite.hashes()
    store = OutputStore(suite.keep_in)
    run = refusal(suite, check=check) or from_outcomes([_outcome(suite, case, store) for case in suite.cases])
    partial = NOT_RUN
    if run.kept:
        oldest = min(run.kept, key=lambda kept: kept.finished)
        partial += f", and the checks were tried on the outputs kept from {oldest.finished.astimezone():%Y-%m-%d %H:%M}"
        result = replace(run.result, galaxy_url=oldest.galaxy_url, galaxy_version=oldest.galaxy_version)
        run = replace(run, result=result)
    return completed(run, suite, tested, partial)


def _outcome(suite: Suite, case: Case, store: OutputStore) -> Outcome:
    try:
        return judge(suite, case, store.load(suite, case))
    except GxsmithError as error:
        return not_run(case, error)
