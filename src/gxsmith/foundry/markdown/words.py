"""Look for the phrases of ``words.toml`` in a text."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

__all__ = ["HOLE", "ends_with", "has_list", "is_one_of", "pattern_of", "says", "starts_with"]

HOLE = "§"
"""Stands for a name or value in a clause, so that the words inside a label are never taken for prose."""

_GAP = r"(?:[^\s.;]+\s+){0,4}?"
_LONGEST_CUE = 120


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def has_list(name: str) -> bool:
    """Whether there is a list of this name."""
    return name in _lists()


def _phrase(phrase: str) -> str:
    parts = []
    for word in phrase.split():
        choices = "|".join(re.escape(choice.replace("\\/", "/")) for choice in re.split(r"(?<!\\)/", word))
        parts.append(_GAP if word == "..." else rf"(?:{choices})[\s-]+")
    body = "".join(parts).removesuffix(r"[\s-]+")
    closing = r"(?![\w'])" if phrase[-1].isalnum() else ""
    return body + closing


@cache
def pattern_of(*names: str) -> str:
    """A regular expression for any phrase of these lists."""
    phrases = sorted((phrase for name in names for phrase in _lists()[name]), key=len, reverse=True)
    words = "|".join(_phrase(phrase) for phrase in phrases if phrase[0].isalnum()) or "(?!)"
    signs = "".join(f"|{_phrase(phrase)}" for phrase in phrases if not phrase[0].isalnum())
    return rf"(?:(?<![\w'])(?=\w)(?:{words}){signs})"


@cache
def _compiled(template: str, names: tuple[str, ...]) -> re.Pattern[str]:
    pattern = template.replace("FILLER", pattern_of("filler")).replace("PHRASE", f"({pattern_of(*names)})")
    return re.compile(pattern, re.IGNORECASE)


@lru_cache(maxsize=1024)
def says(text: str, *names: str) -> str:
    """The first phrase of these lists that the text holds, or the empty text."""
    found = _compiled("PHRASE", names).search(text)
    return found[1] if found else ""


def starts_with(text: str, *names: str) -> bool:
    """Whether the text opens with such a phrase."""
    return bool(_compiled(r"[^\w§]*?PHRASE", names).match(text))


def is_one_of(text: str, *names: str) -> bool:
    """Whether the text is such a phrase and nothing else."""
    return bool(_compiled(r"[\s*_`]*PHRASE[\s*_`.:]*", names).fullmatch(text))


def ends_with(text: str, *names: str) -> bool:
    """Whether the text ends in such a phrase, apart from filler: "instead of the workflow input"."""
    return bool(_compiled(r"PHRASE(?:[\s:(]+FILLER){0,5}[\s:(]*$", names).search(text[-_LONGEST_CUE:]))
