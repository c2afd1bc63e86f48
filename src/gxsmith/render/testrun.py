"""Test runs for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from gxsmith.errors import Location
from gxsmith.foundry.files.test_result import Problem, TestResult
from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown
from gxsmith.testrun import TestRun

__all__ = ["problem_lines", "render_test_run", "render_totals", "summary_of"]

_DIFF_COLOURS = {"-": "red", "+": "green"}


def render_test_run(run: TestRun, *, is_named: bool = False) -> str:
    """Each problem with what the output holds, and then the status. Among several runs, each ``is_named``."""
    status = coloured("pass" if run.passed else run.result.status, otherwise="yellow")
    name = f"{shown(run.result.workflow_path)}: " if is_named else ""
    lines = [*problem_lines(run.result.problems), *_places_to_look(run), *run.recorded]
    lines.append(f"{name}{status}: {shown(summary_of(run))}")
    if run.hint:
        lines.append(f"  hint: {shown(run.hint)}")
    if run.result.partial and run.passed:
        lines.append(f"  `review` needs a whole run, and this is none: {run.result.partial}")
    return "\n".join(lines)


def render_totals(runs: Sequence[TestRun]) -> str:
    """How many workflows went which way, and which did not pass."""
    words = Counter(_word(run) for run in runs)
    totals = ", ".join(f"{words[word]} {word}" for word in ("passed", "failed", "not run") if words[word])
    lines = [f"{counted(len(runs), 'workflow')}: {totals}"]
    lines += [f"  {_word(run)}: {shown(run.result.workflow_path)}" for run in runs if not run.passed]
    return "\n".join(lines)


def problem_lines(problems: Sequence[Problem]) -> Iterator[str]:
    """Each problem at its line. The first lines of a dataset are shown once, however many of its checks fail."""
    seen = set()
    for problem in problems:
        place = click.style(f"{shown(Location(problem.file, problem.line))}: ", bold=True) if problem.file else ""
        test = f"test {problem.test}: " if problem.test else ""
        yield f"{place}{test}{shown(problem.message)} {click.style(f'[{problem.modality}]', dim=True)}"
        if problem.expected:
            yield f"    expected: {shown(problem.expected)}"
        if problem.found:
            yield f"    found:    {shown(problem.found)}"
        if problem.excerpt and (problem.dataset, *problem.excerpt) not in seen:
            seen.add((problem.dataset, *problem.excerpt))
            yield from _excerpt(problem.excerpt)
        if problem.dataset and (problem.dataset,) not in seen:
            seen.add((problem.dataset,))
            yield click.style(f"    the whole output: {shown(problem.dataset)}", dim=True)


def summary_of(run: TestRun) -> str:
    """What a run came to, in a few words."""
    result = run.result
    if result.status == "test-definition-missing":
        return f"{result.workflow_path} has no tests"
    reason = None if run.is_partial_pass else result.not_run_reason
    if result.planemo_result is None:
        return reason or "no test ran to its end"
    counts = result.planemo_result
    passed = f"{counts.passed} of {counted(counts.tests, 'test')} passed"
    if result.status == "fail" and counts.passed == counts.tests:
        return f"{passed}, but not with the pinned tool versions"
    return f"{passed}; {reason}" if reason else passed


def _excerpt(lines: list[str]) -> Iterator[str]:
    is_diff = lines[0] == "--- expected"
    if not is_diff:
        yield "    the output begins:"
    for line in lines:
        text = "\t".join(map(shown, line.split("\t")))
        yield "      " + click.style(text, fg=_DIFF_COLOURS.get(line[:1]) if is_diff else None)


def _places_to_look(run: TestRun) -> Iterator[str]:
    result: TestResult = run.result
    for case in result.cases:
        if result.galaxy_url and case.status != "success" and case.invocation_id:
            yield f"test {case.test} in Galaxy: {result.galaxy_url}/workflows/invocations/{shown(case.invocation_id)}"
    if result.failure_modality == "assertion-failure" and run.kept and not result.partial:
        yield "After you have edited the checks, --recheck tries them on these outputs without a new run."


def _word(run: TestRun) -> str:
    if run.passed:
        return "passed"
    return "failed" if run.result.status == "fail" else "not run"
