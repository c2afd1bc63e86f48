"""Whether a planned assertion keeps an existing check's bounds. A plan gives them in words."""

import re
from typing import Literal

from gxsmith.foundry.files.test_plan import AssertionIntent
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.statements import Statement

__all__ = ["bounds_kept"]

_AMOUNT = lazy_regex(
    r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?) ?(?:([kMG])(i)?B?)?(?![\w])", re.IGNORECASE
)  # "80k", "1,200"
_NUMBERING = lazy_regex(
    r"(?i)\b(?:edits?|assertion|entry|test|case|line(?= \d)|change)s?[ \[]#?\d+\b|[\w.-]+\.ya?ml(?::\d+)?"
)
_RANGE = lazy_regex(r"(?i)(?<![\w.,])([\d.]+) ?(?:-|\u2013|to|and) ?([\d.]+) ?([kMG]i?B?)\b")  # "80-86 kB"
_ONE_SIDED = lazy_regex(r"(?i)\b(?:at (?:least|most)|(?:no )?(?:more|less|fewer) than|or more)\b")
_POWERS = {"k": 1, "m": 2, "g": 3}
_BOUNDS = ("min", "max")


def bounds_kept(statement: Statement, assertion: AssertionIntent) -> Literal["same", "other", "not given"]:
    """Compare a check's ``min`` and ``max`` with the numbers that an assertion gives."""
    if not statement.is_assertion:
        return "same"
    bounds = {amount for key in _BOUNDS for amount in _amounts(str(statement.arguments.get(key, "")))}
    tolerance = assertion.tolerance
    texts = [
        assertion.intent,
        assertion.expected_value,
        *([tolerance.magnitude, tolerance.rationale] if tolerance else []),
    ]
    said = _amounts(_NUMBERING.sub("", " ; ".join(str(text) for text in texts if text is not None)))
    if tolerance and tolerance.kind == "delta":
        for middle in _amounts(str(assertion.expected_value)):
            said |= {middle + sign * delta for delta in _amounts(str(tolerance.magnitude)) for sign in (-1, 1)}
    if bounds <= said:
        return "same"
    if bounds & said and _ONE_SIDED.search(assertion.intent):
        return "other"
    others = said - _amounts(" ; ".join(map(str, statement.arguments.values())))
    return "other" if others and statement.value is None else "not given"


def _amounts(text: str) -> set[float]:
    found = set()
    text = _RANGE.sub(r"\1\3 to \2\3", text)
    for digits, prefix, is_binary in _AMOUNT.findall(text):
        found.add(float(digits.replace(",", "")) * (1024 if is_binary else 1000) ** _POWERS.get(prefix.lower(), 0))
    return found
