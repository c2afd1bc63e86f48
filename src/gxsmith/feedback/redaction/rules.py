"""What a redaction rule is, and what it finds."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec import Struct

__all__ = ["Found", "Rule", "rule"]


class Found(Struct, frozen=True):
    """A span of text that must not leave the machine."""

    start: int
    end: int
    kind: str


class Rule(Struct, frozen=True):
    """A pattern for one kind of thing. Its group ``it``, or else the whole match, is the span.

    ``cue`` is a cheap pattern for the lower-case text, without which the rule cannot match.
    """

    kind: str
    pattern: re.Pattern[str]
    accept: Callable[[re.Match[str]], object] | None = None
    cue: re.Pattern[str] | None = None

    def find(self, text: str, lowered: str) -> Iterator[Found]:
        """Every span of the text that the rule accepts."""
        if self.cue and not _cued(self.cue, lowered):
            return
        group = "it" if "it" in self.pattern.groupindex else 0
        for match in self.pattern.finditer(text):
            if match[group] and (self.accept is None or self.accept(match)):
                yield Found(*match.span(group), self.kind)


@lru_cache(maxsize=4)
def _cued(cue: re.Pattern[str], lowered: str) -> bool:
    """Many rules in a row have the same cue."""
    return bool(cue.search(lowered))


def rule(kind: str, pattern: str, accept: Callable[[re.Match[str]], object] | None = None, cue: str = "") -> Rule:
    """A rule from its patterns' text."""
    return Rule(kind, re.compile(pattern), accept, re.compile(cue) if cue else None)
