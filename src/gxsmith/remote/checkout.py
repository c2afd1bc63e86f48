"""A local checkout, seen as a change to one of its commits."""

import os
from collections.abc import Iterable
from pathlib import Path

from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.remote.git import is_shallow, left_out_among, locate_in_repository, nul_separated, run_git
from gxsmith.remote.snapshot import Blob, Snapshot

__all__ = ["GitSnapshot", "branch_point", "left_out_error", "require_checked_out", "touched_since"]

_MOST_LINKS = 8
"""How many links in a row are followed."""


class GitSnapshot(Snapshot):
    """The files of a commit in the checkout at ``root``."""

    def __init__(self, root: Path, commit: str) -> None:
        self._root = root
        super().__init__(commit, map(_blob, _entries(root, "ls-tree", "-r", "-l", "-z", "--full-tree", commit)))

    def read(self, path: str) -> bytes | None:
        """A file's bytes, through links that stay in the repository."""
        for _ in range(_MOST_LINKS):
            if (blob := self.files.get(path)) is None:
                return None
            if not blob.is_link:
                return self.stored(blob)
            path = self.link_target(blob) or ""
        return None

    def stored(self, blob: Blob) -> bytes:
        """The bytes that git keeps for an entry."""
        data = run_git(self._root, "cat-file", "blob", blob.sha or "")
        if data is None:
            raise GxsmithError(f"git cannot read {quoted(blob.path)} at {self.commit}", Location(str(self._root)))
        return data


@once_per_job
def branch_point(root: Path, commit: str) -> str:
    """The commit at which the checked-out work left the branch of ``commit``, or else ``commit`` itself.

    What the branch has gained since then is no part of the change. A merge that is under way counts as made.
    """
    found = run_git(root, "merge-base", commit, "HEAD", "MERGE_HEAD") or run_git(root, "merge-base", commit, "HEAD")
    if found:
        return found.decode().strip()
    if is_shallow(root) and not _is_parent_of_head(root, commit):
        hint = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
        raise GxsmithError("this shallow clone does not show where the change left its base", Location(str(root)), hint)
    return commit


def _is_parent_of_head(root: Path, commit: str) -> bool:
    """This is read from the commit's own header, which also names the parents that a shallow clone cuts off."""
    header, _, _ = (run_git(root, "cat-file", "commit", "HEAD") or b"").partition(b"\n\n")
    return f"\nparent {commit}\n".encode() in header


def require_checked_out(folder: Path, names: Iterable[str] | None = None) -> None:
    """Raise if a sparse checkout leaves out a file directly in a folder, or one of these. It would look absent."""
    try:
        root, relative = locate_in_repository(folder)
        left_out = left_out_among(root, [Path(relative, name).as_posix() for name in names or [""]])
    except GxsmithError:  # there is no checkout that git can read, as when a container has only its files
        return
    for path in left_out:
        if names is not None or Path(path).parent == Path(relative):
            raise left_out_error(root / path)


def left_out_error(file: Path) -> GxsmithError:
    """The error of a job that needs a file which a sparse checkout leaves out."""
    hint = "check it out with `git sparse-checkout add`"
    return GxsmithError("this sparse checkout leaves out a file that is needed", Location(os.path.relpath(file)), hint)


def touched_since(root: Path, commit: str) -> list[str]:
    """The files whose content differs from a commit, with those that were removed and those not yet added to git."""
    options = ("--numstat", "-z", "--no-renames", "--no-ext-diff", "--no-textconv")
    tracked = [entry.split("\t", 2)[2] for entry in _entries(root, "diff-index", *options, commit, "--")]
    return tracked + _entries(root, "ls-files", "--others", "--exclude-standard", "-z")


def _entries(root: Path, *arguments: str) -> list[str]:
    output = run_git(root, *arguments)
    if output is None:
        raise GxsmithError(f"git {arguments[0]} failed", Location(str(root)), "run `git status` there to see why")
    return nul_separated(output)


def _blob(entry: str) -> Blob:
    """Read a line such as ``100644 blob 5be4 120<tab>README.md``. A submodule has ``-`` for its size."""
    facts, _, path = entry.partition("\t")
    mode, kind, sha, size = facts.split()
    return Blob(path, kind, sha, int(size) if size.isdecimal() else 0, mode)
