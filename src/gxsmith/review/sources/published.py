"""What of a submission has been published, so that ``fix`` may not rewrite it. Git is asked only when it matters."""

from contextlib import suppress
from pathlib import Path

from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.changelog import ChangelogEntry, parse_changelog
from gxsmith.submission.discovery import workflows_in

__all__ = ["is_published_entry", "was_published"]

_BRANCHES = [f"refs/remotes/{remote}/{name}" for remote in ("upstream", "origin") for name in ("main", "master")]


def was_published(submission: ReviewSubject) -> bool:
    """Whether the base, a second release in the changelog, or the main branch of a git remote shows that."""
    if submission.base and not submission.base.is_new:
        return not submission.base.is_added
    if _joins_published_folder(submission.descriptor):
        return False
    entries = submission.changelog.entries if submission.changelog else []
    return sum(not entry.is_unreleased for entry in entries) > 1 or _is_on_main_branch(submission.folder)


def is_published_entry(submission: ReviewSubject, entry: ChangelogEntry) -> bool:
    """Whether the base or such a branch has the changelog's newest entry already."""
    if submission.base or submission.changelog is None:
        return submission.keeps_entry
    return entry.version in _published_versions(Path(submission.changelog.name))


def _joins_published_folder(workflow: Path) -> bool:
    """Whether a file that git does not have yet lies beside published workflows."""
    if len(workflows_in(workflow.parent)) < 2 or workflow.is_symlink():
        return False
    from gxsmith.remote.git import locate_in_repository, repository_root, tracked_among

    if repository_root(workflow) is None:
        return False
    root, path = locate_in_repository(workflow)
    return not tracked_among(root, [path]) and _is_on_main_branch(workflow.parent)


@once_per_job
def _is_on_main_branch(folder: Path) -> bool:
    from gxsmith.remote.git import list_at, repository_root

    for branch in _BRANCHES if repository_root(folder) else ():
        with suppress(GxsmithError):  # the checkout has no such branch
            if list_at(branch, folder):
                return True
    return False


@once_per_job
def _published_versions(changelog: Path) -> set[str | None]:
    from gxsmith.remote.git import read_at

    versions: set[str | None] = set()
    for branch in _BRANCHES:
        with suppress(GxsmithError):  # there is no such branch, or no checkout
            entries = parse_changelog(read_at(branch, changelog) or "", str(changelog)).entries
            versions.update(entry.version for entry in entries)
    return versions
