"""The changes that fixes make to a changelog."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

from gxsmith.errors import quoted
from gxsmith.submission.changelog import Changelog, ChangelogEntry
from gxsmith.submission.changelog.headings import Heading
from gxsmith.validation.fix import FileChange, Phase, RepairLog

__all__ = ["AddFirstEntry", "RemoveEntry", "RewriteHeading"]


class _ChangelogChange(FileChange, frozen=True):
    phase: ClassVar[Phase] = Phase.CHANGELOG

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """A folder's workflows share one changelog, so the first change serves them all."""
        changes[0].write(log)

    def write(self, log: RepairLog) -> None:
        raise NotImplementedError


class AddFirstEntry(_ChangelogChange, frozen=True):
    """Write the entry of the first release. What a changelog already lists goes under its heading."""

    path: Path
    changelog: Changelog | None
    release: str

    def write(self, log: RepairLog) -> None:
        """Add the entry, with today's date."""
        from gxsmith.submission.changelog.editor import add_first_entry, release_heading

        heading = release_heading(self.release)
        log.put(self.path, add_first_entry(self.changelog, heading), f"added the entry {quoted(heading)}")


class RemoveEntry(_ChangelogChange, frozen=True):
    """Remove an empty "Unreleased" section."""

    changelog: Changelog
    entry: ChangelogEntry

    def write(self, log: RepairLog) -> None:
        """Remove the section."""
        from gxsmith.submission.changelog.editor import remove_entry

        text = remove_entry(self.changelog, self.entry)
        log.put(Path(self.changelog.name), text, f"removed the empty section {quoted(self.entry.heading)}")


class RewriteHeading(_ChangelogChange, frozen=True):
    """Write a heading as ``## [version] - YYYY-MM-DD``."""

    changelog: Changelog
    entry: ChangelogEntry
    version: str
    parts: Heading

    def write(self, log: RepairLog) -> None:
        """Replace the heading. Its other words move below it."""
        from gxsmith.submission.changelog.editor import release_heading, replace_heading

        heading = release_heading(self.version, self.parts.day)
        text = replace_heading(self.changelog, self.entry, heading, self.parts.remark)
        log.put(Path(self.changelog.name), text, f"the heading {quoted(self.entry.heading)} is now {quoted(heading)}")
