"""Counts, lists and names, worded the same way in every message."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from gxsmith.errors import quoted

__all__ = ["cause_of", "counted", "first_few", "letters", "listed"]


def counted(number: int, noun: str) -> str:
    """As in "1 edit" and "2 edits"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[object], most: int = 8) -> str:
    """Names in quotes. Past ``most``, it says how many more there are."""
    every = list(names)
    more = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(map(quoted, every[:most])) + more


def first_few(names: Sequence[object], most: int) -> str:
    """Names in quotes for a hint, where it does not matter how many more there are."""
    return listed(names[:most], most) + " ..." * (len(names) > most)


@lru_cache(maxsize=4096)
def letters(name: str) -> str:
    """What is left of a name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).casefold()


def cause_of(error: Exception) -> str:
    """Another library's error, in one short line."""
    return " ".join(str(error).split())[:300] or type(error).__name__
