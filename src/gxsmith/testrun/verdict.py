"""From the runs of a workflow's tests to its result: try every check, and give each problem its line."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files.test_result import CaseResult, Counts, Problem, TestResult, summed_up
from gxsmith.submission.tests.model import Case, Expectation
from gxsmith.testrun.checks import failed_checks
from gxsmith.testrun.failed_check import NOT_KEPT, FailedCheck
from gxsmith.testrun.kept import KeptRun
from gxsmith.testrun.outputs import Dataset, Output, walk
from gxsmith.testrun.suite import Suite

__all__ = ["Outcome", "judge", "located", "not_run", "output_problems", "result_of"]


class Outcome(Struct, frozen=True):
    """How one test went."""

    case: CaseResult
    problems: list[Problem] = []
    kept: KeptRun | None = None
    hint: str | None = None


def not_run(case: Case, error: GxsmithError) -> Outcome:
    """The outcome of a test about which nothing is known."""
    reason = f"{error.at}: {error.message}" if error.at else error.message
    result = CaseResult(case.index + 1, "not-run", case.doc or None, not_run_reason=reason)
    return Outcome(result, hint=error.hint)


def judge(suite: Suite, case: Case, kept: KeptRun) -> Outcome:
    """Try a test's checks on the outputs of a run."""
    number = case.index + 1
    result = CaseResult(number, "success", case.doc or None, kept.invocation_id, kept.history_id, kept.workflow_id)
    if kept.problems:
        problems = [located(replace(problem, test=number), suite) for problem in kept.problems]
        return Outcome(replace(result, status="error"), problems, kept)
    try:
        problems = output_problems(suite, case, kept)
    except GxsmithError as error:
        return Outcome(replace(result, status="not-run", not_run_reason=error.message), [], kept, error.hint)
    if failed := [problem for problem in problems if problem.modality != NOT_KEPT]:
        return Outcome(replace(result, status="failure"), failed, kept)
    if problems:
        hint = "run the test on a Galaxy server again, with --galaxy-url"
        return Outcome(replace(result, status="not-run", not_run_reason=problems[0].message), [], kept, hint)
    return Outcome(result, [], kept)


def output_problems(suite: Suite, case: Case, kept: KeptRun) -> list[Problem]:
    """Each check of a test that fails or cannot be tried, in the order of the test file."""
    problems = []
    for expected in case.outputs:
        output = kept.outputs.get(expected.place.route[-1])
        if output is None:
            at, message = expected.place.location, f"the run has no output {quoted(expected.name)}"
            number = case.index + 1
            problems.append(Problem("unaddressable-output", message, number, expected.name, file=at.file, line=at.line))
            continue
        paths = {identifiers: part.path for identifiers, part in walk(output) if isinstance(part, Dataset)}
        for failed in _failed_checks(suite, expected, output, kept):
            problems.append(_problem(failed, case, expected, paths.get(failed.element) if failed.excerpt else None))
    return sorted(problems, key=lambda problem: problem.line or 0)


def _failed_checks(suite: Suite, expected: Expectation, output: Output, kept: KeptRun) -> list[FailedCheck]:
    try:
        return failed_checks(expected.value, output, suite.path.parent, kept.downloads)
    except OSError as error:
        raise GxsmithError(f"the kept copy of {expected.title} cannot be read: {error}") from None


def _problem(failed: FailedCheck, case: Case, expected: Expectation, dataset: Path | None) -> Problem:
    at = expected.place.join(*failed.route).location
    what = f"element {quoted('/'.join(failed.element))} of {expected.title}" if failed.element else expected.title
    verb = "is not as expected" if failed.modality == "assertion-failure" else "cannot be checked"
    return Problem(
        failed.modality,
        f"{what} {verb}: {failed.message}",
        test=case.index + 1,
        output=expected.name,
        file=at.file,
        line=at.line,
        expected=failed.expected,
        found=failed.found,
        excerpt=failed.excerpt,
        dataset=str(dataset) if dataset else None,
    )


def located(problem: Problem, suite: Suite) -> Problem:
    """Add the line of the expectation or step that a problem is about, or else that of its test."""
    case = next((case for case in suite.cases if case.index + 1 == problem.test), suite.cases[0])
    places = [expected.place for expected in case.outputs if expected.name == problem.output]
    steps = [step for step in suite.workflow.all_steps() if problem.step and step.label == problem.step]
    places += [step.at() for step in steps if step.full_title in problem.message][-1:]
    at = [*places, case.place][0].location
    return replace(problem, file=at.file, line=at.line)


def result_of(outcomes: list[Outcome]) -> TestResult:
    """A ``pass`` only if there are tests, each one is a success, and the pinned tool versions are known to have run."""
    cases = [outcome.case for outcome in outcomes]
    statuses = [case.status for case in cases]
    runs = [outcome.kept for outcome in outcomes if outcome.kept]
    reasons = dict.fromkeys(filter(None, [case.not_run_reason for case in cases]))
    if not cases:
        return TestResult(status="not-run", not_run_reason="there is no test to run")
    if not reasons and set(statuses) == {"success"}:
        reasons = dict.fromkeys(run.unconfirmed_tools for run in runs if run.unconfirmed_tools)
    shown = next((case for case in cases if case.status != "success"), cases[0])
    has_run = set(statuses) != {"not-run"}
    result = TestResult(
        status="pass" if set(statuses) == {"success"} and not reasons else "not-run",
        not_run_reason="; ".join(reasons) or None,
        planemo_result=Counts(len(cases), *map(statuses.count, ("success", "failure", "error"))) if has_run else None,
        invocation_id=shown.invocation_id,
        history_id=shown.history_id,
        workflow_id=shown.workflow_id,
        cases=cases,
    )
    substituted = {problem.message: problem for run in runs for problem in run.substituted_tools}
    return summed_up(
        result, [*(problem for outcome in outcomes for problem in outcome.problems), *substituted.values()]
    )
