"""A read-only view of a submission's ``CHANGELOG.md``: its entries, newest first, with their lines."""

import re
from pathlib import Path

from msgspec import Struct

from gxsmith.document.files import read_text
from gxsmith.document.limits import check_prose
from gxsmith.document.lines import lines_of, plain, replaced
from gxsmith.document.outline import UNDERLINE, Section, sections
from gxsmith.document.paths import confined
from gxsmith.errors import Location

__all__ = ["CHANGELOG", "Changelog", "Entry", "load_changelog", "parse_changelog"]

CHANGELOG = "CHANGELOG.md"

_DATE = r"(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)"  # 2026-03-01, 1.3.2026
_VERSION = re.compile(
    rf"\[\s*(?P<bracketed>v?\d(?:\s*+[^\]\s])*+|unreleased)\s*\]"
    rf"|(?:(?:version|release)\s+)?(?!{_DATE})(?P<bare>v?\d+(?:\.\d[\w+]*)+|v\d+\b|unreleased\b)|(?={_DATE})",
    re.IGNORECASE,
)
_STANDARD = re.compile(r"## \[[^\]\s]+\] - \d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])")


class Entry(Struct, frozen=True):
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
    entries: list[Entry]

    @property
    def latest(self) -> Entry | None:
        """The first entry that is a release."""
        return next((entry for entry in self.entries if not entry.is_unreleased), None)

    def with_heading(self, entry: Entry, new: list[str]) -> str:
        """The text with other lines in the place of an entry's heading, and of its underline if it has one."""
        below = "".join(lines_of(self.text)[entry.line : entry.line + 1])
        is_underlined = not entry.heading.lstrip().startswith("#") and bool(UNDERLINE.fullmatch(below))
        runs_on = len(new) > 1 and below.strip() and not is_underlined
        return replaced(self.text, entry.line - 1, entry.line + is_underlined, [*new, ""] if runs_on else new)

    def locate(self, entry: Entry | None) -> Location:
        """The line of an entry's heading, or the file's first."""
        return Location(self.name, entry.line if entry else 1)


def load_changelog(path: Path) -> Changelog:
    """Read a changelog file."""
    return parse_changelog(read_text(confined(path)), str(path))


def parse_changelog(text: str, name: str) -> Changelog:
    """An entry starts at any heading that opens with a version or a date."""
    check_prose(text, name)
    lines = plain(text).split("\n")
    starts = [(part, match) for part in sections(lines) if (match := _VERSION.match(part.title))]
    pending = next((part for part, match in starts if "unreleased" in match[0].casefold()), None)
    if pending:  # a dated subheading of "Unreleased" is no release
        deepest = max(pending.level, 2)
        starts = [one for one in starts if not (pending.line < one[0].line <= pending.end and one[0].level > deepest)]
    ends = [part.line - 1 for part, _ in starts[1:]] + [len(lines) - (not lines[-1])]
    return Changelog(name, text, [_entry(lines, *start, end) for start, end in zip(starts, ends, strict=False)])


def _entry(lines: list[str], part: Section, match: re.Match[str], end: int) -> Entry:
    date = re.search(_DATE, part.title[match.end() :])
    body = "\n".join(lines[part.line : end]).strip()
    version = match["bracketed"] or match["bare"]
    return Entry(lines[part.line - 1], part.line, version, date[0] if date else None, body, end)
