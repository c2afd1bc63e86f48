"""Validate before running, to find the mistakes that would fail a run or that Planemo would silently pass over."""

from gxsmith.foundry.files.test_result import Problem, TestResult, summed_up
from gxsmith.testrun.result import TestRun
from gxsmith.testrun.suite import Suite
from gxsmith.validation import ERROR, Finding, check_workflow

__all__ = ["refusal"]

_IGNORED = "ignored-by-planemo"
_TEST_KEY_DEPTH = 2  # the length of a route such as (0, "job")
_MODALITIES = {
    "test-output-unknown": "unaddressable-output",
    **dict.fromkeys(("assertion-hidden", "assertion-misplaced", "test-input-unknown"), _IGNORED),
    # Galaxy lets other faults of a workflow through, or says more about them than validation can.
    **dict.fromkeys(("cycle", "draft-unfinished", "malformed", "source-unknown", "tool-missing"), "invalid-workflow"),
}


def refusal(suite: Suite, *, check: bool) -> TestRun | None:
    """Why the tests are not fit to run, or None. Without ``check``, only tests that cannot be read are refused."""
    if check and (result := _mistakes(suite)):
        return TestRun(result, "mend these, or run the tests as they are with --no-check")
    result = _malformed(suite)
    return TestRun(result) if result else None


def _mistakes(suite: Suite) -> TestResult | None:
    """The result is ``fail`` if a run would fail too, and ``not-run`` if Planemo would only ignore some checks."""
    problems = []
    for found in check_workflow(suite.workflow, suite.tests):
        if found.severity == ERROR and (modality := _modality(found)):
            at = found.location
            message = f"{found.message} ({found.hint})" if found.hint else found.message
            problems.append(Problem(modality, message, file=at.file, line=at.line))
    problems.sort(key=lambda one: (one.modality == _IGNORED, one.file != str(suite.path), one.file, one.line or 0))
    if not problems:
        return None
    if problems[0].modality != _IGNORED:
        return summed_up(TestResult(status="fail"), problems)
    reason = "Planemo would ignore parts of the tests, so a pass would claim too much"
    return TestResult(status="not-run", not_run_reason=reason, problems=problems)


def _malformed(suite: Suite) -> TestResult | None:
    """A failure if a test, its job or its outputs cannot be read at all."""
    faults = [(fault.message, fault.place) for fault in suite.tests.faults if len(fault.place.route) <= _TEST_KEY_DEPTH]
    faults = [(message, place) for message, place in faults if place.document is suite.tests.document]
    unread = [case for case in suite.cases if not case.job]
    faults = faults or [(f"the job of {case.title} lies outside the submission", case.place) for case in unread]
    problems = [
        Problem("invalid-test-definition", message, file=place.location.file, line=place.location.line)
        for message, place in faults
    ]
    return summed_up(TestResult(status="fail"), problems) if problems else None


def _modality(found: Finding) -> str | None:
    is_about_tests = found.check.startswith(("test-", "assertion-", "collection-"))
    return _MODALITIES.get(found.check, "invalid-test-definition" if is_about_tests else None)
