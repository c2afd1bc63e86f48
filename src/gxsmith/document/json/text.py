"""A JSON document."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

from gxsmith.document.base import Document, RepeatedKey, Route, stray_text_hint
from gxsmith.document.json.spans import JsonSpans, Member
from gxsmith.document.limits import check_values
from gxsmith.document.values import TOO_DEEP, too_deep
from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex

if TYPE_CHECKING:
    from gxsmith.document.alignment import Lineage

__all__ = ["EmbeddedJson", "JsonDocument", "loads"]

_SURROGATE = lazy_regex(r"\\u[dD][89a-fA-F]")
r"""The start of half a surrogate pair, such as ``\ud83d``."""
_ESCAPES = lazy_regex(r"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.", re.IGNORECASE)
r"""Any escape. The group holds a half such as ``\ud83d`` that lacks its other half."""
_ESCAPED_COLON = lazy_regex(r"\\u003[aA]")
_TRAILING_COMMA = lazy_regex(r",\s*[\]}]$")
"""The end of ``[1, 2, ]``."""
_LOOK_BACK = 200
"""How many characters before a syntax error are searched for its cause."""
_LONGEST_STRAY_MARK = 10


def loads(text: str) -> Any:
    """Like ``json.loads``, and quicker for standard JSON."""
    try:
        return msgspec.json.decode(text)
    except ValueError:
        return json.loads(text)


class JsonDocument(Document):
    """JSON, read in one pass. Spans are found later, and only along the routes that are asked for."""

    prefers_ascii = False
    """How new text is spelt when the file has no example of a character outside ASCII."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text, name)
        check_values(text, name)
        self._has_repeats = False
        self._is_ordinary = self._read_ordinary()
        if not self._is_ordinary:
            self._read_as_galaxy()

    def _read_ordinary(self) -> bool:
        """Read standard JSON with no repeated key, which nearly every file is. False for any other text."""
        try:
            self.data = msgspec.json.decode(self.body)
        except (ValueError, RecursionError):
            return False
        if too_deep(self.data) or _ESCAPED_COLON.search(self.body):
            return False
        # An entry that a repeated key has hidden is missing from the values, and so is its colon.
        return msgspec.json.encode(self.data).count(b":") == self.body.count(":")

    def _read_as_galaxy(self) -> None:
        """Python's own reader is slower, but it takes ``NaN``, shows repeated keys, and gives the place of a fault."""
        name = self.name
        try:
            self.data = json.loads(self.body, object_pairs_hook=self._mapping)
        except json.JSONDecodeError as error:
            raise GxsmithError(f"this is not valid JSON: {error.msg}", *self._fault(error.pos)) from None
        except ValueError:
            raise GxsmithError("a number has too many digits", Location(name)) from None
        except RecursionError:
            raise GxsmithError(TOO_DEEP, Location(name)) from None
        if too_deep(self.data):
            raise GxsmithError(TOO_DEEP, Location(name))
        if _SURROGATE.search(self.body):
            for escape in _ESCAPES.finditer(self.body):
                if escape[1]:
                    raise GxsmithError(f"{escape[1]} is half of a character", self.location_of(escape.start()))

    def written(self, route: Route) -> str | None:
        value = self.get(route)
        member = self._nearest(route)
        if value is None or member is None or isinstance(value, dict | list):
            return None
        return value if isinstance(value, str) else self._spans.written(member)

    def repeated_keys(self) -> list[RepeatedKey]:
        return list(self._repeats(self._spans.root, ())) if self._has_repeats else []

    def _mapping(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) != len(pairs):
            self._has_repeats = True
        return mapping

    def _fault(self, offset: int) -> tuple[Location, str]:
        if hint := stray_text_hint(self.body[offset : offset + _LONGEST_STRAY_MARK]):
            return self.location_of(offset), hint
        if _TRAILING_COMMA.search(self.body[max(0, offset - _LOOK_BACK) : offset + 1]):
            return self.location_of(self.body.rindex(",", 0, offset + 1)), "remove the comma after the last entry"
        return self.location_of(offset), "look for a missing comma, quote or bracket here or on the line before"

    @cached_property
    def _spans(self) -> JsonSpans:
        return JsonSpans(self.body, self._has_repeats, self._is_ordinary)

    def _nearest(self, route: Route) -> Member | None:
        found, start = None, self._spans.root
        for part in route:
            member = self._spans.member(start, part)
            if member is None:
                break  # JSON held in a string is all on the string's line
            found, start = member, member.value_start
        return found

    def _offset(self, route: Route) -> int:
        member = self._nearest(route)
        return member.start if member else self._spans.root

    def _repeats(self, start: int, route: Route) -> Iterator[RepeatedKey]:
        for member in self._spans.members(start):
            winner = self._spans.member(start, member.key) or member
            if winner is not member:
                yield RepeatedKey((*route, member.key), self.location_of(member.start), self.location_of(winner.start))
            elif self.body[member.value_start] in "{[":
                yield from self._repeats(member.value_start, (*route, member.key))

    def _candidates(self, data: Any, lineage: "Lineage") -> Iterator[str]:
        from gxsmith.document.json.patch import JsonPatcher

        yield JsonPatcher(self._spans, self.newline, self.prefers_ascii, lineage).patched(self.data, data)


class EmbeddedJson(JsonDocument):
    """JSON that a program wrote into a string of another document, with Python's default escapes."""

    prefers_ascii = True
