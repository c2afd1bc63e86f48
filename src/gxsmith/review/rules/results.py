"""What lies outside the checklist: files that cannot be read, and what validation, the tests and CI reported."""

from msgspec.structs import replace

from gxsmith.errors import Location, Mistakes, quoted
from gxsmith.review.policy import POLICY
from gxsmith.review.rules.base import Results, check, unknown
from gxsmith.review.rules.dockstore_paths import new_dockstore_fix
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.dockstore import DOCKSTORE
from gxsmith.validation.finding import Finding

__all__: list[str] = []

_ON_THE_CHECKLIST = ("test-output-unknown", "test-input-unknown")


@check("file-broken")
def file_broken(submission: ReviewSubject) -> Results:
    """Every file of the submission can be read.

    The review goes on without such a file, and the items that need it are unverified.

    Fails:
        .dockstore.yml: "workflows: [main"
    """
    for role, broken in submission.unreadable.items():
        if role == "workflow" and submission.is_lost:
            message = f"{DOCKSTORE} names the workflow {quoted(submission.descriptor.name)}, which is not in the folder"
            hint = "add the file under that name or, to withdraw the workflow, remove the whole folder"
            yield Finding(message, submission.at(DOCKSTORE), hint=hint)
            continue
        fix = new_dockstore_fix(submission) if role == "dockstore" else None
        errors = broken.errors if isinstance(broken, Mistakes) else [broken]
        for error in errors:
            yield Finding(error.message, error.at or Location(str(submission.descriptor)), hint=error.hint, fix=fix)


@check("validation-result")
def validation_result(submission: ReviewSubject) -> Results:
    """Validation passes.

    Its errors are required fixes. So are an empty Tool Shed revision, and a value that the change since `--base` gives
    to a parameter which the step's tool lacks. Its other warnings are optional. Each is listed under its own check id,
    if it has one.

    Fails:
        target: .
        summary-galaxy-workflow.json: '{"summary_version": "1"}'
        galaxy-workflow-validation-result.json: '{"status": "fail"}'
    """
    outcome, idle = submission.validation, _idle_values(submission)
    for found in submission.diagnostics:
        if found.check == "input-unused":  # input-effect reports it
            continue
        if found.check not in _ON_THE_CHECKLIST or submission.tests is None:
            is_required = found.severity == "error" or found.check in POLICY.required_warnings or found in idle
            yield replace(found, severity="required" if is_required else "optional")
    has_cause = submission.unreadable or any(found.severity == "error" for found in submission.diagnostics)
    if outcome.status == "fail" and not has_cause:
        yield Finding(
            'the validation status is "fail", and no error is given', _place(submission, outcome.evidence[0].at)
        )
    elif outcome.status not in ("pass", "fail"):
        text = f"Validation: the status is {quoted(outcome.status)}, so nothing is known about the workflow's structure"
        yield unknown(text, outcome.evidence[0].at if outcome.evidence else None)


def _idle_values(submission: ReviewSubject) -> list[Finding]:
    strays = [found for found in submission.diagnostics if found.check == "parameter-unknown"]
    if not (strays and submission.base and submission.base.workflow and submission.written):
        return []
    from gxsmith.review.heuristics.idle_values import set_by_change  # only --base pays for this import

    return set_by_change(strays, submission.base.workflow, submission.written)


@check("test-result")
def test_result(submission: ReviewSubject) -> Results:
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
def ci_result(submission: ReviewSubject) -> Results:
    """No check of the pull request has failed.

    Fails:
        target: .
        summary-galaxy-workflow.json: '{"summary_version": "1"}'
        galaxy-workflow-pr-context.json: '{"checks": [{"name": "Lint workflows", "conclusion": "failure"}]}'
    """
    if submission.request is None:
        return
    for one in submission.request.checks or ():
        state = f"CI's check {quoted(one.name)} is at {quoted(one.conclusion or one.status)}"
        if one.passed is False:
            yield Finding(f"{state}: {one.detail}" if one.detail else state, _place(submission, submission.request_at))
        elif one.passed is None:
            yield unknown(state, submission.request_at)


def _place(submission: ReviewSubject, at: Location | None) -> Location:
    return at or Location(str(submission.descriptor))
