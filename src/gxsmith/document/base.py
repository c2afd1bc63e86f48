"""What JSON and YAML documents have in common: values, lines, and edits that move no other byte."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from gxsmith.document.lines import BOM, newline_of
from gxsmith.document.values import same
from gxsmith.errors import GxsmithError, Location

if TYPE_CHECKING:
    from gxsmith.document.alignment import Lineage

__all__ = ["Document", "Place", "RepeatedKey", "Route", "WorkingCopy", "dotted", "stray_text_hint"]

_OPENING_LENGTH = 200
_BLOCK = 4096
"""Line numbers are kept for every so many characters, so that finding one never counts from the start."""

Route = tuple[Any, ...]
"""The keys and indices that lead from a document's root to one value."""

_STRAY_TEXT_HINTS = {
    ("<<<<<<<", "=======", ">>>>>>>"): "finish the merge that left this conflict marker",
    ("```",): "remove the Markdown code fence around the content",
    ("//", "/*"): "remove the comment: JSON has none, and YAML's begin with #",
    ("\xa0",): "replace the no-break spaces with plain spaces",
    ("<!DOCTYPE", "<!doctype", "<html"): "this is a web page; download the raw file",
}


def stray_text_hint(text: str) -> str | None:
    """A hint for text that starts with something foreign to JSON and YAML, such as a merge conflict marker."""
    opening = text[:_OPENING_LENGTH].lstrip(" \t\r\n")
    return next((hint for marks, hint in _STRAY_TEXT_HINTS.items() if opening.startswith(marks)), None)


def dotted(route: Route) -> str:
    """A route as in ``tests[0].data.status``."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in route).removeprefix(".")


class RepeatedKey(Struct, frozen=True):
    """An entry that readers drop, because the same key comes again in its mapping."""

    route: Route
    at: Location
    overridden_at: Location


class Document(ABC):
    """One file's text and the plain values that it holds. Never change ``data``: use ``edit``."""

    data: Any

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.body = text.removeprefix(BOM)
        """The text that offsets count in."""

    @cached_property
    def newline(self) -> str:
        """The file's line end."""
        return newline_of(self.body)

    def lines(self) -> list[str]:
        """The text, split where locations count a line. Joined with the last character of ``newline``, it is whole."""
        return self.text.split(self.newline[-1])

    def locate(self, route: Route) -> Location:
        """The line of a value's key or list item. A route that leads nowhere gives its nearest parent."""
        return self.location_of(self._offset(route))

    def location_of(self, offset: int) -> Location:
        """The line that holds an offset of ``body``."""
        block = min(offset, len(self.body)) // _BLOCK
        return Location(self.name, self._first_lines[block] + self.body.count(self.newline[-1], block * _BLOCK, offset))

    def get(self, route: Route, default: Any = None) -> Any:
        """The value at a route."""
        value = self.data
        try:
            for part in route:
                if isinstance(value, str):
                    return default
                value = value[part]
        except (KeyError, IndexError, TypeError):
            return default
        return value

    def edit(self) -> "WorkingCopy":
        """A copy of the values to change freely."""
        return WorkingCopy(self)

    def revised(self, data: Any, lineage: "Lineage | None" = None) -> "Document":
        """The document that holds ``data``, made by replacing the smallest spans, and checked by parsing it again."""
        from gxsmith.document.alignment import Lineage  # only an edit pays for this import

        if same(self.data, data):
            return self
        for body in self._candidates(data, lineage or Lineage()):
            if document := self.with_body(body, data):
                return document
        hint = "make this change by hand; nothing was written"
        raise GxsmithError("the change cannot be written in this file's layout", Location(self.name), hint)

    def with_body(self, body: str, data: Any) -> "Document | None":
        """The document with another body, if that can be read and holds ``data``."""
        try:
            document = type(self)(self.text[: len(self.text) - len(self.body)] + body, self.name)
            return document if same(document.data, data) else None
        except GxsmithError:
            return None

    def with_comments_of(self, old: "Document", data: Any, scopes: Mapping[int, Route]) -> "Document":
        """This revision of ``old``, with the comments of the entries that have moved.

        ``scopes`` has the old route for the ``id`` of each mapping of ``data`` in which entries may have moved.
        """
        return self

    @abstractmethod
    def written(self, route: Route) -> str | None:
        """A scalar as it is spelt, without quotes: ``0.10`` where the value is the number 0.1."""

    def null_word(self, route: Route) -> str | None:
        """``NULL`` or ``Null``, where a value is spelt so. YAML reads both as no value."""
        return None

    def written_key(self, route: Route) -> str:
        """The last key of a route as it is spelt: ``no`` where YAML reads the key as false."""
        return str(route[-1])

    @abstractmethod
    def repeated_keys(self) -> list[RepeatedKey]:
        """Every entry that a later one with the same key hides."""

    @abstractmethod
    def _offset(self, route: Route) -> int: ...

    @abstractmethod
    def _candidates(self, data: Any, lineage: "Lineage") -> Iterator[str]:
        """Patched bodies, the most readable first."""

    @cached_property
    def _first_lines(self) -> list[int]:
        """The line on which each block of the text begins."""
        count, end = self.body.count, self.newline[-1]
        return list(accumulate((count(end, at, at + _BLOCK) for at in range(0, len(self.body), _BLOCK)), initial=1))


class Place(Struct, frozen=True):
    """A route into a document. Its line is worked out only when someone asks."""

    document: Document
    route: Route = ()

    def __truediv__(self, part: Any) -> "Place":
        return Place(self.document, (*self.route, part))

    def join(self, *parts: Any) -> "Place":
        """The place of a value inside this one."""
        return Place(self.document, self.route + parts)

    @property
    def value(self) -> Any:
        """What the document has here, or None."""
        return self.document.get(self.route)

    @property
    def is_list_item(self) -> bool:
        """Whether the value stands in a list, and not under a key."""
        return bool(self.route) and isinstance(self.document.get(self.route[:-1]), list)

    @property
    def location(self) -> Location:
        """The file and line."""
        return self.document.locate(self.route)


class WorkingCopy:
    """A document's values, to change like any dicts and lists. ``text`` turns the changes into patches."""

    def __init__(self, document: Document) -> None:
        from gxsmith.document.alignment import Lineage

        self.document = document
        self._lineage = Lineage()
        self._rearranged: dict[int, Route] = {}
        self.data = self._lineage.copy(document.data)

    def at(self, route: Route) -> Any:
        """The value at a route, which must be there."""
        value = self.data
        for part in route:
            value = value[part]
        return value

    def rename(self, mapping: dict[Any, Any], old: Any, new: Any) -> None:
        """Change a key, and keep its place and the bytes of its value."""
        self.rekey(mapping, {old: new})

    def rekey(self, mapping: dict[Any, Any], names: Mapping[Any, Any]) -> None:
        """Rename several keys at once, so that two of them can swap."""
        self._lineage.rekey(mapping, names)

    def expect_moves(self, mapping: dict[Any, Any], old: Place) -> None:
        """Say that entries may have moved or been renamed within a mapping, so that their comments follow them."""
        if old.document is self.document:
            self._rearranged[id(mapping)] = old.route

    def result(self) -> Document:
        """The whole file, with only the changed spans replaced."""
        revised = self.document.revised(self.data, self._lineage)
        return revised.with_comments_of(self.document, self.data, self._rearranged) if self._rearranged else revised

    def text(self) -> str:
        """The text of the result."""
        return self.result().text
