"""Find what a text asserts, as opposed to what it denies, supposes or asks for."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gxsmith.document import load
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex

if TYPE_CHECKING:
    from gxsmith.audit.page import PageBlock

__all__ = ["asserted", "claims", "excerpt", "mentions", "passage", "pattern", "sentences_of", "wording"]

_LONGEST_PASSAGE = 400
_LONGEST_EXCERPT = 70
_LONGEST_CLAUSE = 160
"""So many characters before a match are searched for a word that denies it."""

_CLAUSE_END = lazy_regex(r"[.!?;|]\s|\b(?:but|however|although|so)\b|\s[\u2013\u2014]\s")
_HEDGE = lazy_regex(
    r"(?i)\b(?:not|no|never|nothing|none|neither|nor|cannot|without|if|unless|until|once|whether|before|only when|"
    r"should|must|would|could|might|may|needs? to|make|ensure|confirm that|rather than|instead of"
    r"|far from)\b|n['\u2019]t\b"
)
_DENIED_AFTER = lazy_regex(r"(?i)\s*[:?|]?\s*(?:no|not|nothing|none|false|cannot|neither|only (?:if|when))\b")


def pattern(*choices: str) -> re.Pattern[str]:
    """Any of these patterns, in any case."""
    return lazy_regex("|".join(f"(?:{choice})" for choice in choices), re.IGNORECASE)


@cache
def _phrase_lists() -> Any:
    return load(Path(__file__).with_name("words.yml")).data


@cache
def wording(name: str) -> re.Pattern[str]:
    """Any of the phrases that ``words.yml`` lists under a name, as whole words."""
    return pattern(rf"(?<![\w-])(?:{'|'.join(_phrase_lists()[name])})(?![\w-])")


def asserted(wanted: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The first match that its clause neither denies nor makes conditional."""
    for match in wanted.finditer(text):
        clause = _CLAUSE_END.split(text[max(0, match.start() - _LONGEST_CLAUSE) : match.start()])[-1]
        if not _HEDGE.search(clause) and not _DENIED_AFTER.match(text, match.end()):
            return match
    return None


def claims(wanted: re.Pattern[str], blocks: Iterable["PageBlock"]) -> Iterator[tuple["PageBlock", str]]:
    """Each block that asserts the pattern in its own words, and those words."""
    for block in blocks:
        if match := asserted(wanted, block.prose.replace("\n", " ")):
            yield block, quoted(match[0].strip())


def mentions(text: str, name: str) -> bool:
    """Whether a name stands in a text, and not only as a part of a longer one."""
    return bool(name and name in text and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def excerpt(text: str) -> str:
    """The start of a text, for a message."""
    line = " ".join(text.split())
    return quoted(line if len(line) <= _LONGEST_EXCERPT else f"{line[: _LONGEST_EXCERPT - 3]}...")


def passage(text: str) -> str:
    """A text in full, for a judge to read. Only a very long one is cut."""
    line = " ".join(text.split())
    return f"\u201c{line[:_LONGEST_PASSAGE]}{'...' if len(line) > _LONGEST_PASSAGE else ''}\u201d"


def sentences_of(text: str) -> list[str]:
    """The sentences of a block."""
    return [each for each in re.split(r"(?<=[.!?])\s+(?=[^a-z])", " ".join(text.split())) if each]
