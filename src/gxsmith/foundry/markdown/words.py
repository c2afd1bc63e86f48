"""Look for the phrases of ``words.toml`` in a text."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from gxsmith.patterns import lazy_regex

__all__ = ["HOLE", "ends_with", "has_list", "is_one_of", "pattern_of", "says", "starts_with"]

HOLE = "§"
"""Stands for a name or value in a clause, so that the words inside a label are never taken for prose."""

_GAP = r"(?:[^\s.;]+\s+){0,4}?"
_SLASH = lazy_regex(r"(?<!\\)/")  # between choices, unless it is written \/
_LONGEST_CUE = 120


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def has_list(name: str) -> bool:
    """Whether there is a list of this name."""
    return name in _lists()


@cache
def _choices(phrase: str) -> list[list[str]]:
    """For each word of a phrase, what may stand there."""
    return [[choice.replace("\\/", "/") for choice in _SLASH.split(word)] for word in phrase.split()]


@cache
def _phrases(names: tuple[str, ...]) -> list[str]:
    """The phrases of some lists, the longest first."""
    return sorted((phrase for name in names for phrase in _lists()[name]), key=len, reverse=True)


@cache
def _needed_words(phrase: str) -> list[list[str]]:
    return [word for word in _choices(phrase.lower()) if word != ["..."]]


@cache
def _by_first_word(names: tuple[str, ...]) -> dict[str, list[int]]:
    """For each word that opens some of the phrases, their places in the list."""
    places: dict[str, list[int]] = {}
    for place, phrase in enumerate(_phrases(names)):
        for word in _choices(phrase.lower().removeprefix("... ").partition(" ")[0])[0]:
            places.setdefault(word, []).append(place)
    return places


@lru_cache(maxsize=4096)
def _candidates(text: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """The phrases of which a text has every word. Only these are compiled, since compiling whole lists is slow."""
    has = text.lower().__contains__
    phrases, places = _phrases(names), _by_first_word(names)
    opened = [phrases[place] for place in sorted({place for word in filter(has, places) for place in places[word]})]
    return tuple(phrase for phrase in opened if all(any(map(has, word)) for word in _needed_words(phrase)))


def _phrase(phrase: str) -> str:
    parts = [_GAP if word == ["..."] else rf"(?:{'|'.join(map(re.escape, word))})[\s-]+" for word in _choices(phrase)]
    closing = r"(?![\w'])" if phrase[-1].isalnum() else ""
    return "".join(parts).removesuffix(r"[\s-]+") + closing


def _any_of(phrases: Sequence[str]) -> str:
    words = "|".join(_phrase(phrase) for phrase in phrases if phrase[0].isalnum()) or "(?!)"
    signs = "".join(f"|{_phrase(phrase)}" for phrase in phrases if not phrase[0].isalnum())
    return rf"(?:(?<![\w'])(?=\w)(?:{words}){signs})"


@cache
def pattern_of(*names: str) -> str:
    """A regular expression for any phrase of these lists."""
    return _any_of(_phrases(names))


@lru_cache(maxsize=4096)
def _compiled(template: str, phrases: tuple[str, ...], fillers: tuple[str, ...] = ()) -> re.Pattern[str]:
    pattern = template.replace("FILLER", _any_of(fillers)).replace("PHRASE", f"({_any_of(phrases)})")
    return re.compile(pattern, re.IGNORECASE)


@lru_cache(maxsize=1024)
def says(text: str, *names: str) -> str:
    """The first phrase of these lists that the text holds, or the empty text."""
    phrases = _candidates(text, names)
    found = phrases and _compiled("PHRASE", phrases).search(text)
    return found[1] if found else ""


def starts_with(text: str, *names: str) -> bool:
    """Whether the text opens with such a phrase."""
    phrases = _candidates(text, names)
    return bool(phrases and _compiled(r"[^\w§]*?PHRASE", phrases).match(text))


def is_one_of(text: str, *names: str) -> bool:
    """Whether the text is such a phrase and nothing else."""
    phrases = _candidates(text, names)
    return bool(phrases and _compiled(r"[\s*_`]*PHRASE[\s*_`.:]*", phrases).fullmatch(text))


def ends_with(text: str, *names: str) -> bool:
    """Whether the text ends in such a phrase, apart from filler: "instead of the workflow input"."""
    ending = text[-_LONGEST_CUE:]
    if not (phrases := _candidates(ending, names)):
        return False
    pattern = _compiled(r"PHRASE(?:[\s:(]+FILLER){0,5}[\s:(]*$", phrases, _candidates(ending, ("filler",)))
    return bool(pattern.search(ending))
