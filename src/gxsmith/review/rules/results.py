"""What lies outside the checklist: files that cannot be read, and what validation, the tests and CI reported."""

from collections.abc import Callable

from gxsmith.document import Place
from gxsmith.errors import Location, Mistakes, quoted
from gxsmith.review import repairs
from gxsmith.review.record import Fix
from gxsmith.review.rules.base import Results, check, fix_if, unknown
from gxsmith.review.submission import Submission
from gxsmith.validation.finding import Finding

__all__ = ["DORMANT_CHECKS"]

DORMANT_CHECKS = (
    "assertion-hidden",
    "assertion-misplaced",
    "assertion-unknown",
    "assertion-argument",
    "test-malformed",
)
_ON_THE_CHECKLIST = ("test-output-unknown", "test-input-unknown")


@check("file-broken")
def file_broken(submission: Submission) -> Results:
    """Every file of the submission can be read.

    The review goes on without such a file, and the items that need it are unverified.

    Fails:
        .dockstore.yml: "workflows: [main"
    """
    for role, broken in submission.unreadable.items():
        fix = repairs.for_new_dockstore(submission) if role == "dockstore" else None
        for error in broken.errors if isinstance(broken, Mistakes) else [broken]:
            yield Finding(error.message, error.at or Location(str(submission.descriptor)), hint=error.hint, fix=fix)


@check("validation-result")
def validation_result(submission: Submission) -> Results:
    """Validation passes.

    Its errors are required fixes and its warnings are optional. Each is listed under its own check id, if it has one.

    Fails:
        target: .
        summary-galaxy-workflow.json: '{"summary_version": "1"}'
        galaxy-workflow-validation-result.json: '{"status": "fail"}'
    """
    outcome, fix_of = submission.validation, _fixes(submission)
    for found in submission.diagnostics:
        if found.check not in _ON_THE_CHECKLIST or submission.tests is None:
            severity = "required" if found.severity == "error" else "optional"
            yield Finding(
                found.message, found.at, found.step, found.hint, severity, check=found.check, fix=fix_of(found)
            )
    has_cause = submission.unreadable or any(found.severity == "error" for found in submission.diagnostics)
    if outcome.status == "fail" and not has_cause:
        yield Finding(
            'the validation status is "fail", and no error is given', _place(submission, outcome.evidence[0].at)
        )
    elif outcome.status not in ("pass", "fail"):
        text = f"Validation: the status is {quoted(outcome.status)}, so nothing is known about the workflow's structure"
        yield unknown(text, outcome.evidence[0].at if outcome.evidence else None)


def _fixes(submission: Submission) -> Callable[[Finding], Fix | None]:
    """How each of validation's findings can be mended."""
    checks, tests = [found.check for found in submission.diagnostics], submission.test_file
    dormant = tests.ignored if tests and any(one in DORMANT_CHECKS for one in checks) else []
    lines = {line for one in dormant for line in one.lines}

    def fix_of(found: Finding) -> Fix | None:
        if found.check == "test-file-misnamed":
            return repairs.for_test_file_name(submission)
        if found.check == "collection-spelling" and isinstance(found.at, Place):
            has_elements = found.at.document.get((*found.at.route, "element_tests")) is not None
            return fix_if(has_elements or found.at.route[3:] == ("elements",))
        at = found.location if dormant and found.check in DORMANT_CHECKS else None
        return fix_if(at and tests and at.file == tests.document.name and at.line in lines)

    return fix_of


@check("test-result")
def test_result(submission: Submission) -> Results:
    """The supplied test result is no failure.

    The finding repeats what the result says, and does not guess at a cause.

    Fails:
        result.json: '{"status": "fail", "failure_modality": "assertion-failure"}'
        options: [--test-result, result.json]
    """
    outcome = submission.test_run
    if outcome.status == "fail":
        stated = "; ".join(one.text for one in outcome.evidence if not one.text.startswith("planemo_result"))
        yield Finding(f"the tests did not pass: {stated}", _place(submission, outcome.evidence[0].at))
    elif outcome.status != "pass":
        text = f"Tests: the status is {quoted(outcome.status)}, so nothing shows that the workflow runs"
        yield unknown(text, outcome.evidence[0].at if outcome.evidence else None)


@check("ci-result")
def ci_result(submission: Submission) -> Results:
    """No check of the pull request has failed.

    Fails:
        target: .
        summary-galaxy-workflow.json: '{"summary_version": "1"}'
        galaxy-workflow-pr-context.json: '{"checks": [{"name": "Lint workflows", "conclusion": "failure"}]}'
    """
    for one in (submission.request.checks if submission.request else None) or ():
        state = f"CI's check {quoted(one.name)} is at {quoted(one.conclusion or one.status)}"
        if one.passed is False:
            yield Finding(f"{state}: {one.detail}" if one.detail else state, _place(submission, submission.request_at))
        elif one.passed is None:
            yield unknown(state, submission.request_at)


def _place(submission: Submission, at: Location | None) -> Location:
    return at or Location(str(submission.descriptor))
