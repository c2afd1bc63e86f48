"""Whether a planned assertion keeps an existing check's bounds. A plan gives them in words."""

from typing import Literal

from gxsmith.audit.plan.numbers import amounts
from gxsmith.foundry.files.test_plan import AssertionIntent
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.statements import Statement

__all__ = ["bounds_kept"]

_NUMBERING = lazy_regex(
    r"(?i)\b(?:edits?|assertion|entry|test|case|line(?= \d)|change)s?[ \[]#?\d+\b|[\w.-]+\.ya?ml(?::\d+)?"
)
_ONE_SIDED = lazy_regex(r"(?i)\b(?:at (?:least|most)|(?:no )?(?:more|less|fewer) than|or more)\b")
_BOUNDS = ("min", "max")


def bounds_kept(statement: Statement, assertion: AssertionIntent) -> Literal["same", "other", "not given"]:
    """Compare a check's ``min`` and ``max`` with the numbers that an assertion gives."""
    if not statement.is_assertion:
        return "same"
    bounds = {amount for key in _BOUNDS for amount in amounts(str(statement.arguments.get(key, "")))}
    tolerance = assertion.tolerance
    texts = [
        assertion.intent,
        assertion.expected_value,
        *([tolerance.magnitude, tolerance.rationale] if tolerance else []),
    ]
    said = amounts(_NUMBERING.sub("", " ; ".join(str(text) for text in texts if text is not None)))
    if tolerance and tolerance.kind == "delta":
        for middle in amounts(str(assertion.expected_value)):
            said |= {middle + sign * delta for delta in amounts(str(tolerance.magnitude)) for sign in (-1, 1)}
    if bounds <= said:
        return "same"
    if bounds & said and _ONE_SIDED.search(assertion.intent):
        return "other"
    others = said - amounts(" ; ".join(map(str, statement.arguments.values())))
    return "other" if others and statement.value is None else "not given"
