"""What the main branch of a checkout has released."""

from contextlib import suppress
from pathlib import Path

from gxsmith.document.files import read_text
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError
from gxsmith.remote.checkout import branch_point
from gxsmith.remote.git import commit_of, locate_in_repository, read_through_renames, repository_root
from gxsmith.submission.changelog import changelog_in, parse_changelog
from gxsmith.workflow import Workflow

__all__ = ["last_released", "on_main_branch"]

_MAIN_BRANCHES = ("upstream/HEAD", "upstream/main", "origin/HEAD", "origin/main", "origin/master", "main", "master")
"""Where releases are published, the likeliest first."""


def on_main_branch(path: Path) -> tuple[str, str] | None:
    """The main branch's name, and a file's text there, which may be empty. None when there is no such branch."""
    if repository_root(path.parent) is None:
        return None
    for branch in _MAIN_BRANCHES:
        with suppress(GxsmithError):
            return branch, read_through_renames(branch, path) or ""
    return None


def last_released(path: Path, present: Workflow) -> Workflow:
    """The version that a new entry starts from.

    That is the one with which the work left the main branch, unless a release or "Unreleased" notes have come since.
    """
    if not (release := present.metadata.get("release")) or (found := on_main_branch(path)) is None:
        return present
    branch, text = found
    if not text or text == present.document.text or _has_unreleased_notes(path.parent):
        return present
    from gxsmith.diff.versions import read_version

    try:
        start = branch_point(locate_in_repository(path)[0], commit_of(branch, path))
        published = read_version(start, read_through_renames(start, path) or "", path, path.name)
    except GxsmithError:
        return present
    return published if published.metadata.get("release") == release else present


def _has_unreleased_notes(folder: Path) -> bool:
    path = changelog_in(folder)
    entries = parse_changelog(read_text(confined(path)), str(path)).entries if path else []
    return any(entry.is_unreleased and entry.body.strip() for entry in entries)
