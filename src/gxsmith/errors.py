"""Errors for the person holding the file: the place, the fault and the next move."""

import json
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

__all__ = ["CONTROLS", "GxsmithError", "Location", "Mistakes", "quoted", "reads_alike", "spelt_out", "suggest"]

CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
"""For a character class: controls other than tab and line feed, line separators, and marks that reorder text."""
_LARGEST_SMALL_SEARCH = 100_000
"""In pairs of characters: a word of 40 against 60 choices of 40."""
_MOST_CHOICES_OF_SMALL_SEARCH = 100
_SHORTLIST = 3


class Location(Struct, frozen=True):
    """A file and, where there is one, a line that counts from 1."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class GxsmithError(Exception):
    """A job could not be done. The command line prints it and exits with 2."""

    def __init__(self, message: str, at: Location | None = None, hint: str | None = None) -> None:
        super().__init__(message, at, hint)
        self.message = message
        self.at = at
        self.hint = hint

    def __str__(self) -> str:
        place = f"{self.at}: " if self.at else ""
        return place + self.message + (f"\n  hint: {self.hint}" if self.hint else "")


class Mistakes(GxsmithError):
    """Every fault of one input, so that they can be mended in one go."""

    def __init__(self, errors: Sequence[GxsmithError]) -> None:
        super().__init__(errors[0].message, errors[0].at, errors[0].hint)
        self.args = (errors,)
        self.errors = errors

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


def spelt_out(text: str, *, as_json: bool = False) -> str:
    """Text with each control character as a visible escape. ``as_json`` uses only those that JSON reads back."""
    if text.isprintable():
        return text

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return f"\\u{code:04x}" if as_json or code > 0xFF else f"\\x{code:02x}"

    return re.sub(f"[{CONTROLS}]", escape, text)


def quoted(value: object) -> str:
    """A label, key or value for a message. Text stays as it is written, on one line."""
    if isinstance(value, str):
        if value.isprintable():
            return f'"{value}"'
        return '"' + spelt_out(value.replace("\r", "\\r").replace("\n", "\\n")) + '"'
    return spelt_out(json.dumps(value, ensure_ascii=False, default=str), as_json=True)


def suggest(word: str, choices: Iterable[str], least: int = 60) -> str | None:
    """A "did you mean" hint, when one of the choices is at least so many percent like the word."""
    match = _closest(word, list(choices), least)
    return None if match is None else f"did you mean {quoted(match)}?{_unseen(word, match)}"


def _closest(word: str, choices: list[str], least: int) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {choice.casefold(): choice for choice in reversed(choices)}
    word = word.casefold()
    matches = get_close_matches(word, _shortlist(word, list(by_lower_case), least), 1, least / 100)
    return by_lower_case[matches[0]] if matches else None


def _shortlist(word: str, choices: list[str], least: int) -> list[str]:
    """The likeliest few of many choices, for difflib to decide among.

    rapidfuzz is far quicker, and its score is never the lower of the two. Its import takes longer than a small search.
    """
    if len(choices) <= _MOST_CHOICES_OF_SMALL_SEARCH and len(word) * sum(map(len, choices)) <= _LARGEST_SMALL_SEARCH:
        return choices
    from rapidfuzz import fuzz, process

    best = process.extract(word, choices, scorer=fuzz.ratio, score_cutoff=least, limit=_SHORTLIST)
    return [choice for choice, _, _ in best]


def reads_alike(one: str | None, other: str) -> bool:
    """Whether two texts differ only in that an accent is one character with its letter, or a character of its own."""
    if one is None or one == other or one.isascii() or other.isascii():
        return False
    from unicodedata import normalize

    return normalize("NFC", one) == normalize("NFC", other)


def _unseen(one: str, other: str) -> str:
    """The cause, where two different texts look the same."""
    if reads_alike(one, other):
        return " Their accents are composed differently; copy the one over the other"
    if ("\xa0" in one) != ("\xa0" in other):
        return " One of them has a no-break space"
    return ""
