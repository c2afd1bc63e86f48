"""Validate before running, to find the mistakes that would fail a run or that Planemo would silently pass over."""

from gxsmith.foundry.files.test_result import Problem, TestResult, summed_up
from gxsmith.testrun.suite import Suite
from gxsmith.validation import ERROR, Finding, check_workflow

__all__ = ["precheck"]

_IGNORED = "ignored-by-planemo"
_MODALITIES = {
    "test-output-unknown": "unaddressable-output",
    **dict.fromkeys(("assertion-hidden", "assertion-misplaced", "test-input-unknown"), _IGNORED),
    # Galaxy lets other faults of a workflow through, or says more about them than validation can.
    **dict.fromkeys(("cycle", "draft-unfinished", "malformed", "source-unknown", "tool-missing"), "invalid-workflow"),
}


def precheck(suite: Suite) -> TestResult | None:
    """None if the tests are fit to run.

    Otherwise the result is ``fail`` if a run would fail too, and ``not-run`` if Planemo would only ignore some checks.
    """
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


def _modality(found: Finding) -> str | None:
    is_about_tests = found.check.startswith(("test-", "assertion-", "collection-"))
    return _MODALITIES.get(found.check, "invalid-test-definition" if is_about_tests else None)
