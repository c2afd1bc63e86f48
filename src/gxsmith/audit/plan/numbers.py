"""The numbers in a text, however they are spelt."""

import re
from typing import Any

from gxsmith.audit.claims import mentions
from gxsmith.patterns import lazy_regex

__all__ = ["amounts", "gives"]

_AMOUNT = lazy_regex(
    r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?) ?(?:([kMG])(i)?B?)?(?![\w])", re.IGNORECASE
)  # "80k", "1,200"
_RANGE = lazy_regex(r"(?i)(?<![\w.,])([\d.]+) ?(?:-|\u2013|to|and) ?([\d.]+) ?([kMG]i?B?)\b")  # "80-86 kB"
_POWERS = {"k": 1, "m": 2, "g": 3}
_GROUPED = lazy_regex(r"(?<![\w.,])\d{1,3}(?:[,_ \u00a0\u202f]\d{3})+(?!\d)")  # "1,200", "1 200"
_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)


def amounts(text: str) -> set[float]:
    """The numbers that are written in digits, each scaled by its prefix."""
    found = set()
    text = _RANGE.sub(r"\1\3 to \2\3", text)
    for digits, prefix, is_binary in _AMOUNT.findall(text):
        found.add(float(digits.replace(",", "")) * (1024 if is_binary else 1000) ** _POWERS.get(prefix.lower(), 0))
    return found


def gives(text: str, value: Any) -> bool:
    """Whether a value stands in a text. A number may have separators or a unit, or be a word."""
    if not re.fullmatch(r"\d+(?:\.\d+)?", str(value)):
        return mentions(text, str(value))
    joined = _GROUPED.sub(lambda match: re.sub(r"\D", "", match[0]), text)
    words = {number for number, word in enumerate(_WORDS) if mentions(text.lower(), word)}
    is_part_of_text = isinstance(value, str) and mentions(text, value)
    return is_part_of_text or mentions(joined, str(value)) or float(value) in amounts(text) | words
