"""Make git use gxsmith to compare and to merge workflows."""

from pathlib import Path

from gxsmith.document.files import read_text
from gxsmith.document.writing import write_files
from gxsmith.errors import GxsmithError, Location
from gxsmith.remote.git import locate_in_repository, run_git

__all__ = ["install_drivers"]

_SETTINGS = {
    "diff.galaxy.command": "gxsmith gitdiff --",
    "merge.galaxy.name": "Galaxy workflows, by meaning",
    "merge.galaxy.driver": "gxsmith merge --name %P -- %O %A %B",
}
_PATTERNS = ("*.ga", "*.gxwf.yml", "*.gxwf.yaml")


def install_drivers(folder: Path) -> Path:
    """Set both drivers in this clone's own settings, and return the attributes file. No tracked file changes."""
    root, _ = locate_in_repository(folder)
    for key, value in _SETTINGS.items():
        if run_git(root, "config", "--local", key, value) is None:
            raise GxsmithError(f"git could not set {key}", Location(str(root)), "check that .git/config is writable")
    attributes = root / (run_git(root, "rev-parse", "--git-path", "info/attributes") or b"").decode().strip()
    lines = read_text(attributes).splitlines() if attributes.exists() else []
    lines += [line for pattern in _PATTERNS if (line := f"{pattern} diff=galaxy merge=galaxy") not in lines]
    write_files({attributes: "\n".join(lines) + "\n"})
    return attributes
