"""Find where the members of a JSON container stand, with the standard library's C scanner."""

import json
import re
from typing import Any

from msgspec import Struct

__all__ = ["JsonSpans", "Member"]

_SPACE = re.compile(r"[ \t\r\n,:]*")
_DECODER = json.JSONDecoder()


class Member(Struct):
    """One entry of an object or array. In an array, the key is the index and takes no room."""

    key: Any
    start: int
    key_end: int
    value_start: int
    end: int


class JsonSpans:
    """The spans of valid JSON text. A container is scanned once, and only when it is asked for."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.root = self._skip(0)
        self._scanned: dict[int, tuple[list[Member], dict[Any, Member]]] = {}

    def members(self, start: int) -> list[Member]:
        """The members of the container that opens at an offset, repeated keys included."""
        return self._scan(start)[0]

    def member(self, start: int, key: Any) -> Member | None:
        """The member that readers see under a key or index."""
        return self._scan(start)[1].get(key) if self.text[start] in "{[" else None

    def _scan(self, start: int) -> tuple[list[Member], dict[Any, Member]]:
        if start not in self._scanned:
            text, decode = self.text, _DECODER.raw_decode
            members: list[Member] = []
            is_object = text[start] == "{"
            position = self._skip(start + 1)
            while text[position] not in "]}":
                key, key_end = decode(text, position) if is_object else (len(members), position)
                value_start = self._skip(key_end)
                end = decode(text, value_start)[1]
                members.append(Member(key, position, key_end, value_start, end))
                position = self._skip(end)
            self._scanned[start] = members, {member.key: member for member in members}
        return self._scanned[start]

    def _skip(self, position: int) -> int:
        match = _SPACE.match(self.text, position)
        return match.end() if match else position
