"""Read a submission as it was before a change: at a git ref, or wherever else its files can be had."""

from collections.abc import Callable
from pathlib import Path

from gxsmith.document.workspace import Workspace
from gxsmith.remote import git
from gxsmith.review.subject import Base
from gxsmith.submission.loader import load_submission

__all__ = ["base_from_git", "read_base"]


def base_from_git(ref: str, descriptor: Path) -> Base:
    """The earlier version of a workflow file, which may have had another name or folder."""
    commit = git.commit_of(ref, descriptor)

    def moved_from() -> Path | None:
        root = git.repository_root(descriptor)
        old = root and git.changed_files(commit, descriptor).get(descriptor.resolve().relative_to(root).as_posix())
        return root / old if root and old else None

    files = frozenset(git.list_at(commit, descriptor.parent))
    return read_base(ref, descriptor, files, lambda path: git.read_at(commit, path), moved_from)


def read_base(
    name: str,
    descriptor: Path,
    files: frozenset[str],
    read: Callable[[Path], str | None],
    moved_from: Callable[[], Path | None],
) -> Base:
    """``files`` are those that the folder held, and ``read`` gives a file's text as it was.

    A workflow that was not there is taken to be the folder's one workflow that is gone, or else ``moved_from()``.
    """
    folder, earlier = descriptor.parent, descriptor if descriptor.name in files else None
    if earlier is None:
        gone = [file for file in files if file.endswith((".ga", ".gxwf.yml")) and not (folder / file).exists()]
        earlier = folder / gone[0] if len(gone) == 1 else moved_from()
    # What could not be read then is no fault of this change, so the loader's errors are passed over.
    parts = ("workflow", "changelog") if earlier else ("changelog",)
    old = load_submission(earlier or descriptor, Workspace(stored=read), parts=parts)
    if earlier is None:
        is_new = old.changelog is None or old.changelog.latest is None
        return Base(name, is_new, files, changelog=old.changelog, is_added=True)
    return Base(name, False, files, old.workflow, old.changelog)
