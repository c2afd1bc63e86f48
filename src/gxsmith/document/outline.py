"""The headings of a Markdown text. markdown-it-py would add a fifth to the time of a review, just to import."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["HTML_COMMENT", "UNDERLINE", "Section", "sections"]

_HASHES = lazy_regex(r" {0,3}(#{1,6})\s*(.*)")
"""``## Inputs``."""
UNDERLINE = lazy_regex(r" {0,3}(={2,}|-{2,})\s*")
"""``=====`` or ``-----`` below a heading."""
_FENCE = lazy_regex(r"\s*(```|~~~)")
"""The ``~~~`` or three backticks that open a block of code."""
HTML_COMMENT = lazy_regex(r"<!--.*?(?:-->|\Z)", re.DOTALL)
"""``<!-- a note -->``. One that is never closed runs to the end."""
_DEEPEST_LEVEL = 6


class Section(Struct, frozen=True):
    """A heading, and the last line before the next heading of its rank or higher. Lines count from 1."""

    title: str
    level: int
    line: int
    end: int


def sections(lines: Sequence[str]) -> list[Section]:
    """Every heading outside fenced code and comments, in order."""
    found = []
    ends = [len(lines)] * (_DEEPEST_LEVEL + 1)
    for title, level, line in reversed(list(_headings(lines))):
        found.append(Section(title, level, line, ends[level]))
        ends[level:] = [line - 1] * (_DEEPEST_LEVEL + 1 - level)
    return found[::-1]


def _headings(lines: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    closer = ""
    paragraph = ""
    for number, line in enumerate(lines, 1):
        previous, paragraph = paragraph, ""
        if closer:
            closer = "" if closer in line else closer
        elif fence := _FENCE.match(line):
            closer = "" if fence[1] in line[fence.end() :].lstrip("`~") else fence[1]
        elif line.startswith("<!--") and "-->" not in line:
            closer = "-->"
        elif heading := _HASHES.match(line):
            yield heading[2].rstrip("# \t"), len(heading[1]), number
        elif previous and UNDERLINE.fullmatch(line):
            yield previous, 1 if "=" in line else 2, number - 1
        elif not line.lstrip().startswith(("- ", "* ", "|", ">")):
            paragraph = line.strip()
