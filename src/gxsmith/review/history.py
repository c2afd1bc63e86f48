"""Read a submission as it was at a git ref."""

from contextlib import suppress
from pathlib import Path

from gxsmith.document import Document, parse
from gxsmith.errors import GxsmithError, Location
from gxsmith.remote import git
from gxsmith.review.submission import Base
from gxsmith.workflow import read_workflow
from gxsmith.workflow.changelog import CHANGELOG, parse_changelog

__all__ = ["base_from_git"]


def base_from_git(ref: str, descriptor: Path) -> Base:
    """The earlier version of a workflow file, which may have had another name or folder."""
    commit = git.commit_of(ref, descriptor)
    files = frozenset(git.list_at(commit, descriptor.parent))
    earlier = descriptor if descriptor.name in files else _earlier_name(commit, descriptor, files)
    log = git.read_at(commit, (earlier or descriptor).parent / CHANGELOG)
    changelog = None if log is None else parse_changelog(log, f"{ref}:{CHANGELOG}")
    if earlier is None:
        return Base(ref, changelog is None or changelog.latest is None, files, changelog=changelog, is_added=True)

    def load(path: Path) -> Document:
        if (text := git.read_at(commit, path)) is None:
            raise GxsmithError(f"it is not in {ref}", Location(str(path)))
        return parse(text, str(path))

    old = None
    with suppress(GxsmithError):  # what could not be read then is no fault of this change
        old = read_workflow(load(earlier), earlier.parent, load)
    return Base(ref, False, files, old, changelog)


def _earlier_name(commit: str, descriptor: Path, files: frozenset[str]) -> Path | None:
    """The folder's one workflow that is gone now, or else the file that git takes this one to be a rename of."""
    gone = [name for name in files if name.endswith((".ga", ".gxwf.yml")) and not (descriptor.parent / name).exists()]
    if len(gone) == 1:
        return descriptor.parent / gone[0]
    root = git.repository_root(descriptor)
    old = root and git.changed_files(commit, descriptor).get(descriptor.resolve().relative_to(root).as_posix())
    return root / old if root and old else None
