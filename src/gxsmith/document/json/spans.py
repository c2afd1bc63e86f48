"""Find where the members of a JSON container stand, without building their values."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct

from gxsmith.patterns import lazy_regex

__all__ = ["JsonSpans", "Member"]

_ITEM = lazy_regex(r"[ \t\r\n,]*(?=[^ \t\r\n,\]])")
"""What stands before an array's next item: the ``, `` in ``[1, 2]``."""
_KEY = lazy_regex(r'[ \t\r\n,]*("[^"\\]*(?:\\.[^"\\]*)*")[ \t\r\n]*:[ \t\r\n]*')
"""What stands before an object's next value: ``, "name": ``."""
_DECODER: Any = json.JSONDecoder()
_OBJECT = msgspec.json.Decoder(dict[str, Raw])
_ARRAY = msgspec.json.Decoder(list[Raw])


class Member(Struct, gc=False):
    """One entry of an object or array. In an array, the key is the index and takes no room."""

    key: Any
    start: int
    key_end: int
    value_start: int
    end: int


class JsonSpans:
    """The spans of valid JSON text. A container is scanned once, and only as far as it is asked for.

    The text ``is_ordinary`` if msgspec reads all of it, which then tells how long each value is.
    """

    def __init__(self, text: str, has_repeats: bool, is_ordinary: bool) -> None:
        self.text = text
        self.root = len(text) - len(text.lstrip()) if text[:1].isspace() else 0
        self._has_repeats = has_repeats
        self._is_ordinary = is_ordinary
        self._is_ascii = text.isascii()
        self._containers: dict[int, str | Raw] = {self.root: text}
        """The text of each value that was passed, by its offset. A ``Raw`` is a view, so nothing is copied."""
        self._scans: dict[int, tuple[Iterator[Member], list[Member], dict[Any, Member]]] = {}

    def members(self, start: int) -> list[Member]:
        """The members of the container that opens at an offset, repeated keys included."""
        self.member(start, object())
        return self._scans[start][1]

    def member(self, start: int, key: Any) -> Member | None:
        """The member that readers see under a key or index: of repeated keys, the last."""
        if start not in self._scans:
            self._scans[start] = self._scan(start), [], {}
        rest, members, by_key = self._scans[start]
        if key in by_key and not self._has_repeats:
            return by_key[key]
        for member in rest:
            members.append(member)
            by_key[member.key] = member
            if member.key == key and not self._has_repeats:
                break
        return by_key.get(key)

    def written(self, member: Member) -> str:
        """The text of a member's value."""
        return self.text[member.value_start : member.end]

    def _scan(self, start: int) -> Iterator[Member]:
        text = self.text
        if text[start] not in "{[":
            return
        is_object, position, index = text[start] == "{", start + 1, 0
        following = (_KEY if is_object else _ITEM).match
        values = self._raw_values(start) if self._is_ordinary else None
        while match := following(text, position):
            at = match.end()
            if values:
                self._containers[at] = value = values[index]
                position = at + len(value if self._is_ascii else str(value, "utf-8"))
            else:
                position = _DECODER.scan_once(text, at)[1]
            if is_object:
                key = match[1]
                yield Member(json.loads(key) if "\\" in key else key[1:-1], *match.span(1), at, position)
            else:
                yield Member(index, at, at, at, position)
            index += 1

    def _raw_values(self, start: int) -> list[Raw]:
        container = self._containers[start]
        return list(_OBJECT.decode(container).values()) if self.text[start] == "{" else _ARRAY.decode(container)
