"""The wordings of ``grammar.yml``, compiled. Patterns match words that are each followed by a space."""

import re
import string
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

import msgspec
import yaml
from msgspec import Struct

from gxsmith.patterns import lazy_regex

__all__ = ["Grammar", "GrammarRule", "NoteVocabulary", "Pattern", "grammar"]

# "<holds>", "{new:", "re-recorded" or "|"
_PATTERN_PART = lazy_regex(r"<\w+>|\{\w+:|[\w'-]+|\S")
_SIGNS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "}": ")", "|": "|", "+": "+", "*": "*"}
_QUALIFIER = "\x01"
_FUNCTION_WORD = "\x02"
_SUBJECT = r"(?P<subject_0>(?:\S+ )*?)"

_Needs = list[list["str | _Needs"]]
"""What a text must have for a pattern to match: all of one of some lists, each of words and of further needs."""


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

    def mark_of(self, word: str) -> str:
        """The sign that follows a word while it is matched. It keeps W and ANY short, and so quick to compile."""
        if any(word in words for words in (self.denials, self.conditions, self.hedges, self.joiners)):
            return _QUALIFIER
        return _FUNCTION_WORD if word in self.function_words else ""

    def marked(self, text: str) -> str:
        """A text with each word followed by its mark and a space."""
        return "".join(f"{word}{self.mark_of(word)} " for word in text.split())


class Pattern:
    """A pattern, which is compiled when it is first used."""

    def __init__(self, written: str, words: NoteVocabulary) -> None:
        self._words = words
        self._written = written
        self._captures = 0

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!\S)(?:{self._translate(self._written)})")

    @cached_property
    def _needs(self) -> _Needs:
        return self._read_needs(iter(_PATTERN_PART.findall(self._written)))

    def _may_match(self, text: str) -> bool:
        """Whether the text has the words that the pattern needs. Compiling is slow, and few patterns get this far."""
        return _are_met(self._needs, _words_in(text))

    def match(self, text: str) -> dict[str, list[str]] | None:
        """The captured words, if the pattern matches the whole text."""
        found = self._may_match(text) and self._regex.fullmatch(_marked(text))
        return _captured(found) if found else None

    def take(self, text: str) -> tuple[str, dict[str, list[str]] | None]:
        """The text without the pattern's first match, and the captured words if there was one."""
        found = self._may_match(text) and self._regex.search(_marked(text))
        if not found:
            return text, None
        return _unmarked(found.string[: found.start()] + found.string[found.end() :]), _captured(found)

    def remove(self, text: str) -> str:
        """The text without any match."""
        return _unmarked(self._regex.sub("", _marked(text)))

    def strip(self, text: str) -> str:
        """The text without a match at its start."""
        found = self._may_match(text) and self._regex.match(_marked(text))
        return _unmarked(found.string[found.end() :]) if found else text

    def _read_needs(self, parts: Iterator[str]) -> _Needs:
        """The needs of the parts up to the next closing bracket."""
        choices: _Needs = [[]]
        for part in parts:
            if part in (")", "]", "}"):
                break
            if part == "|":
                choices.append([])
            elif part == "[":
                self._read_needs(parts)  # passes over what is optional
            elif part == "*":
                choices[-1].pop()
            elif part == "(" or part.startswith("{"):
                choices[-1].append(self._read_needs(parts))
            elif part in ("<S>", "W", "ANY"):
                choices[-1].append([[]])  # any word meets this
            elif part.startswith("<"):
                choices[-1].append(_phrase(part[1:-1])._needs)
            elif part != "+":
                choices[-1].append(part)
        return choices

    def _translate(self, written: str) -> str:
        parts = _PATTERN_PART.findall(written)
        return "".join(self._part(part, following in ("*", "+")) for part, following in pairwise([*parts, ""]))

    def _part(self, part: str, is_repeated: bool) -> str:
        """A plain word is a group only if it is repeated, since each group makes compiling slower."""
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
            return r"(?:[a-z][\w-]* )" if part == "W" else rf"(?:[^\s{_QUALIFIER}]+ )"
        forms = [part] if part in self._words.function_words or part == "a" else [part, f"{part}s", f"{part}es"]
        if any(self._words.mark_of(form) for form in forms):
            return f"(?:{'|'.join(re.escape(self._words.marked(form)) for form in forms)})"
        word = f"{re.escape(part)}{'(?:e?s)?' if len(forms) > 1 else ''} "
        return f"(?:{word})" if is_repeated else word


@cache
def _phrase(name: str) -> Pattern:
    words = grammar().words
    return Pattern(words.phrases[name], words)


def _are_met(needs: _Needs, words: set[str]) -> bool:
    for choice in needs:
        for need in choice:
            if not (need in words if isinstance(need, str) else _are_met(need, words)):
                break
        else:
            return True
    return False


@lru_cache(maxsize=64)
def _words_in(text: str) -> set[str]:
    """A text's words as a pattern may write them: "lines" is also "line", and "Q3" is "Q"."""
    words = text.split()
    stems = [word.removesuffix(ending) for word in words for ending in ("s", "es")]
    return {*words, *stems, *(word.rstrip(string.digits) for word in words)}


def _captured(found: re.Match[str]) -> dict[str, list[str]]:
    groups = found.groupdict().items()
    return {name.rpartition("_")[0]: _unmarked(text).split() for name, text in groups if text is not None}


@lru_cache(maxsize=64)
def _marked(text: str) -> str:
    return grammar().words.marked(text)


def _unmarked(text: str) -> str:
    return text.replace(_QUALIFIER, "").replace(_FUNCTION_WORD, "")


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
