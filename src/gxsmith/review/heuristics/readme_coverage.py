"""Find the line of a README that names an input or output, or that may describe it in other words."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from gxsmith.review.heuristics.wording import content_words, phrase_of
from gxsmith.submission.readme import Readme

__all__ = ["Coverage", "coverage", "share_of_words"]

# The share of a label's words with which a line may be about it. For "Trimmed forward reads", two of the three will
# do. A table quotes its labels, so a row needs more than that.
_SHARE_IN_SECTION = 0.5
_SHARE_IN_TABLE = 0.6
_SHARE_WITHOUT_SECTION = 0.6

_MOST_LINES_FOR_A_WORD = 200
"""Keeps the time linear when a word stands on every line."""


class Coverage(Struct, frozen=True):
    """Each label is in one of three groups. The first two give its line."""

    named: dict[str, int]
    resembled: dict[str, int]
    """A line has many of the label's words. Only a reader can tell whether it is about that label."""
    absent: list[str]


def coverage(readme: Readme, topic: str, labels: Sequence[str]) -> Coverage:
    """What a README says of the labels of its workflow's ``input`` or ``output``.

    A label is named by its words in their order, or by all of them on one line of the topic's section. The title and
    the section on the other topic name nothing, except in the paragraphs that close it.
    """
    section = readme.lines_on(topic)
    other = readme.lines_on("output" if topic == "input" else "input")
    ignored = (other - section - readme.closing_lines) | {readme.title_line}
    result = Coverage({}, {}, [])
    for label in dict.fromkeys(labels):
        shares = {line: share for line, share in _shares(readme, label).items() if line not in ignored}
        lines = sorted(shares, key=lambda line: (line not in section, -shares[line], line))
        whole = (line for line in lines if shares[line] == 1)
        if line := next((n for n in whole if n in section or phrase_of(label) in phrase_of(readme.lines[n - 1])), None):
            result.named[label] = line
        elif line := next((n for n in lines if _resembles(readme, n, shares[n], section)), None):
            result.resembled[label] = line
        else:
            result.absent.append(label)
    return result


def share_of_words(readme: Readme, text: str) -> float:
    """The share of a text's words that stand anywhere in a README."""
    words = content_words(text)
    return len(words & _lines_by_word(readme).keys()) / len(words) if words else 0


def _shares(readme: Readme, label: str) -> dict[int, float]:
    """For each line with a word of the label, the share of its words that the line has."""
    words = content_words(label)
    if not words:
        line = readme.line_naming(label)
        return {line: 1} if line else {}
    lines_with = _lines_by_word(readme)
    hits: dict[int, int] = {}
    for word in words:
        for line in lines_with.get(word, ())[:_MOST_LINES_FOR_A_WORD]:
            hits[line] = hits.get(line, 0) + 1
    return {line: count / len(words) for line, count in hits.items()}


def _resembles(readme: Readme, line: int, share: float, section: set[int]) -> bool:
    if not section:
        return share >= _SHARE_WITHOUT_SECTION
    is_row = readme.lines[line - 1].lstrip().startswith("|")
    return line in section and share >= (_SHARE_IN_TABLE if is_row else _SHARE_IN_SECTION)


@lru_cache(maxsize=1)
def _lines_by_word(readme: Readme) -> dict[str, list[int]]:
    lines_with: dict[str, list[int]] = {}
    for number, line in enumerate(readme.lines, 1):
        if line:
            for word in content_words(line):
                lines_with.setdefault(word, []).append(number)
    return lines_with
