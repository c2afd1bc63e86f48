"""Gather the evidence on a plain submission: read its files, and validate it in memory."""

import os
from pathlib import Path

from gxsmith.document.paths import path_from
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files.names import PR_CONTEXT
from gxsmith.review.record import Evidence, StageResult
from gxsmith.review.sources.folder import attempt, list_files, read_companions
from gxsmith.review.sources.foundry_records import foundry_context
from gxsmith.review.sources.repository import Repository
from gxsmith.review.sources.results import add_test_result, add_validation_result, results_in
from gxsmith.review.sources.targets import is_native, is_only_workflow
from gxsmith.review.submission import Submission, Target
from gxsmith.submission.changelog import CHANGELOG
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.dockstore import DOCKSTORE
from gxsmith.validation import Validation, validate_file

__all__ = ["add_records", "gather"]

_HOW = "gxsmith read and validated the workflow first, in memory. It ran no test."
_HOW_WITH_RESULT = (
    "The validation status is that of the result file beside the workflow. The workflow's facts come from its own "
    "file; a fault that gxsmith met in reading it is a finding, and changes no status. It ran no test."
)


def gather(target: Target, repository: Repository | None) -> Submission:
    """The evidence record for a workflow file and its folder."""
    path, folder = target.descriptor, target.descriptor.parent
    real = folder.resolve()
    is_top = repository is not None and real == repository.root
    submission = Submission(
        target=target,
        folder=folder,
        folder_name=Path(os.path.abspath(folder)).name,  # noqa: PTH100 (a link's own name counts)
        files=list_files(folder, not is_top and any((folder / name).exists() for name in (DOCKSTORE, CHANGELOG))),
        copies=[path],
        tests_path=find_test_file(path),
        repository=repository,
        notes=[Evidence(_HOW)],
        test_run=StageResult("not-run", [Evidence("no result was supplied; give one with --test-result")]),
    )
    if repository and not is_top:
        submission.home = real.relative_to(repository.root).as_posix()
        submission.codeowners = attempt(submission, "codeowners", repository.root, lambda _: repository.codeowners)
    if validation := attempt(submission, "workflow", path, validate_file):
        _take(submission, validation)
    submission.native = submission.workflow.format == "ga" if submission.workflow else is_native(path.name)
    _add_fixtures(submission)
    read_companions(submission, {})
    return submission


def add_records(submission: Submission, has_result: bool) -> None:
    """Add the results and the Foundry's other records that lie beside the workflow.

    The folder's own test result is left unread when the user ``has_result``.
    """
    if (path := submission.folder / PR_CONTEXT).exists():
        _add_request(submission, path)
    submission.foundry = foundry_context(submission)
    if not results_in(submission.folder):
        return
    is_alone = is_only_workflow(submission.target)
    if add_validation_result(submission, is_alone):
        submission.notes[0] = Evidence(_HOW_WITH_RESULT)
    if not has_result:
        add_test_result(submission, is_alone)


def _add_request(submission: Submission, path: Path) -> None:
    from gxsmith.foundry.files.pr_context import load_pr_context
    from gxsmith.review.sources.request import add_request

    if request := attempt(submission, "request", path, load_pr_context):
        read_companions(submission, add_request(submission, request, Location(str(path))))


def _take(submission: Submission, validation: Validation) -> None:
    submission.workflow = submission.written = validation.workflow
    submission.tests = submission.test_file = validation.tests
    for found in validation.diagnostics:
        if found.check == "file-unreadable":
            role = "tests" if validation.workflow else "workflow"
            submission.unreadable[role] = GxsmithError(found.message, found.location, found.hint)
        else:
            submission.diagnostics.append(found)
    at = Location(str(validation.path))
    if validation.workflow is None:
        submission.unreadable.setdefault("workflow", GxsmithError("this is not a Galaxy workflow", at))
    errors = sum(found.severity == "error" for found in validation.diagnostics)
    counts = f"gxsmith validate found errors: {errors}, warnings: {len(validation.diagnostics) - errors}"
    risks = [Evidence(f"not checked: {risk.risk}") for risk in validation.not_checked]
    submission.validation = StageResult(validation.status, [Evidence(counts, at), *risks])


def _add_fixtures(submission: Submission) -> None:
    """Test data is part of the submission in whichever subfolder it lies."""
    for case in submission.tests.cases if submission.tests else ():
        for fixture in case.fixtures():
            if (path := fixture.path) and fixture.written not in submission.files and os.path.isfile(path):  # noqa: PTH113
                name = path_from(submission.folder, path)
                if not name.startswith("../"):
                    submission.files.setdefault(name, path.lstat().st_size)
