"""A passage of a change-set: its clauses, its quotations, and the names that stand in it."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from gxsmith.audit.claims import wording
from gxsmith.patterns import lazy_regex

__all__ = ["QUOTATION", "Text", "words_of"]

QUOTATION = lazy_regex(
    r"""`[^`]*` | "[^"]*" | \u201c[^\u201d]*\u201d | (?<![\w'`])['\u2018][^'\u2019\n]+['\u2019](?!\w)""", re.VERBOSE
)
_CLAUSE_END = lazy_regex(
    r"(?<!\be\.g)(?<!\bi\.e)[.!?;](?=\s|$)|\n|, (?:and|but|while|so|because|since) | and (?=(?:is|no|still) )"
)
_WORD = lazy_regex(r"\w+")
_SPEECH_WORDS = 3
"""A quotation of this many words that opens a sentence is somebody speaking, and not a value."""
_MASK = "\u2588"


@lru_cache(maxsize=65_536)
def words_of(text: str) -> set[str]:
    """A text's runs of letters and digits, in lower case. Where a name stands whole, each of its runs does."""
    return set(map(str.lower, _WORD.findall(text)))


class Text:
    """A piece of prose in which to look for words and names.

    ``masked`` has the same length as ``source``, with the inside of quoted names and values blacked out.
    """

    def __init__(self, source: str) -> None:
        self.source = source.strip()
        self._said: dict[str, bool] = {}
        self._without: dict[tuple[str, ...], Text] = {}

    def __bool__(self) -> bool:
        return bool(self.source)

    @cached_property
    def speech(self) -> list[re.Match[str]]:
        """The quotations in which somebody speaks, such as "We get too many weak peaks." at a sentence's start."""
        found = []
        for match in QUOTATION.finditer(self.source):
            before = self.source[: match.start()].rstrip(" >")
            opens = not before or before[-1] in ".!?\n" or before.endswith(("said:", "said", "words:"))
            is_sentence = len(match[0].split()) >= _SPEECH_WORDS and (opens or "`" in match[0])
            if match[0][0] != "`" and is_sentence:
                found.append(match)
        return found

    @cached_property
    def plain(self) -> str:
        """The source without the marks around speech."""
        text = self.source
        for match in self.speech:
            text = f"{text[: match.start()]} {match[0][1:-1]} {text[match.end() :]}"
        return text

    @cached_property
    def masked(self) -> str:
        """The text in which to look for English words."""
        return QUOTATION.sub(lambda match: match[0][0] + _MASK * (len(match[0]) - 2) + match[0][-1], self.plain)

    @cached_property
    def narration(self) -> "Text":
        """What the writer says, without the speech."""
        text = self.source
        for match in reversed(self.speech):
            text = text[: match.start()] + text[match.end() :]
        return Text(text)

    @cached_property
    def clauses(self) -> "list[Text]":
        """Its sentences, cut again at semicolons and conjunctions."""
        ends = [match.span() for match in _CLAUSE_END.finditer(self.masked)]
        starts = [0, *(end for _, end in ends)]
        stops = [*(start for start, _ in ends), len(self.plain)]
        pieces = (self.plain[start:stop] for start, stop in zip(starts, stops, strict=True))
        return [Text(piece) for piece in pieces if re.search(r"[\w`]", piece)]

    def says(self, kind: str) -> bool:
        """Whether it has, outside quoted names and values, one of the phrases that ``words.yml`` lists."""
        if kind not in self._said:
            self._said[kind] = wording(kind).search(self.masked) is not None
        return self._said[kind]

    def without(self, *kinds: str) -> "Text":
        """The clauses that have none of these kinds of phrase."""
        if kinds not in self._without:
            others = [clause.source for clause in self.clauses if not any(map(clause.says, kinds))]
            self._without[kinds] = Text(";\n".join(others))
        return self._without[kinds]

    @cached_property
    def words(self) -> set[str]:
        """Its runs of letters and digits, in lower case."""
        return words_of(self.plain)

    def spans_of(self, name: str, *, any_case: bool = False) -> list[tuple[int, int]]:
        """Where a name stands whole. Line breaks and runs of spaces count as one space."""
        if not words_of(name) <= self.words or not name.strip():  # spares compiling a pattern for each name
            return []
        words = r"\s+".join(map(re.escape, name.split()))
        found = re.finditer(rf"(?<![\w-]){words}(?![\w-]|\.\w)", self.plain, re.IGNORECASE if any_case else 0)
        return [match.span() for match in found]

    def has(self, name: str, *, any_case: bool = False) -> bool:
        """Whether a name stands in it, and not only as a part of a longer word."""
        return bool(self.spans_of(name, any_case=any_case))

    def names(self, known: Iterable[str]) -> list[str]:
        """The known names that stand in it, in its order. One that only stands inside a longer one does not count."""
        taken: dict[tuple[int, int], str] = {}
        for name in sorted(known, key=len, reverse=True):
            for start, end in self.spans_of(name):
                if all(end <= first or last <= start for first, last in taken):
                    taken[start, end] = name
        return list(dict.fromkeys(name for _, name in sorted(taken.items())))

    def quotation_at(self, start: int) -> str:
        """The quotation whose opening mark stands at a position, or the empty text."""
        match = QUOTATION.match(self.plain, start)
        return match[0][1:-1] if match else ""

    @cached_property
    def quotations(self) -> list[str]:
        """The quoted names and values."""
        return [match[0][1:-1] for match in QUOTATION.finditer(self.plain)]
