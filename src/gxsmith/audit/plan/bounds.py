"""Whether a planned assertion keeps an existing check's bounds. A plan gives them in words."""

import re
from typing import Literal

from gxsmith.artifacts.test_plan import AssertionIntent
from gxsmith.testplan.baseline import Statement

__all__ = ["bounds_kept"]

_AMOUNT = re.compile(
    r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?) ?(?:([kMG])(i)?B?)?(?![\w])", re.IGNORECASE
)  # "80k", "1,200"
_NUMBERING = re.compile(r"(?i)\b(?:edits?|entry|test|case|line(?= \d)|change)s?[ \[]#?\d+\b|[\w.-]+\.ya?ml(?::\d+)?")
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
    others = said - _amounts(" ; ".join(map(str, statement.arguments.values())))
    return "other" if others and statement.value is None else "not given"


def _amounts(text: str) -> set[float]:
    found = set()
    for digits, prefix, is_binary in _AMOUNT.findall(text):
        found.add(float(digits.replace(",", "")) * (1024 if is_binary else 1000) ** _POWERS.get(prefix.lower(), 0))
    return found
