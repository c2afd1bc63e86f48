"""The paths in a submission: how they are spelt, and that neither they nor links lead out of it."""

import os
from pathlib import Path

from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError, Location

__all__ = [
    "confined",
    "home_of",
    "inside",
    "is_repository",
    "is_same_file",
    "leads_out",
    "path_from",
    "real_place",
    "shortened",
]


def inside(root: Path, written: str, base: Path | None = None) -> Path | None:
    """The file that a path written in a submission names, or None when it leads out of ``root``.

    The path starts at ``base``, by default ``root``. Links are followed, and a backslash is a separator.
    """
    path = (base or root) / written.replace("\\", "/")
    try:
        real, top = _real_parts(path), _real_parts(root)
    except ValueError:  # no file can have this name
        return None
    if real[: len(top)] != top:
        return None
    parts = real[len(top) :]
    # Git's own folder may hold a token. git-annex keeps the content of files there.
    return None if ".git" in parts and parts[parts.index(".git") + 1 :][:1] != ("annex",) else path


def _real_parts(path: Path) -> tuple[str, ...]:
    return tuple(os.path.normcase(os.path.realpath(path)).rstrip(os.sep).split(os.sep))  # noqa: PTH206 (it is quicker)


def is_repository(folder: Path) -> bool:
    """Whether a folder is the top of a git checkout, or of a copy of a repository that has its CODEOWNERS."""
    return os.path.lexists(folder / ".git") or os.path.lexists(folder / ".github/CODEOWNERS")


@once_per_job
def home_of(folder: Path) -> Path:
    """The folder that links must stay inside: the top of the repository or, without one, the folder itself."""
    real = Path(os.path.realpath(folder))
    return next(filter(is_repository, (real, *real.parents)), real)


def leads_out(path: Path) -> bool:
    """Whether a file is a link to a place outside its folder's home."""
    return os.path.islink(path) and not inside(home_of(path.parent), os.path.realpath(path))  # noqa: PTH114 (any name)


def confined(path: Path) -> Path:
    """Return a path, or raise if it is a link that leads out of the submission."""
    if leads_out(path):
        hint = "put the file itself in the link's place"
        raise GxsmithError("the file is a link that leads out of the submission", Location(str(path)), hint)
    return path


def is_same_file(one: Path | str, other: Path | str) -> bool:
    """Whether two paths lead to one place, where there need be no file yet."""
    return os.path.realpath(one) == os.path.realpath(other)


def real_place(path: Path) -> Path:
    """Where a file lies, with the links among its folders followed. A file that is itself a link keeps its place."""
    return Path(os.path.realpath(path.parent), path.name)


def path_from(folder: Path, path: Path | str) -> str:
    """The way from a folder to a path, as a file would spell it on any system."""
    return os.path.relpath(path, folder).replace(os.sep, "/")


def shortened(path: Path, folder: Path) -> Path:
    """A path from a folder if it is under that folder, and otherwise as it is."""
    return path.relative_to(folder) if path.is_relative_to(folder) else path
