"""The lines of a text as people save it: with any of the three line ends, and perhaps a byte order mark.

``str.splitlines`` will not do, since it also splits at characters that no editor counts as the end of a line.
"""

import re
from collections.abc import Sequence

from gxsmith.patterns import lazy_regex

__all__ = ["BOM", "LINE_END", "appended", "lines_of", "newline_of", "plain", "replaced"]

BOM = "\ufeff"
LINE_END = lazy_regex(r"\r\n|\n|\r")
r"""``\r\n``, ``\n`` or ``\r``."""

_LINE = r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+"
r"""``text\n``, or a last line with no line end."""


def plain(text: str) -> str:
    """The text for reading only: no byte order mark, and a line feed for each line end."""
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def newline_of(text: str) -> str:
    """The line end for new lines, which is that of the first line."""
    match = LINE_END.search(text)
    return match[0] if match else "\n"


def lines_of(text: str) -> list[str]:
    """The lines, each with its line end."""
    return re.findall(_LINE, text.removeprefix(BOM))


def replaced(text: str, start: int, stop: int, new: Sequence[str]) -> str:
    """The text with other lines in the place of some. They count from 0, and ``stop`` is not included."""
    lines, newline = lines_of(text), newline_of(text)
    above = "".join(lines[:start])
    if above and not above.endswith(("\n", "\r")):
        above += newline
    mark = BOM if text.startswith(BOM) else ""
    return mark + above + "".join(line + newline for line in new) + "".join(lines[stop:])


def appended(text: str, new: Sequence[str]) -> str:
    """The text with more lines, after a blank one."""
    lines = lines_of(text)
    if lines and lines[-1].strip():
        new = ["", *new]
    return replaced(text, len(lines), len(lines), new)
