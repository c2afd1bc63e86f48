"""Keep a review from promising a fix that ``fix`` would refuse.

Unless ``plain.py`` recognises every change, the review runs the loop of ``fix`` in memory, and withdraws each promise
that was not kept. If only the names of companion files or ``.dockstore.yml`` are in doubt, it tries only those.
"""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.remembering import remembered
from gxsmith.document.workspace import Workspace
from gxsmith.review.assess import Assessment
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.record import Review, ReviewFinding
from gxsmith.review.sources.plain import gather
from gxsmith.review.subject import ReviewSubject, Target
from gxsmith.validation.fix import FileChange, Fix, Phase, Safety

__all__ = ["review_with_sure_fixes"]

_INDEPENDENT_PHASES = (
    *(Phase.FILE_NAMES, Phase.TEST_FILE_NAME),
    *(Phase.DOCKSTORE_VALUES, Phase.DOCKSTORE, Phase.DOCKSTORE_AUTHORS),
)
"""No edit of a workflow, and no other change that ``plain.py`` knows, bears on whether these changes succeed."""

_Identity = tuple[str, str]


def review_with_sure_fixes(assessment: Assessment, selection: Selection) -> Review:
    """The review, in which a finding has a ``fix`` only if ``fix`` applies it when given the same workflows."""
    review, submission = assessment.review(), assessment.submission
    pairs = zip(assessment.findings, review.findings, strict=True)
    fixes = {number: finding.fix for number, (finding, record) in enumerate(pairs) if finding.fix and record.fix}
    if not fixes:
        return review
    from gxsmith.review.fixing.plain import are_plain

    if are_plain(fixes.values(), submission):
        return review
    independent = {number: fix for number, fix in fixes.items() if _has_phase(fix, _INDEPENDENT_PHASES)}
    others = [fix for number, fix in fixes.items() if number not in independent]
    only_independent = bool(independent) and are_plain(others, submission)
    doubtful = independent if only_independent else fixes
    safeties = {fix.safety for fix in doubtful.values()}
    left = {safety: _left_after_fixing(submission, selection, safety, only_independent) for safety in safeties}
    if "safe" in left:  # a safe fix is promised for both ways of running
        left["safe"] |= left.get("unsafe", set())
    findings = list(review.findings)
    for number, fix in doubtful.items():
        if not left[fix.safety].isdisjoint(_identities(findings[number])):
            findings[number] = replace(findings[number], fix=None)
    return replace(review, findings=findings)


def _left_after_fixing(
    submission: ReviewSubject, selection: Selection, safety: Safety, only_independent: bool
) -> set[_Identity]:
    """The identities of the findings that ``fix`` leaves, under the present names of the files."""
    from gxsmith.review.fixing.needed_checks import checks_for_trial

    workspace, is_renamed = submission.workspace.afresh(), False
    for targets in selection.folders_that_mend(submission.descriptor):
        trial = partial(_try_fixing, targets, selection, submission, safety, only_independent)
        question = (_try_fixing, targets[0].descriptor, safety, only_independent)
        changes, renamed = remembered(question, trial) if len(targets) > 1 else trial()  # it serves the whole folder
        workspace.extend(changes)
        is_renamed |= submission.descriptor in renamed or submission.tests_path in renamed
    fixed = gather(submission.target, submission.repository, workspace, submission.toolbox)
    after = Assessment(fixed, checks_for_trial(fixed))
    left: set[_Identity] = set()
    for finding, record in zip(after.findings, after.reported, strict=True):
        if not (is_renamed and finding.fix and _has_phase(finding.fix, [Phase.WORKFLOW_FILE_NAME])):
            left.update(_identities(record))
    return left


def _try_fixing(
    targets: list[Target], selection: Selection, submission: ReviewSubject, safety: Safety, only_independent: bool
) -> tuple[Workspace, Collection[Path]]:
    """What ``fix`` changes in a folder before it renames workflow files, and the files that it then renames."""
    from gxsmith.review.fixing.folder import FolderRepair

    workspace, unsafe = submission.workspace.afresh(), safety == "unsafe"
    repair = FolderRepair(targets, selection, workspace, unsafe=unsafe, toolbox=submission.toolbox, is_trial=True)
    if only_independent:
        repair.change_files(_INDEPENDENT_PHASES)
    else:
        repair.run()
    return repair.before_renaming.changes_only(), repair.log.new_paths


def _has_phase(fix: Fix, phases: Collection[Phase]) -> bool:
    return any(isinstance(change, FileChange) and change.phase in phases for change in fix.changes)


def _identities(finding: ReviewFinding) -> Iterator[_Identity]:
    """The message, and the part that it is about. The part stays when a fix relabels what the message names."""
    yield finding.check, finding.message
    if part := finding.subject:
        yield finding.check, repr((part.kind, part.path, part.label, part.port))
