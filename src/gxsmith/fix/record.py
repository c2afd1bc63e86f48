"""What a run of ``fix`` did, and what it left."""

from pathlib import Path

from msgspec import Struct

from gxsmith.document.workspace import Workspace
from gxsmith.review import ReviewFinding
from gxsmith.validation.fix import Repair

__all__ = ["Fixes", "FolderFix"]


class FolderFix(Struct, frozen=True):
    """One submission. ``before`` and ``remaining`` are the review's required findings, for all of its workflows."""

    folder: Path
    patch: Workspace
    repairs: list[Repair]
    warnings: list[str]
    """What to look at now, and why a repair was not made."""
    before: list[ReviewFinding]
    remaining: list[ReviewFinding]
    """Here ``fix`` is ``unsafe`` where that option would help, and None where a person is needed."""


class Fixes(Struct, frozen=True):
    """The whole run. ``patch`` holds the changes of every folder."""

    folders: list[FolderFix]
    patch: Workspace
    is_written: bool

    @property
    def remaining(self) -> list[ReviewFinding]:
        """The required findings that are left."""
        return [finding for folder in self.folders for finding in folder.remaining]
