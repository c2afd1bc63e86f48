"""Read files as they were at a commit. The working tree is never touched, and a ref is never taken as an option."""

import os
import re
from pathlib import Path

from msgspec import Struct

from gxsmith.document.files import decode
from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.patterns import lazy_regex

__all__ = [
    "INDEX_STAGES",
    "FileHistory",
    "FileVersion",
    "changed_files",
    "commit_of",
    "history_of",
    "ignored_among",
    "is_shallow",
    "left_out_among",
    "list_at",
    "locate_in_repository",
    "nul_separated",
    "read_at",
    "read_through_renames",
    "repository_root",
    "run_git",
    "tracked_among",
]

_LOG_ENTRY = lazy_regex(r"^([0-9a-f]+) (.*)\n+:\d+ \d+ [0-9a-f]+ ([0-9a-f]+) ", re.MULTILINE)
"""A commit's id and description, and then the file's modes and blobs: ``:100644 100644 5be4 0c1d M``."""
_PATHS_PER_COMMAND = 100
"""Windows allows only short command lines."""

INDEX_STAGES = (":0", ":1", ":2", ":3")
"""Refs for a file in git's index: as it is staged or, in a conflict, the base, our side and their side."""


class FileVersion(Struct, frozen=True):
    """A file's text at a commit. ``description`` is the commit's date and subject."""

    commit: str
    description: str
    text: str


class FileHistory(Struct, frozen=True):
    """A file's versions, newest first. It is not whole in a shallow clone."""

    versions: list[FileVersion]
    is_whole: bool


def repository_root(path: Path) -> Path | None:
    """The top of the checkout that a path is in. Git is not run."""
    start = Path(os.path.realpath(path))
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def commit_of(ref: str, path: Path) -> str:
    """The id of the commit that a ref means, in the repository that holds ``path``."""
    root, _ = locate_in_repository(path)
    found = _resolved(ref, root)
    if not found:
        hint = "give a branch, tag or commit that this checkout has; a shallow clone may need `git fetch`"
        raise GxsmithError(f"git knows no commit {quoted(ref)}", Location(str(root)), hint)
    return found.decode().strip()


@once_per_job
def _resolved(ref: str, root: Path) -> bytes | None:
    return run_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def read_at(ref: str, path: Path) -> str | None:
    """The exact text that a file of the working tree had at a ref, or None when it was not there."""
    root, relative = locate_in_repository(path)
    version = ref if ref in INDEX_STAGES else commit_of(ref, path)
    data = run_git(root, "cat-file", "blob", f"{version}:{relative}")
    return None if data is None else decode(data, f"{ref}:{path}")


def read_through_renames(ref: str, path: Path) -> str | None:
    """As ``read_at``, also for a file that had another name at the ref."""
    text = read_at(ref, path)
    if text is not None:
        return text
    root, relative = locate_in_repository(path)
    old_name = changed_files(ref, path).get(relative)
    return read_at(ref, root / old_name) if old_name else None


def history_of(path: Path, most: int) -> FileHistory:
    """Up to ``most`` committed versions of a file, through renames. There are none outside a repository."""
    if repository_root(path) is None:
        return FileHistory([], is_whole=False)
    root, relative = locate_in_repository(path)
    options = (
        "--follow",
        "--raw",
        "--no-abbrev",
        "--diff-merges=first-parent",
        "--no-show-signature",
        "--format=%h %cs %s",
    )
    log = run_git(root, "--literal-pathspecs", "log", *options, f"--max-count={most + 1}", "--", relative) or b""
    entries = _LOG_ENTRY.findall(log.decode(errors="replace"))
    versions = []
    for commit, description, blob in entries[:most]:
        if data := run_git(root, "cat-file", "blob", blob):
            versions.append(FileVersion(commit, description, data.decode(errors="replace")))
    return FileHistory(versions, is_whole=len(entries) <= most and not is_shallow(root))


def is_shallow(root: Path) -> bool:
    """Whether a clone lacks the older part of its history."""
    return run_git(root, "rev-parse", "--is-shallow-repository") == b"true\n"


def list_at(ref: str, folder: Path) -> list[str]:
    """The files under a folder at a ref, as paths from that folder. Empty when it was not there."""
    root, relative = locate_in_repository(folder)
    tree = f"{commit_of(ref, folder)}:{'' if relative == '.' else relative}"
    return nul_separated(run_git(root, "ls-tree", "-r", "-z", "--name-only", tree))


def changed_files(ref: str, path: Path) -> dict[str, str | None]:
    """Each tracked file that differs from the ref, with the path that it had there, or None when it is new.

    Paths start at the top of the repository. Git's own detection of renames is used.
    """
    root, _ = locate_in_repository(path)
    options = ("-z", "--name-status", "--find-renames", "--no-ext-diff", "--no-textconv")
    fields = iter(nul_separated(run_git(root, "diff-index", *options, commit_of(ref, path), "--")))
    changed = {}
    for status in fields:
        old = next(fields)
        changed[next(fields) if status[0] in "RC" else old] = None if status == "A" else old
    return changed


def tracked_among(root: Path, paths: list[str]) -> list[str]:
    """Those of some paths from the top that are in the index."""
    return _files_among(root, paths, "--cached")


def ignored_among(root: Path, paths: list[str]) -> list[str]:
    """Those of some paths from the top that are on the disk, and that ``git add`` passes over."""
    return _files_among(root, paths, "--others", "--ignored", "--exclude-standard")


def left_out_among(root: Path, paths: list[str]) -> list[str]:
    """The files at or under some paths from the top that a sparse checkout does not have on the disk."""
    if (root / ".git").is_dir() and not (root / ".git/info/sparse-checkout").exists():
        return []
    skipped = [entry.removeprefix("S ") for entry in _files_among(root, paths, "-t") if entry.startswith("S ")]
    return [path for path in skipped if not os.path.lexists(root / path)]


def _files_among(root: Path, paths: list[str], *options: str) -> list[str]:
    found = []
    for start in range(0, len(paths), _PATHS_PER_COMMAND):
        some = paths[start : start + _PATHS_PER_COMMAND]
        found += nul_separated(run_git(root, "--literal-pathspecs", "ls-files", "-z", *options, "--", *some))
    return found


@once_per_job
def locate_in_repository(path: Path) -> tuple[Path, str]:
    """The top of the checkout that holds a path, and the path from there."""
    root = repository_root(path)
    if root is None:
        raise GxsmithError("this is not inside a git repository", Location(str(path)), "a ref needs a checkout")
    return root, Path(os.path.realpath(path)).relative_to(root).as_posix()


def nul_separated(output: bytes | None) -> list[str]:
    """The entries that a git command prints with ``-z``."""
    return [os.fsdecode(name) for name in (output or b"").split(b"\0") if name]


def run_git(root: Path, *arguments: str) -> bytes | None:
    """What a git command prints, or None if it fails."""
    import subprocess

    if any("\0" in argument for argument in arguments):
        return None
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(root), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError as error:
        raise GxsmithError(f"cannot run git: {error.strerror}", hint="install git, or put it on PATH") from None
    if b"dubious ownership" in done.stderr or b"not a git repository" in done.stderr:
        raise GxsmithError(f"git says: {done.stderr.decode(errors='replace').strip()}", Location(str(root)))
    return None if done.returncode else done.stdout
