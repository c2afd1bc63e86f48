"""Read the validation and test results that lie in a folder, whoever wrote them, and repeat what they say."""

import os
from pathlib import Path

from gxsmith.document import Document, load
from gxsmith.errors import Location, quoted
from gxsmith.foundry.files import names
from gxsmith.foundry.files.validation_result import Reported, ValidationResult, read_validation_result
from gxsmith.review.record import Evidence, StageResult
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation import Finding

__all__ = ["add_test_result", "add_validation_result", "results_in"]

_CANNOT_BE_READ = "this result was supplied, but cannot be read"


def results_in(folder: Path) -> list[Path]:
    """The result files in a folder."""
    paths = (folder / name for name in names.RESULTS)
    return [path for path in paths if os.path.lexists(path)]


def add_validation_result(submission: ReviewSubject, is_alone: bool) -> bool:
    """Take the status from the folder's validation result, and say whether there was one to use.

    Unless the workflow ``is_alone`` in its folder, the result must name it.
    """
    path = submission.folder / names.VALIDATION_RESULT
    if not os.path.lexists(path):
        return False
    document = submission.read("validation", path, load)
    result = submission.read("validation", path, lambda _: read_validation_result(document)) if document else None
    if document is None or result is None:
        _set_aside(submission, Evidence(_CANNOT_BE_READ, Location(str(path))))
        return False
    from gxsmith.review.sources.test_runs import later_objection, naming_objection

    stated, workflows = result.workflow_path, [submission.descriptor, *submission.copies]
    if objection := naming_objection(stated, workflows, is_alone):
        _set_aside(submission, Evidence(f"this result is not used: {objection}", Location(str(path))))
        return False
    evidence = _validation_statements(result, document)
    if caveat := later_objection(stated, submission):
        text = f"The validation result says {quoted(result.status)}, but {caveat}"
        submission.questions.append(Evidence(text, document.locate(("status",))))
    if result.status == "pass" and submission.validation.status == "fail":
        text = 'The validation result says "pass", but the files as they are now have errors; it may be out of date'
        submission.questions.append(Evidence(text, document.locate(("status",))))
    submission.validation = StageResult(result.status, evidence)
    submission.diagnostics += _further_diagnostics(result, document, submission.diagnostics)
    return True


def _set_aside(submission: ReviewSubject, reason: Evidence) -> None:
    outcome = submission.validation
    submission.validation = StageResult(outcome.status, [*outcome.evidence, reason])


def _validation_statements(result: ValidationResult, document: Document) -> list[Evidence]:
    evidence = [Evidence(f"status is {quoted(result.status)}", document.locate(("status",)))]
    if result.not_run_reason:
        evidence.append(Evidence(quoted(result.not_run_reason), document.locate(("not_run_reason",))))
    for index, risk in enumerate(result.residual_runtime_risks):
        evidence.append(Evidence(f"not checked: {risk.risk}", document.locate(("residual_runtime_risks", index))))
    return evidence


def _further_diagnostics(result: ValidationResult, document: Document, known: list[Finding]) -> list[Finding]:
    """The result's diagnostics, without those that reading the workflow has already given."""
    seen = {(found.check, found.message) for found in known}
    return [
        _diagnostic(found, document.locate(("diagnostics", index)))
        for index, found in enumerate(result.diagnostics)
        if (found.check, found.message) not in seen
    ]


def _diagnostic(found: Reported, at: Location) -> Finding:
    where = f"{found.file}:{found.line}" if found.file and found.line else found.path
    message = f"{found.message} (at {where})" if where else found.message
    return Finding(message, at, hint=found.hint, severity=found.severity, check=found.check or "validation-result")


def add_test_result(submission: ReviewSubject, is_alone: bool) -> None:
    """Take the status from the folder's test result or, where it has none, from a report that Planemo left there."""
    paths = [path for path in results_in(submission.folder) if path.name != names.VALIDATION_RESULT]
    if not paths:
        return
    from gxsmith.review.sources.test_runs import take_test_result

    path = paths[0]
    submission.test_run = StageResult("not-run", [Evidence(_CANNOT_BE_READ, Location(str(path)))])
    submission.read("result", path, lambda at: take_test_result(submission, load(at), is_alone))
    if path.name == names.PLANEMO_REPORT:
        submission.unreadable.pop("result", None)  # a leftover is no part of the submission
        if submission.test_run.status == "pass":
            text = "Nothing shows that Planemo's report is about the files as they are now; if so, pass --test-result"
            submission.questions.append(Evidence(text, Location(str(path))))
