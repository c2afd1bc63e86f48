"""A test run for the terminal."""

from collections.abc import Iterator

import click

from gxsmith.errors import Location
from gxsmith.foundry.files.test_result import Problem, TestResult
from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown
from gxsmith.testrun import TestRun

__all__ = ["render_test_run"]


def render_test_run(run: TestRun) -> str:
    """Each cause on a line of its own, and then the status."""
    return "\n".join(_lines(run))


def _lines(run: TestRun) -> Iterator[str]:
    result = run.result
    yield from map(_problem, result.problems)
    if result.galaxy_url:
        for case in result.cases:
            if case.status != "success" and case.invocation_id:
                yield f"test {case.test} in Galaxy: {result.galaxy_url}/workflows/invocations/{case.invocation_id}"
    yield from run.recorded
    status = coloured(result.status, otherwise="yellow")
    yield f"{status}: {_summary(result)}"
    if run.hint:
        yield f"  hint: {run.hint}"


def _problem(problem: Problem) -> str:
    place = click.style(f"{shown(Location(problem.file, problem.line))}: ", bold=True) if problem.file else ""
    test = f"test {problem.test}: " if problem.test else ""
    return f"{place}{test}{shown(problem.message)} {click.style(f'[{problem.modality}]', dim=True)}"


def _summary(result: TestResult) -> str:
    if result.status == "test-definition-missing":
        return f"{result.workflow_path} has no tests"
    if result.not_run_reason:
        return result.not_run_reason
    counts = result.planemo_result
    if counts is None:
        return "no test ran to its end"
    passed = f"{counts.passed} of {counted(counts.tests, 'test')} passed"
    is_green_failure = result.status == "fail" and counts.passed == counts.tests
    return passed + (", but not with the pinned tool versions" if is_green_failure else "")
