"""An inverted index of terms."""

import math
from collections import defaultdict
from typing import Generic, TypeVar

from gxsmith.feedback.matching.words import Terms, weight

__all__ = ["TermIndex"]

T = TypeVar("T")

_POSTINGS_READ = 300
"""How many entries of the index one search reads, rarest terms first."""
_CANDIDATES = 8


class TermIndex(Generic[T]):
    """Finds the few items that share a text's rarest terms, so that nothing is compared with everything."""

    def __init__(self) -> None:
        self._items: list[T] = []
        self._postings: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, item: T, found: Terms) -> None:
        """Make an item findable by these terms."""
        position, postings = len(self._items), self._postings
        for term in found:
            postings[term].append(position)
        self._items.append(item)

    def near(self, wanted: Terms) -> list[T]:
        """The items most worth comparing, best first."""
        lists = sorted([(len(self._postings[term]), term) for term in wanted if term in self._postings])
        scores: defaultdict[int, float] = defaultdict(float)
        left = _POSTINGS_READ
        for size, term in lists:
            if scores and size > left:
                break
            left -= size
            score = weight(term) / math.sqrt(size)
            for position in self._postings[term][:_POSTINGS_READ]:
                scores[position] += score
        best = sorted(sorted(scores), key=scores.__getitem__, reverse=True)  # of equal ones, the earlier comes first
        return [self._items[position] for position in best[:_CANDIDATES]]
