"""Find where the members of a JSON container stand, with the standard library's C scanner."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["JsonSpans", "Member"]

_ITEM = lazy_regex(r"[ \t\r\n,]*(?=[^ \t\r\n,\]])")
"""What stands before an array's next item: the ``, `` in ``[1, 2]``."""
_KEY = lazy_regex(r'[ \t\r\n,]*("[^"\\]*(?:\\.[^"\\]*)*")[ \t\r\n]*:[ \t\r\n]*')
"""What stands before an object's next value: ``, "name": ``."""
_DECODER: Any = json.JSONDecoder()


class Member(Struct, gc=False):
    """One entry of an object or array. In an array, the key is the index and takes no room.

    ``end`` is known once the scan has gone on past the entry.
    """

    key: Any
    start: int
    key_end: int
    value_start: int
    end: int = -1


class JsonSpans:
    """The spans of valid JSON text. A container is scanned once, and only as far as it is asked for."""

    def __init__(self, text: str, has_repeats: bool) -> None:
        self.text = text
        self.root = len(text) - len(text.lstrip()) if text[:1].isspace() else 0
        self._has_repeats = has_repeats
        self._scans: dict[int, tuple[Iterator[Member], list[Member], dict[Any, Member]]] = {}

    def members(self, start: int) -> list[Member]:
        """The members of the container that opens at an offset, repeated keys included."""
        self.member(start, object())
        return self._scans[start][1]

    def member(self, start: int, key: Any) -> Member | None:
        """The member that readers see under a key or index: of repeated keys, the last."""
        if start not in self._scans:
            self._scans[start] = _scan(self.text, start), [], {}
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
        return self.text[member.value_start : _DECODER.scan_once(self.text, member.value_start)[1]]


def _scan(text: str, start: int) -> Iterator[Member]:
    is_object, position, index = text[start] == "{", start + 1, 0
    following, skip = (_KEY if is_object else _ITEM).match, _DECODER.scan_once
    while text[start] in "{[" and (match := following(text, position)):
        at = match.end()
        if is_object:
            key = match[1]
            member = Member(json.loads(key) if "\\" in key else key[1:-1], *match.span(1), at)
        else:
            member = Member(index, at, at, at)
        yield member
        position = member.end = skip(text, at)[1]
        index += 1
