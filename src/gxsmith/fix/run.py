"""The whole job: mend each folder with the fixes that its findings carry, and write all or nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gxsmith.arguments import Paths, as_paths, several
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location
from gxsmith.fix.record import Fixes, FolderFix
from gxsmith.parallel import parallel_map
from gxsmith.phrases import listed
from gxsmith.remote.checkout import require_checked_out
from gxsmith.review.fixing.folder import FolderRepair
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.policy import POLICY
from gxsmith.review.record import ReviewFinding
from gxsmith.review.reviewer import targets_since
from gxsmith.review.sources.published import was_published
from gxsmith.review.subject import ReviewSubject, Target
from gxsmith.validation.fix import RepairLog

if TYPE_CHECKING:
    from gxsmith.edit.changeset.model import ChangeSet
    from gxsmith.review.local_change import LocalChange
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["fix_submissions", "propose_changesets"]


def fix_submissions(
    paths: Paths,
    toolbox: "Toolbox | None" = None,
    *,
    base: str | None = None,
    unsafe: bool = False,
    dry_run: bool = False,
    profile: str | None = None,
    owners: str | Sequence[str] = (),
) -> Fixes:
    """Mend each workflow file, and each workflow under a folder, together with the files beside it.

    By default only the form of companion files changes. ``unsafe`` also changes labels, makes ignored assertions run,
    writes a first release and README tables, and renames the files of a workflow that was never published. With
    ``dry_run``, nothing is written. A ``toolbox`` gives the review its tool definitions. ``owners`` are GitHub
    handles, for each folder that lacks a line in the repository's CODEOWNERS file.

    With ``base``, a git ref, only the findings that count in a review against that ref are mended.
    """
    if owners := several(owners):
        from gxsmith.fix.owners import check_handles, with_owners  # only this option pays for the import

        check_handles(owners)
    with _select(paths, profile, base) as (selection, change):
        fix = partial(_fix_folder, selection=selection, change=change, toolbox=toolbox, unsafe=unsafe)
        if toolbox and not toolbox.offline:  # its connections cannot be shared with other processes
            results = list(map(fix, selection.folders))
        else:
            results = parallel_map(fix, selection.folders, jobs_per_process=3, size=_size)
    patch = Workspace()
    for result in results:
        patch.extend(result.patch)
    if owners:
        results = [with_owners(one, owners, selection.repositories.around(one.folder), patch) for one in results]
    if not dry_run:
        patch.write()
    return Fixes(results, patch, is_written=not dry_run)


def _fix_folder(
    targets: list[Target], selection: Selection, change: "LocalChange | None", toolbox: "Toolbox | None", unsafe: bool
) -> FolderFix:
    repair = FolderRepair(targets, selection, Workspace(), unsafe=unsafe, toolbox=toolbox, change=change)
    before, submissions = repair.required, [one.submission for one in repair.assessments]
    repair.run()
    log = repair.log
    if log.workspace:
        require_checked_out(repair.folder)
    if change is None:  # otherwise a release that is due is among the findings
        _warn_of_new_labels(submissions, log)
    _warn_of_old_labels_in_entry(submissions, log)
    left = [_as_left_by_fix(finding, unsafe) for finding in repair.required]
    return FolderFix(repair.folder, log.workspace.changes_only(), log.repairs, log.warnings, before, left)


def _warn_of_new_labels(submissions: list[ReviewSubject], log: RepairLog) -> None:
    """Those who call a published workflow go by its labels."""
    for submission in submissions:
        path = submission.descriptor
        if any(kind != "name" for kind, _ in log.new_labels.get(path, ())) and was_published(submission):
            log.warn(f"{path}: a new label breaks scripts that name the old one, so it needs a new release")


def _warn_of_old_labels_in_entry(submissions: list[ReviewSubject], log: RepairLog) -> None:
    """An entry that is not yet published should name what the release has."""
    for submission in submissions:
        changelog, olds = submission.changelog, [old for _, old in log.new_labels.get(submission.descriptor, ())]
        entry = changelog.latest if changelog and olds else None
        if changelog and entry and (named := [old for old in olds if old in entry.body]):
            is_published = submission.keeps_entry if submission.base else was_published(submission)
            if not is_published:
                log.warn(f"{changelog.locate(entry)}: this entry still names {listed(named)}")


def _as_left_by_fix(finding: ReviewFinding, unsafe: bool) -> ReviewFinding:
    """A fix that this run allowed has failed, so the finding is for a person. Only one that it did not try stays."""
    is_untried = finding.fix == "unsafe" and not unsafe
    return finding if is_untried else replace(finding, fix=None)


def _size(targets: list[Target]) -> int:
    return sum(target.size for target in targets)


def propose_changesets(
    paths: Paths, toolbox: "Toolbox | None" = None, *, base: str | None = None, profile: str | None = None
) -> "dict[Path, ChangeSet]":
    """The edits that ``unsafe`` would make in each workflow, and suggested inputs for its fixed references."""
    from gxsmith.review.fixing.edits import proposed_changeset

    changesets = {}
    with _select(paths, profile, base) as (selection, change):
        for targets in selection.folders:
            repair = FolderRepair(targets, selection, Workspace(), unsafe=True, toolbox=toolbox, change=change)
            for one in repair.assessments:
                changesets[one.submission.descriptor] = proposed_changeset(one, selection.imports, repair.log)
    return changesets


@contextmanager
def _select(paths: Paths, profile: str | None, base: str | None) -> "Iterator[tuple[Selection, LocalChange | None]]":
    given = POLICY.profile_named(profile) if profile else None
    with targets_since(base, as_paths(paths), given) as (found, repositories, change):
        yield Selection(list(map(_no_run_folder, found)), repositories), change


def _no_run_folder(target: Target | Path) -> Target:
    if isinstance(target, Path):
        hint = "name the workflow file, or the folder of the submission itself"
        raise GxsmithError("this is a Foundry run folder, which holds only copies", Location(str(target)), hint)
    return target
