"""What a run of Planemo means: its report in the workflow's own terms, or the cause of its having none."""

import re

import msgspec

from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files.planemo_report import galaxy_complaint, shortened
from gxsmith.foundry.files.test_result import Problem, TestResult, summed_up
from gxsmith.remote.planemo import PlanemoRun
from gxsmith.testrun.datasets import Datasets
from gxsmith.testrun.suite import Suite

__all__ = ["outcome"]

_TRACEBACK = "Traceback (most recent call last):"
_REFUSED = re.compile(r"HTTP status code: (?!40[13]|429|50[234])")


def outcome(run: PlanemoRun, suite: Suite, datasets: Datasets) -> TestResult:
    """The result of a run. Raises when it says nothing about the workflow."""
    if datasets.report is None:
        return summed_up(TestResult(status="fail"), [_crash(run, suite)])
    result = datasets.report.result()
    if len(result.cases) != len(suite.tests.cases):
        raise GxsmithError(f"Planemo ran {len(result.cases)} of the {len(suite.tests.cases)} tests")
    if result.status == "pass" and run.exit_code:
        raise GxsmithError(f"Planemo ended with exit code {run.exit_code}: {shortened(_last_words(run.log))}")
    return summed_up(result, [_placed(problem, suite) for problem in result.problems])


def _placed(problem: Problem, suite: Suite) -> Problem:
    """With the line of the expectation or step that it is about, or else that of its test."""
    case = suite.tests.cases[(problem.test or 1) - 1]
    places = [expected.place for expected in case.outputs if expected.name == problem.output]
    steps = [step for step in suite.workflow.all_steps() if problem.step and step.label == problem.step]
    places += [step.at() for step in steps if step.full_title in problem.message][-1:]
    at = [*places, case.place][0].location
    if problem.modality == "unaddressable-output" and suite.workflow.output_named(problem.output or ""):
        message = f"the run gave output {quoted(problem.output)} no value that Planemo can check"
        problem = msgspec.structs.replace(problem, modality="missing-output", message=message)
    return msgspec.structs.replace(problem, file=at.file, line=at.line)


def _crash(run: PlanemoRun, suite: Suite) -> Problem:
    """Planemo does not catch a refused import or an assertion that cannot be evaluated. Its traceback tells which."""
    frames, words = run.log.rpartition(_TRACEBACK)[2], _last_words(run.log)
    if "in python_to_workflow" in frames or ("in import_workflow" in frames and _REFUSED.search(words)):
        message = f"the workflow cannot be imported: {galaxy_complaint(words)}"
        return Problem("workflow-import-rejected", message, file=str(suite.path))
    if "in check_output" in frames and "in _get_location" not in frames:
        message = f"Planemo cannot evaluate an expectation: {shortened(words)}"
        return Problem("invalid-test-definition", message, file=str(suite.tests_path))
    raise GxsmithError(f"Planemo ended with exit code {run.exit_code} and no report: {galaxy_complaint(words)}")


def _last_words(log: str) -> str:
    """The exception that ends a traceback, or else the last line."""
    _, found, frames = log.rpartition(_TRACEBACK)
    if found and (exception := re.search(r"^\S.*", frames, re.MULTILINE | re.DOTALL)):
        return exception[0]
    return log.strip().rpartition("\n")[2] or "it printed nothing"
