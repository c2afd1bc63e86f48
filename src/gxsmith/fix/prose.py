"""Change the lines of a Markdown file, and keep its line ends and byte order mark."""

import re
from collections.abc import Sequence

from gxsmith.document.files import BOM

__all__ = ["appended", "lines_of", "replaced"]

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+")


def lines_of(text: str) -> list[str]:
    """The lines, each with its line end."""
    return _LINE.findall(text.removeprefix(BOM))


def replaced(text: str, start: int, stop: int, new: Sequence[str]) -> str:
    """The text with other lines in the place of some. They count from 0, and ``stop`` is not included."""
    lines, newline = lines_of(text), "\r\n" if "\r\n" in text else "\n"
    above = "".join(lines[:start])
    above += newline * (above[-1:] not in ("", "\n", "\r"))
    return BOM * text.startswith(BOM) + above + "".join(line + newline for line in new) + "".join(lines[stop:])


def appended(text: str, new: Sequence[str]) -> str:
    """The text with more lines, after a blank one."""
    lines = lines_of(text)
    return replaced(text, len(lines), len(lines), [""] * bool(lines and lines[-1].strip()) + list(new))
