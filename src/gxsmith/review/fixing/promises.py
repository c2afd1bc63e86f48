"""Keep a review from promising a fix that ``fix`` would refuse.

Unless ``plain.py`` recognises every change, the review runs the very loop of ``fix`` in memory, and withdraws each
promise that was not kept.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from gxsmith.document.workspace import Workspace
from gxsmith.review.assess import Assessment
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.record import Review, ReviewFinding
from gxsmith.review.sources.plain import gather
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Phase

__all__ = ["review_with_sure_fixes"]


def review_with_sure_fixes(assessment: Assessment, selection: Selection) -> Review:
    """The review, in which a finding has a ``fix`` only if ``fix`` applies it when given the same workflows."""
    review = assessment.review()
    kinds = {finding.fix for finding in review.findings if finding.fix}
    if not kinds:
        return review
    from gxsmith.review.fixing.plain import are_plain

    submission = assessment.submission
    changes = [change for finding in assessment.findings if finding.fix for change in finding.fix.changes]
    if are_plain(changes, submission):
        return review
    left = {kind: _left_after_fixing(submission, selection, unsafe=kind == "unsafe") for kind in kinds}
    if "unsafe" in kinds and "safe" in kinds:  # a safe fix is promised for both ways of running
        left["safe"] |= left["unsafe"]
    findings = [
        replace(finding, fix=None) if finding.fix and left[finding.fix] & set(_identities(finding)) else finding
        for finding in review.findings
    ]
    return replace(review, findings=findings)


def _left_after_fixing(submission: ReviewSubject, selection: Selection, *, unsafe: bool) -> set[tuple[str, str]]:
    """The identities of the findings that ``fix`` leaves, under the present names of the files."""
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
    left = (record for finding, record in pairs if not (is_renamed and _renames_workflow(finding)))
    return {identity for record in left for identity in _identities(record)}


def _renames_workflow(finding: Finding) -> bool:
    changes = finding.fix.changes if finding.fix else ()
    return any(isinstance(change, FileChange) and change.phase is Phase.WORKFLOW_FILE_NAME for change in changes)


def _identities(finding: ReviewFinding) -> Iterator[tuple[str, str]]:
    """The message, and the part that it is about. The part stays when a fix relabels what the message names."""
    yield finding.check, finding.message
    if part := finding.subject:
        yield finding.check, repr((part.kind, part.path, part.label, part.port))
