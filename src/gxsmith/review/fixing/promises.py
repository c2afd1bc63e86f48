"""Keep a review from promising a fix that ``fix`` would refuse.

A check withholds its fix where it sees an obstacle. What else can refuse one (the edit engine, the YAML writer, a file
that other workflows share) does so only in a submission with something unusual about it. There the review runs the
very loop of ``fix`` in memory, and withdraws each promise that it did not keep.
"""

import os
import re

from msgspec.structs import replace

from gxsmith.document import Document
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError
from gxsmith.review.assess import Assessment
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.record import Review, ReviewFinding
from gxsmith.review.sources.plain import gather
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Phase, RepairLog, WorkflowChange

__all__ = ["review_with_sure_fixes"]

_YAML_ANCHOR = r"[:,\[-]\s+&\w"  # "job: &common", whose aliases would change with it
_HARMLESS_ERRORS = ("connection-missing", "output-stale", "report-stale")
"""Errors of published workflows that stand in the way of no edit of a name."""


def review_with_sure_fixes(assessment: Assessment, selection: Selection) -> Review:
    """The review, in which a finding has a ``fix`` only if ``fix`` applies it when given the same workflows."""
    review = assessment.review()
    kinds = {finding.fix for finding in review.findings if finding.fix}
    if not kinds or not _needs_trial(assessment):
        return review
    left = {kind: _left_after_fixing(assessment.submission, selection, unsafe=kind == "unsafe") for kind in kinds}
    findings = [
        replace(finding, fix=None) if finding.fix and _identity(finding) in left[finding.fix] else finding
        for finding in review.findings
    ]
    return replace(review, findings=findings)


def _needs_trial(assessment: Assessment) -> bool:
    submission = assessment.submission
    changes = [change for finding in assessment.findings if finding.fix for change in finding.fix.changes]
    if any(change.may_be_refused for change in changes) or _has_unusual_companions(submission):
        return True
    if _fails([change for change in changes if isinstance(change, FileChange) and change.can_fail], submission):
        return True
    return any(isinstance(change, WorkflowChange) for change in changes) and _has_unusual_workflow(submission)


def _fails(changes: list[FileChange], submission: ReviewSubject) -> bool:
    for kind in {type(change) for change in changes}:
        log = RepairLog(submission.workspace.copy(), [submission.descriptor], unsafe=True)
        try:
            kind.apply([change for change in changes if type(change) is kind], log)
        except GxsmithError:
            return True
    return False


def _has_unusual_companions(submission: ReviewSubject) -> bool:
    """Whether a file may be shared, through a link or as a job file, or has parts that aliases share."""
    if any(os.path.islink(submission.folder / name) for name in submission.files if "/" not in name):  # noqa: PTH114
        return True
    if submission.tests and any(case.job_file for case in submission.tests.cases):
        return True
    return any(_has_anchors(view.document) for view in (submission.tests, submission.dockstore) if view)


def _has_unusual_workflow(submission: ReviewSubject) -> bool:
    """Whether the workflow has errors, subworkflows that are kept elsewhere, or parts that aliases share."""
    workflow = submission.workflow
    if workflow is None or any(step.reference for step in workflow.all_steps()):
        return True
    errors = (finding for finding in submission.diagnostics if finding.severity == "error")
    if any(one.check not in _HARMLESS_ERRORS and one.location.file == workflow.document.name for one in errors):
        return True
    return workflow.format != "ga" and _has_anchors(workflow.document)


def _has_anchors(document: Document) -> bool:
    return "&" in document.text and re.search(_YAML_ANCHOR, document.text) is not None


def _left_after_fixing(submission: ReviewSubject, selection: Selection, *, unsafe: bool) -> set[tuple[str, str]]:
    from gxsmith.review.fixing.folder import FolderRepair

    workspace = Workspace()
    is_renamed = False
    for targets in selection.folders_that_mend(submission.descriptor):
        repair = FolderRepair(targets, selection, unsafe=unsafe, toolbox=submission.toolbox)
        repair.run()
        workspace.extend(repair.before_renaming)
        is_renamed |= any(path in repair.log.new_paths for path in (submission.descriptor, submission.tests_path))
    after = Assessment(gather(submission.target, submission.repository, workspace, submission.toolbox))
    pairs = zip(after.findings, after.reported, strict=True)
    return {_identity(record) for finding, record in pairs if not (is_renamed and _renames_workflow(finding))}


def _renames_workflow(finding: Finding) -> bool:
    changes = finding.fix.changes if finding.fix else ()
    return any(isinstance(change, FileChange) and change.phase is Phase.WORKFLOW_FILE_NAME for change in changes)


def _identity(finding: ReviewFinding) -> tuple[str, str]:
    """What stays the same while other fixes move a finding's line, or relabel the subworkflow step around it."""
    if finding.subject and finding.fix:
        part = finding.subject
        return finding.check, repr((part.kind, part.path, part.label))
    return finding.check, finding.message
