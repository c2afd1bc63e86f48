"""Plain values: one or several, strict equality, and the depth limit."""

import gc
import marshal
from collections.abc import Collection
from typing import Any

from gxsmith.document.limits import MAX_DEPTH

__all__ = ["TOO_DEEP", "as_list", "fingerprint", "items_in", "list_or_empty", "same", "too_deep", "weight"]

TOO_DEEP = f"values are nested deeper than the limit of {MAX_DEPTH} levels"
_BYTES_PER_VALUE = 16


def as_list(value: Any) -> list[Any]:
    """A list, where a file may have one item in the place of a list of them."""
    return value if isinstance(value, list) else [value]


def items_in(value: Any) -> Collection[Any]:
    """The items of a list or the values of a mapping. Anything else has none."""
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def list_or_empty(value: Any) -> list[Any]:
    """A value that should be a list, or an empty list if it is something else."""
    return value if isinstance(value, list) else []


def fingerprint(value: Any) -> bytes:
    """Bytes that are equal only for values of the same types, with keys in the same order."""
    return marshal.dumps(value, 2)  # later versions also encode which objects are shared


def same(one: Any, other: Any) -> bool:
    """Equality that tells ``1``, ``1.0`` and ``true`` apart, and ignores the order of keys."""
    if type(one) is not type(other):
        return False
    if isinstance(one, str):
        return bool(one == other)
    if one == other and fingerprint(one) == fingerprint(other):
        return True
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(same(value, other[key]) for key, value in one.items())
    if isinstance(one, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one == other or (one != one and other != other))


def weight(value: Any) -> int:
    """About how many values this one holds, a long text counting as several."""
    return len(fingerprint(value)) // _BYTES_PER_VALUE


def too_deep(value: Any) -> bool:
    """Whether dicts and lists nest past the limit."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        level = gc.get_referents(*level)  # all their members, at C speed
        if not level:
            return False
    return True
