"""Find the line of a README that describes an input or output, although people reword labels."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from gxsmith.review.heuristics.wording import content_words
from gxsmith.submission.readme import Readme

__all__ = ["coverage"]

# The share of a label's words that one line must hold. For "Trimmed forward reads", two of the three will do under
# the heading "Outputs". Elsewhere all three are needed, unless the README has no such heading.
_SHARE_IN_SECTION = 0.5
_SHARE_OUTSIDE_SECTION = 0.75
_SHARE_WITHOUT_SECTION = 0.6

_MOST_LINES_FOR_A_WORD = 200
"""Keeps the time linear when a word stands on every line."""


def coverage(readme: Readme, topic: str, labels: Sequence[str]) -> dict[str, int | None]:
    """For each label of an ``input`` or ``output``, the line that describes it, or None."""
    section = readme.lines_on(topic)
    return {label: _best_line(readme, label, section) for label in labels}


def _best_line(readme: Readme, label: str, section: set[int]) -> int | None:
    """Of the lines with enough of the label's words, prefer one in the section, then the most words, then the first."""
    words = content_words(label)
    if not words:
        return readme.line_naming(label)
    lines_with = _lines_by_word(readme)
    hits = Counter(line for word in words for line in lines_with.get(word, [])[:_MOST_LINES_FOR_A_WORD])
    share_outside = _SHARE_OUTSIDE_SECTION if section else _SHARE_WITHOUT_SECTION
    enough = [
        line
        for line, count in hits.items()
        if count >= len(words) * (_SHARE_IN_SECTION if line in section else share_outside)
    ]
    return min(enough, key=lambda line: (line not in section, -hits[line], line), default=None)


@lru_cache(maxsize=1)
def _lines_by_word(readme: Readme) -> dict[str, list[int]]:
    lines_with: dict[str, list[int]] = {}
    for number, line in enumerate(readme.lines, 1):
        if line:
            for word in content_words(line):
                lines_with.setdefault(word, []).append(number)
    return lines_with
