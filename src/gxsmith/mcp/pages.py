"""Cut long results to a size that suits an agent's context, and keep the rest until it is asked for."""

import json
import threading
from itertools import count
from typing import Any

from gxsmith.errors import GxsmithError, quoted

__all__ = ["PAGE", "Pages"]

PAGE = 16_000
"""The most characters of one field in one result. An entry of a list is never split."""

_KEPT_CURSORS = 64


class Pages:
    """Holds what was cut from the latest long fields, by cursor."""

    def __init__(self) -> None:
        self._remainders: dict[str, tuple[Any, int]] = {}
        self._numbers = count(1)
        self._lock = threading.Lock()

    def shorten(self, values: dict[str, Any]) -> dict[str, Any]:
        """The values with each long text or list cut. ``more`` then gives a cursor for each, and what is left."""
        return _joined([self._page(key, value, 0) for key, value in values.items()])

    def following(self, cursor: str) -> dict[str, Any]:
        """The page at a cursor, as the field ``page``."""
        if (rest := self._remainders.get(cursor)) is None:
            raise GxsmithError(f"the cursor {quoted(cursor)} is unknown or too old", hint="make the first call again")
        return _joined([self._page("page", *rest)])

    def _page(self, key: str, value: Any, start: int) -> tuple[str, Any, dict[str, Any] | None]:
        if not isinstance(value, str | list):
            return key, value, None
        end = _end_of_text(value, start) if isinstance(value, str) else _end_of_list(value, start)
        if end == len(value):
            return key, value[start:], None
        with self._lock:
            cursor = f"{key}-{next(self._numbers)}"
            self._remainders[cursor] = value, end
            if len(self._remainders) > _KEPT_CURSORS:
                del self._remainders[next(iter(self._remainders))]
        return key, value[start:end], {"field": key, "cursor": cursor, "left": len(value) - end}


def _joined(pages: list[tuple[str, Any, dict[str, Any] | None]]) -> dict[str, Any]:
    more = [rest for _, _, rest in pages if rest]
    return {key: value for key, value, _ in pages} | ({"more": more} if more else {})


def _end_of_text(text: str, start: int) -> int:
    if len(text) - start <= PAGE:
        return len(text)
    return text.rfind("\n", start, start + PAGE) + 1 or start + PAGE


def _end_of_list(entries: list[Any], start: int) -> int:
    size = 0
    for index in range(start, len(entries)):
        size += len(json.dumps(entries[index]))
        if size > PAGE and index > start:
            return index
    return len(entries)
