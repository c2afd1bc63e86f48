"""Gather the evidence on a plain submission: read its files, and validate it in memory."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from gxsmith.document.paths import leads_out
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files import names
from gxsmith.review.record import Evidence, StageResult
from gxsmith.review.sources.repository import Repository
from gxsmith.review.sources.settings import add_waivers
from gxsmith.review.sources.targets import is_native, is_only_workflow
from gxsmith.review.subject import ReviewSubject, Target
from gxsmith.submission.loader import load_submission, read_companions
from gxsmith.validation import Validation
from gxsmith.validation.run import validate_submission
from gxsmith.workflow import Workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["add_records", "gather"]

_RECORDS = (*names.RESULTS, names.PR_CONTEXT, names.REQUIREMENTS_LEDGER, names.COMPARISON_NOTES)
_HOW = "gxsmith read and validated the workflow first, in memory. It ran no test."
_HOW_WITH_RESULT = (
    "The validation status is that of the result file beside the workflow. The workflow's facts come from its own "
    "file; a fault that gxsmith met in reading it is a finding, and changes no status. It ran no test."
)


def gather(
    target: Target,
    repository: Repository | None,
    workspace: Workspace | None = None,
    toolbox: "Toolbox | None" = None,
    *,
    workflow: Workflow | None = None,
    rule_modules: Collection[str] | None = None,
) -> ReviewSubject:
    """Load and validate a workflow with its folder, as the workspace has them.

    After a repair, ``fix`` gives the ``workflow`` that it has read already, and the ``rule_modules`` to run again.
    """
    path, folder = target.descriptor, target.descriptor.parent
    workspace = Workspace() if workspace is None else workspace
    real = Path(workspace.real_folder(str(folder)))
    if repository and repository.settings.tool_dirs:
        toolbox = repository.toolbox_with(toolbox)
    is_top = repository is not None and real == repository.root
    loaded = load_submission(path, workspace, is_repository_top=is_top, workflow=workflow)
    submission = ReviewSubject(
        **asdict(loaded),
        target=target,
        folder_name=Path(os.path.abspath(folder)).name,  # noqa: PTH100 (a link's own name counts)
        copies=[path],
        repository=repository,
        toolbox=toolbox,
        notes=[Evidence(_HOW)],
        test_run=StageResult("not-run", [Evidence("no result was supplied; give one with --test-result")]),
    )
    if repository and not is_top:
        submission.home = real.relative_to(repository.root).as_posix()
        submission.codeowners = submission.read("codeowners", repository.root, lambda _: repository.codeowners)
    if not leads_out(path):
        _add_validation(submission, validate_submission(loaded, toolbox, with_fixes=True, rule_modules=rule_modules))
    submission.native = submission.workflow.format == "ga" if submission.workflow else is_native(path.name)
    add_waivers(submission, {})
    return submission


def add_records(submission: ReviewSubject, has_result: bool) -> None:
    """Add the results and the Foundry's other records that lie beside the workflow.

    The folder's own test result is left unread when the user ``has_result``.
    """
    if not any(os.path.lexists(f"{submission.folder}/{name}") for name in _RECORDS):
        return
    from gxsmith.review.sources.foundry_records import foundry_context
    from gxsmith.review.sources.results import add_test_result, add_validation_result, results_in

    if (path := submission.folder / names.PR_CONTEXT).exists():
        _add_request(submission, path)
    submission.foundry = foundry_context(submission)
    if not results_in(submission.folder):
        return
    is_alone = is_only_workflow(submission.target)
    if add_validation_result(submission, is_alone):
        submission.notes[0] = Evidence(_HOW_WITH_RESULT)
    if not has_result:
        add_test_result(submission, is_alone)


def _add_request(submission: ReviewSubject, path: Path) -> None:
    from gxsmith.foundry.files.pr_context import load_pr_context
    from gxsmith.review.sources.request import add_request

    if request := submission.read("request", path, load_pr_context):
        copies = add_request(submission, request, Location(str(path)))
        read_companions(submission, copies)
        add_waivers(submission, copies)


def _add_validation(submission: ReviewSubject, validation: Validation) -> None:
    submission.workflow = submission.written = validation.workflow
    submission.tests = submission.test_file = validation.tests
    submission.diagnostics = [found for found in validation.diagnostics if found.check != "file-unreadable"]
    at = Location(str(validation.path))
    if validation.workflow is None and not validation.not_checked:  # it is a summary or a plan
        submission.unreadable["workflow"] = GxsmithError("this is not a Galaxy workflow", at)
    errors = sum(found.severity == "error" for found in validation.diagnostics)
    counts = f"gxsmith validate found errors: {errors}, warnings: {len(validation.diagnostics) - errors}"
    risks = [Evidence(f"not checked: {risk.risk}") for risk in validation.not_checked]
    submission.validation = StageResult(validation.status, [Evidence(counts, at), *risks])
