"""Turn Planemo's report into a test result or, if Planemo crashed, find the cause in its log."""

import re

import msgspec

from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files.planemo_report import galaxy_complaint, shortened
from gxsmith.foundry.files.test_result import Problem, TestResult, summed_up
from gxsmith.remote.planemo import PlanemoRun
from gxsmith.testrun.datasets import Datasets
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.verdict import located

__all__ = ["planemo_result"]

_TRACEBACK = "Traceback (most recent call last):"
_REFUSED = re.compile(r"HTTP status code: (?!40[1378]|429)4")
"""A status such as 400, which blames the request, and is not about the key, a timeout or a rate limit."""


def planemo_result(run: PlanemoRun, suite: Suite, datasets: Datasets) -> TestResult:
    """The result of a run. Raises when it says nothing about the workflow."""
    if datasets.report is None:
        return summed_up(TestResult(status="fail"), [_crash_problem(run, suite)])
    result = datasets.report.result()
    if len(result.cases) != len(suite.cases):
        raise GxsmithError(f"Planemo ran {len(result.cases)} of the {len(suite.cases)} tests")
    if result.status == "pass" and run.exit_code:
        raise GxsmithError(f"Planemo ended with exit code {run.exit_code}: {shortened(_final_error(run.log))}")
    return summed_up(result, [_with_location(problem, suite) for problem in result.problems])


def _with_location(problem: Problem, suite: Suite) -> Problem:
    if problem.modality == "unaddressable-output" and suite.workflow.output_named(problem.output or ""):
        message = f"the run gave output {quoted(problem.output)} no value that Planemo can check"
        problem = msgspec.structs.replace(problem, modality="missing-output", message=message)
    return located(problem, suite)


def _crash_problem(run: PlanemoRun, suite: Suite) -> Problem:
    """Planemo does not catch a refused import or an assertion that cannot be evaluated. Its traceback tells which."""
    frames, error = run.log.rpartition(_TRACEBACK)[2], _final_error(run.log)
    if "in python_to_workflow" in frames or ("in import_workflow" in frames and _REFUSED.search(error)):
        message = f"the workflow cannot be imported: {galaxy_complaint(error)}"
        return Problem("workflow-import-rejected", message, file=str(suite.path))
    if "in check_output" in frames and "in _get_location" not in frames:
        message = f"Planemo cannot evaluate an expectation: {shortened(error)}"
        return Problem("invalid-test-definition", message, file=str(suite.tests_path))
    raise GxsmithError(f"Planemo ended with exit code {run.exit_code} and no report: {galaxy_complaint(error)}")


def _final_error(log: str) -> str:
    """The exception that ends a traceback, or else the last line."""
    _, found, frames = log.rpartition(_TRACEBACK)
    if found and (exception := re.search(r"^\S.*", frames, re.MULTILINE | re.DOTALL)):
        return exception[0]
    return log.strip().rpartition("\n")[2] or "it printed nothing"
