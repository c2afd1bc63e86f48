"""The word lists of the review, from ``data/words.yml``."""

from functools import cache
from pathlib import Path

from gxsmith.document import load

__all__ = ["any_of", "words"]

_LISTS: dict[str, str] = load(Path(__file__).parent / "data" / "words.yml").data


@cache
def words(name: str) -> tuple[str, ...]:
    """The entries of a list."""
    return tuple(_LISTS[name].split())


def any_of(name: str) -> str:
    """A list of patterns as the alternatives of one regular expression."""
    return "|".join(words(name))
