"""A read-only view of a submission's ``CHANGELOG.md``: its entries, newest first, with their lines."""

import re
from pathlib import Path

from msgspec import Struct

from gxsmith.document.limits import check_prose
from gxsmith.document.lines import plain
from gxsmith.document.outline import Section, sections
from gxsmith.errors import Location
from gxsmith.patterns import lazy_regex

__all__ = ["CHANGELOG", "STARTS_CHANGES", "Changelog", "ChangelogEntry", "changelog_in", "parse_changelog"]

CHANGELOG = "CHANGELOG.md"
STARTS_CHANGES = lazy_regex(r"#{3,}|[-*] ")  # "### Added", or "- Trim the reads"

_DATE = r"(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)"  # 2026-03-01, 1.3.2026
_VERSION = lazy_regex(
    rf"""
    \[ \s* (?P<bracketed> v?\d (?:\s*+[^\]\s])*+ | unreleased ) \s* \]  # [0.2], [v1 beta], [Unreleased]
    | (?:(?:version|release)\s+)? (?!{_DATE})
      (?P<bare> v?\d+(?:\.\d[\w+]*)+ | v\d+\b | unreleased\b )  # Version 0.2, v3, Unreleased
    | (?={_DATE})  # a date and no version
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STANDARD = lazy_regex(r"## \[[^\]\s]+\] - \d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])")  # ## [0.2] - 2026-03-01

_MARKUP = lazy_regex(r"(?:[\s*_+>|#`(-]|<\w+>|\d+\.\s)*+")  # "- **", "<h2>" or "1. " at the start of a line

_RELEASE_LEVEL = 2
"""A release usually has a heading of this level: ``## [0.2]``."""

_Start = tuple[Section, re.Match[str]]
"""A heading that starts an entry, and the match of its version."""


class ChangelogEntry(Struct, frozen=True):
    """One release. Lines count from 1."""

    heading: str
    """The heading's whole line, as it is written."""
    line: int
    version: str | None
    """As it is spelt, without brackets. None when the heading has only a date."""
    date: str | None
    """As it is spelt, in whatever order."""
    body: str
    """All that stands between the heading and the next entry, subheadings included."""
    end: int
    """The last line of the body."""

    @property
    def is_unreleased(self) -> bool:
        """Whether this is an ``[Unreleased]`` section."""
        return (self.version or "").casefold() == "unreleased"

    @property
    def is_standard(self) -> bool:
        """Whether the heading has the form ``## [version] - YYYY-MM-DD``."""
        return not self.is_unreleased and bool(_STANDARD.fullmatch(self.heading.strip()))


class Changelog(Struct, frozen=True):
    """A changelog. ``text`` is the file exactly as it is stored."""

    name: str
    text: str
    entries: list[ChangelogEntry]

    @property
    def latest(self) -> ChangelogEntry | None:
        """The first entry that is a release."""
        return next((entry for entry in self.entries if not entry.is_unreleased), None)

    @property
    def lists_changes(self) -> bool:
        """Whether its first entry has a text or, with no entry, whether it has a list of changes."""
        if self.entries:
            return bool(self.entries[0].body)
        return any(map(STARTS_CHANGES.match, plain(self.text).split("\n")))

    @property
    def unmarked_release(self) -> int | None:
        """The first line that is no entry's heading and may start a release: it opens with a version, or has a date."""
        headings = {entry.line for entry in self.entries}
        for number, line in enumerate(plain(self.text).split("\n"), 1):
            match = _VERSION.match(_MARKUP.sub("", line, count=1))
            has_version = match and "unreleased" not in match[0].casefold()
            is_subheading = headings and line.startswith("###")
            if number not in headings and not is_subheading and (has_version or re.search(_DATE, line)):
                return number
        return None

    def entry_below(self, entry: ChangelogEntry) -> ChangelogEntry | None:
        """The next entry down the file, which is usually the release before."""
        return next((other for other in self.entries if other.line > entry.line), None)

    def locate(self, entry: ChangelogEntry | None) -> Location:
        """The line of an entry's heading, or the file's first."""
        return Location(self.name, entry.line if entry else 1)


def changelog_in(folder: Path) -> Path | None:
    """A folder's changelog, whatever the case of its name."""
    return next((file for file in sorted(folder.iterdir()) if file.name.upper() == CHANGELOG.upper()), None)


def parse_changelog(text: str, name: str) -> Changelog:
    """Find a changelog's entries. One starts at any heading that opens with a version or a date."""
    check_prose(text, name)
    lines = plain(text).split("\n")
    starts = [(section, match) for section in sections(lines) if (match := _VERSION.match(section.title))]
    starts = _without_parts_of_unreleased(starts)
    last_line = len(lines) if lines[-1] else len(lines) - 1
    ends = [section.line - 1 for section, _ in starts[1:]] + [last_line]
    return Changelog(name, text, [_entry(lines, *start, end) for start, end in zip(starts, ends, strict=False)])


def _without_parts_of_unreleased(starts: list[_Start]) -> list[_Start]:
    """Drop the dated subheadings of "Unreleased", which are no releases."""
    unreleased = next((section for section, match in starts if "unreleased" in match[0].casefold()), None)
    if unreleased is None:
        return starts
    release_level = max(unreleased.level, _RELEASE_LEVEL)
    return [
        (section, match)
        for section, match in starts
        if section.level <= release_level or not unreleased.line < section.line <= unreleased.end
    ]


def _entry(lines: list[str], part: Section, match: re.Match[str], end: int) -> ChangelogEntry:
    date = re.search(_DATE, part.title[match.end() :])
    body = "\n".join(lines[part.line : end]).strip()
    version = match["bracketed"] or match["bare"]
    return ChangelogEntry(lines[part.line - 1], part.line, version, date[0] if date else None, body, end)
