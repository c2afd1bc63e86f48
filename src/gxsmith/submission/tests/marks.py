"""The comments by which gxsmith knows the checks that it wrote into a test file."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from gxsmith.document import Document, Place, Route, parse
from gxsmith.document.json.text import JsonDocument
from gxsmith.document.values import same
from gxsmith.errors import GxsmithError
from gxsmith.patterns import lazy_regex

__all__ = ["MEASURED", "WEAK", "add_marks", "mark_at", "parse_if_holding", "remove_marks"]

WEAK = "gxsmith: weak"
"""The check says only that the output is there."""
MEASURED = "gxsmith: fixture-derived"
"""The check holds a value from a real run."""

_MARK = lazy_regex(rf"[ \t]# ({WEAK}|{MEASURED})\b")  # "has_size: # gxsmith: weak"


def mark_at(place: Place) -> str | None:
    """The mark on a value's line."""
    marks = _marks_by_line(place.document)
    return marks.get(place.location.line or 1) if marks else None


def remove_marks(document: Document, places: Iterable[Place]) -> Document:
    """The document without the marks on the lines of these values."""
    marked = {place.location.line or 1 for place in places if mark_at(place)}
    if not marked:
        return document
    lines = document.lines()
    for number in marked:
        lines[number - 1] = _MARK.sub("", lines[number - 1])
    return parse(document.newline[-1].join(lines), document.name)


def add_marks(document: Document, marks: list[tuple[Route, str]]) -> Document:
    """The document with a mark on the line of each route. It stays as it is if it can hold no comments there."""
    if isinstance(document, JsonDocument):
        return document
    lines = document.lines()
    for route, mark in marks:
        index = (document.locate(route).line or 1) - 1
        content = lines[index].removesuffix("\r")
        if not _MARK.search(content):
            lines[index] = f"{content} # {mark}{lines[index].removeprefix(content)}"
    return parse_if_holding(document.newline[-1].join(lines), document.name, document.data) or document


def parse_if_holding(text: str, name: str, data: Any) -> Document | None:
    """The document of a text that was changed line by line, or None unless it holds the intended values."""
    try:
        document = parse(text, name)
    except GxsmithError:
        return None
    return document if same(document.data, data) else None


@lru_cache(maxsize=1)
def _marks_by_line(document: Document) -> dict[int, str]:
    if "# gxsmith:" not in document.body:
        return {}
    return {number: found[1] for number, line in enumerate(document.lines(), 1) if (found := _MARK.search(line))}
