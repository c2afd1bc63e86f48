"""The wordings of ``grammar.yml``, compiled. Patterns match words that are each followed by a space."""

import re
from functools import cache
from pathlib import Path

import msgspec
import yaml
from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["Grammar", "GrammarRule", "NoteVocabulary", "Pattern", "grammar"]

# "<holds>", "{new:", "re-recorded" or "|"
_PATTERN_PART = lazy_regex(r"<\w+>|\{\w+:|[\w'-]+|\S")
_SIGNS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "}": ")", "|": "|", "+": "+", "*": "*"}
_SUBJECT = r"(?P<subject_0>(?:\S+ )*?)"


class GrammarRule(Struct, frozen=True):
    """One wording. With ``continues``, it counts only after a clause of that meaning."""

    means: str
    example: str
    pattern: str
    continues: str | None = None


class NoteVocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    """The content of ``grammar.yml``, which explains each field."""

    spellings: dict[str, str]
    numbers: list[str]
    joiners: frozenset[str]
    function_words: frozenset[str]
    denials: frozenset[str]
    conditions: frozenset[str]
    hedges: frozenset[str]
    fillers: str
    places: dict[str, str]
    phrases: dict[str, str]
    subjects: dict[str, str]
    check_nouns: frozenset[str]
    check_plurals: frozenset[str]
    check_links: frozenset[str]
    aspects: dict[str, list[str]]
    renewals: frozenset[str]
    trappings: frozenset[str]
    units: dict[str, str]
    formats: dict[str, str]
    structure_words: frozenset[str]
    result_words: frozenset[str]
    verbs: frozenset[str]
    rules: list[GrammarRule]

    def is_plain(self, word: str) -> bool:
        """Whether a word only names something, so that it can neither deny nor qualify a claim."""
        return not any(word in words for words in (self.function_words, self.denials, self.conditions, self.hedges))


class Pattern:
    """A compiled pattern."""

    def __init__(self, written: str, words: NoteVocabulary) -> None:
        self._words = words
        self._captures = 0
        self._regex = re.compile(rf"(?<!\S)(?:{self._translate(written)})")

    def match(self, text: str) -> dict[str, list[str]] | None:
        """The captured words, if the pattern matches the whole text."""
        found = self._regex.fullmatch(text)
        return _captured(found) if found else None

    def take(self, text: str) -> tuple[str, dict[str, list[str]] | None]:
        """The text without the pattern's first match, and the captured words if there was one."""
        found = self._regex.search(text)
        return (text[: found.start()] + text[found.end() :], _captured(found)) if found else (text, None)

    def remove(self, text: str) -> str:
        """The text without any match."""
        return self._regex.sub("", text)

    def strip(self, text: str) -> str:
        """The text without a match at its start."""
        found = self._regex.match(text)
        return text[found.end() :] if found else text

    def _translate(self, written: str) -> str:
        return "".join(self._part(part) for part in _PATTERN_PART.findall(written))

    def _part(self, part: str) -> str:
        if part in _SIGNS:
            return _SIGNS[part]
        if part == "<S>":
            return _SUBJECT
        if part.startswith("<"):
            return f"(?:{self._translate(self._words.phrases[part[1:-1]])})"
        if part.startswith("{"):
            self._captures += 1
            return f"(?P<{part[1:-1]}_{self._captures}>"
        if part in ("O", "Q", "N", "A"):
            return rf"(?:{part}\d+ )"
        if part in ("W", "ANY"):
            barred = self._words.denials | self._words.conditions | self._words.hedges | self._words.joiners
            if part == "W":
                barred |= self._words.function_words
            word = r"[a-z][\w-]*" if part == "W" else r"\S+"
            return rf"(?:(?!(?:{'|'.join(map(re.escape, sorted(barred)))}) ){word} )"
        ending = "" if part in self._words.function_words or part == "a" else "(?:e?s)?"
        return f"(?:{re.escape(part)}{ending} )"


def _captured(found: re.Match[str]) -> dict[str, list[str]]:
    return {name.rpartition("_")[0]: text.split() for name, text in found.groupdict().items() if text is not None}


class Grammar:
    """The vocabulary and all its patterns."""

    def __init__(self, words: NoteVocabulary) -> None:
        self.words = words
        self.fillers = Pattern(words.fillers, words)
        self.lead = Pattern("<lead>", words)
        self.places = {name: Pattern(written, words) for name, written in words.places.items()}
        self.subjects = {name: Pattern(written, words) for name, written in words.subjects.items()}
        self.rules = [(rule, Pattern(rule.pattern, words)) for rule in words.rules]


@cache
def grammar() -> Grammar:
    """The grammar, which is compiled when the first note is read."""
    text = Path(__file__).with_name("grammar.yml").read_text(encoding="utf-8")
    return Grammar(msgspec.convert(yaml.load(text, yaml.CSafeLoader), NoteVocabulary))
