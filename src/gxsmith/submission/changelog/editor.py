"""Write entries and headings in a changelog. Each function returns the whole new text, with every other byte kept."""

import os
import re
import time

from gxsmith.document.lines import BOM, appended, lines_of, replaced
from gxsmith.document.outline import UNDERLINE
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.patterns import lazy_regex
from gxsmith.submission.changelog.parser import STARTS_CHANGES, Changelog, ChangelogEntry

__all__ = [
    "TITLE",
    "add_entry",
    "add_first_entry",
    "add_to_entry",
    "release_heading",
    "remove_entry",
    "replace_heading",
    "today",
]

TITLE = "# Changelog"

_LINK_DEFINITION = lazy_regex(r"\[[^\]]+\]: ")  # [0.1]: https://example.org/v0.1
_UNRELEASED = lazy_regex(r"^\W*unreleased[\]\s:-]*(?:\(\S*\))?", re.IGNORECASE)  # "## [Unreleased](link)"
_DATE_PLACEHOLDER = lazy_regex(r"[\W\dymdx]*|tb[ad]", re.IGNORECASE)  # "yyyy-mm-dd", "TBD", or nothing


def today() -> str:
    """The date for a new entry. ``SOURCE_DATE_EPOCH`` sets it, for output that can be reproduced."""
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
    return time.strftime("%Y-%m-%d", time.gmtime(int(fixed)) if fixed.isdecimal() else time.localtime())


def release_heading(version: str, day: str | None = None) -> str:
    """The heading that IWC expects, as in ``## [0.2] - 2026-03-01``. The day is today unless one is given."""
    return f"## [{version}] - {day or today()}"


def add_first_entry(changelog: Changelog | None, heading: str) -> str:
    """Add the first release. Changes that the file already lists go under its heading."""
    entry = [heading, "", "First release."]
    if changelog is None or not changelog.text.strip():
        return appended(TITLE + "\n", entry)
    if changelog.entries:
        first = changelog.entries[0]
        return _replace_heading(changelog.text, first, [heading] if first.body else entry)
    for index, line in enumerate(lines_of(changelog.text)):
        if STARTS_CHANGES.match(line):
            return replaced(changelog.text, index, index, [heading, ""])
    return appended(changelog.text, entry)


def add_entry(changelog: Changelog, version: str, section: str, changes: list[str]) -> str:
    """Add a release of today that lists changes, given as Markdown, under a section such as "Changed".

    An "Unreleased" entry on top becomes the release. Otherwise the release goes above the latest one.
    """
    heading, subheading = release_heading(version), f"### {section}"
    items = [f"- {change}" for change in changes]
    first = changelog.entries[0] if changelog.entries else None
    if first and first.is_unreleased:
        text = _insert_items(changelog.text, first, subheading, items)
        text = _replace_heading(text, first, _heading_lines(heading, _remark_of_unreleased(first)))
    else:
        index = first.line - 1 if first else len(lines_of(changelog.text))
        text = _insert_block(changelog.text, index, [heading, "", subheading, "", *items])
    if text.startswith(BOM + heading):  # the byte order mark would hide the heading from IWC's lint
        text = replaced(text, 0, 0, [TITLE, ""])
    _check_lint_finds(version, text, changelog.name)
    return text


def add_to_entry(changelog: Changelog, entry: ChangelogEntry, section: str, changes: list[str]) -> str:
    """List more changes, given as Markdown, under a section of an entry."""
    return _insert_items(changelog.text, entry, f"### {section}", [f"- {change}" for change in changes])


def replace_heading(changelog: Changelog, entry: ChangelogEntry, heading: str, remark: str = "") -> str:
    """Give an entry another heading. A remark becomes a paragraph below it."""
    return _replace_heading(changelog.text, entry, _heading_lines(heading, remark))


def remove_entry(changelog: Changelog, entry: ChangelogEntry) -> str:
    """Remove an entry's heading and body."""
    return replaced(changelog.text, entry.line - 1, entry.end, [])


def _heading_lines(heading: str, remark: str) -> list[str]:
    return [heading, "", remark] if remark else [heading]


def _remark_of_unreleased(entry: ChangelogEntry) -> str:
    """What a heading says after "Unreleased", unless that only holds the place of the date."""
    remark = _UNRELEASED.sub("", entry.heading).rstrip(" #")
    return "" if _DATE_PLACEHOLDER.fullmatch(remark) else remark


def _replace_heading(text: str, entry: ChangelogEntry, new: list[str]) -> str:
    """Put lines in the place of an entry's heading, and of its underline if it has one."""
    next_line = "".join(lines_of(text)[entry.line : entry.line + 1])
    if not entry.heading.lstrip().startswith("#") and UNDERLINE.fullmatch(next_line):
        return replaced(text, entry.line - 1, entry.line + 1, new)
    if len(new) > 1 and next_line.strip():  # keep the new paragraph apart from the body
        new = [*new, ""]
    return replaced(text, entry.line - 1, entry.line, new)


def _insert_items(text: str, entry: ChangelogEntry, subheading: str, items: list[str]) -> str:
    """Put items first under the entry's subheading of that name, or else under a new one at the entry's end."""
    lines = [line.strip() for line in lines_of(text)[: entry.end]]
    filled = [at for at in range(entry.line, len(lines)) if lines[at] and not _LINK_DEFINITION.match(lines[at])]
    start = next((at for at in filled if lines[at].casefold() == subheading.casefold()), None)
    if start is None:
        end = filled[-1] + 1 if filled else entry.line
        return _insert_block(text, end, [subheading, "", *items])
    following = next((at for at in filled if at > start), None)
    if following is not None and lines[following].startswith("- "):
        return replaced(text, following, following, items)
    return _insert_block(text, start + 1, items)


def _insert_block(text: str, index: int, block: list[str]) -> str:
    """Insert lines before the one at an index, set off by blank lines."""
    lines = lines_of(text)
    gap_above = [""] if index and lines[index - 1].strip() else []
    gap_below = [""] if index < len(lines) and lines[index].strip() else []
    return replaced(text, index, index, [*gap_above, *block, *gap_below])


def _check_lint_finds(version: str, text: str, name: str) -> None:
    """IWC's lint takes the release from the first line that starts with ``## [``, even in a comment or in code."""
    number, line = next((number, line) for number, line in enumerate(lines_of(text), 1) if line.startswith("## ["))
    if not line.startswith(f"## [{version}]"):
        message = f"IWC's lint would take {quoted(line.strip())} for the release, and not {version}"
        raise GxsmithError(message, Location(name, number), 'remove that line, or call it "## [Unreleased]"')
