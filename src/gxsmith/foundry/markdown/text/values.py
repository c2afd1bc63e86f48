"""Turn written values into typed ones. The present value gives the type and the scale."""

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any

from gxsmith.document import Place, parse
from gxsmith.edit.changeset.as_written import parameter_value
from gxsmith.errors import GxsmithError
from gxsmith.foundry.markdown.text.mentions import Mention
from gxsmith.foundry.markdown.words import says, starts_with
from gxsmith.workflow.state import ABSENT, TRUTH, meaning

__all__ = ["as_number", "as_truth", "fits", "is_plain", "is_same", "plain_number", "readings_of", "typed", "value_of"]

_MULTIPLES = {"k": 3, "kb": 3, "kbp": 3, "thousand": 3, "M": 6, "mb": 6, "mbp": 6, "million": 6, "gb": 9, "billion": 9}
_SAME_SCALE = 30
"""Two amounts are on one scale if neither is this many times the other."""


def typed(text: str) -> Any:
    """A value as YAML reads it. One that YAML would respell or cannot read is the text itself.

    >>> typed("20"), typed("0.10"), typed("no"), typed("['a']")
    (20, '0.10', 'no', ['a'])
    """
    try:
        document = parse(f"v: {text}", "value")
        value = document.data["v"]
    except (GxsmithError, TypeError):
        return text
    if isinstance(value, list):
        return parameter_value(value, Place(document, ("v",)))
    return value if text[:1] in ("'", '"') or json.dumps(value, default=str) == text else text


def value_of(mention: Mention, present: Any = ABSENT) -> Any:
    """The value that a mention spells."""
    if mention.style == "number":
        return typed(mention.text.replace(",", ""))
    if as_number(present) is not None and re.fullmatch(r"\d{1,3}(?:,\d{3})+", mention.text):
        return typed(mention.text.replace(",", ""))
    value = typed(mention.text)
    is_text = isinstance(present, str) and as_number(present) is None and as_truth(present) is None
    if (mention.style == "quoted" and not mention.text) or (is_text and isinstance(value, list)):
        return mention.text
    return value


def as_number(value: Any) -> Decimal | None:
    """The amount that a value is, if it is one."""
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < 400 else None


def as_truth(value: Any) -> bool | None:
    """The truth that a value is, if it is one."""
    return {"true": True, "false": False}.get(str(value).lower())


def is_same(one: Any, other: Any) -> bool:
    """Whether two values differ only in spelling."""
    if isinstance(one, list) != isinstance(other, list):
        one, other = (value if isinstance(value, list) else [value] for value in (one, other))
    if as_truth(one) is not None:
        return as_truth(one) == TRUTH.get(str(other).lower())
    return meaning(one) == meaning(other) or (as_number(one) is not None and as_number(one) == as_number(other))


def fits(mention: Mention, present: Any) -> bool:
    """Whether a mention can be a value of the same type as the present one."""
    value = value_of(mention, present)
    if value is None or (mention.is_cited and value == ""):
        return True
    if as_truth(present) is not None:
        return str(value).lower() in TRUTH
    if as_number(present) is not None:
        return as_number(value) is not None or mention.is_cited
    return mention.is_cited or mention.style == "word" or present in (ABSENT, None, "") or isinstance(present, list)


def is_plain(mention: Mention) -> bool:
    """Whether a number stands for itself: it has no unit that scales it, and is not relative to another."""
    return not (
        _is_relative(mention)
        or _multiple(mention)
        or _is_percentage(mention)
        or starts_with(mention.after, "other_units")
    )


def readings_of(mention: Mention, present: Any) -> tuple[Any, list[Any]]:
    """For a scaled or relative number: the value that is certain, or else ``ABSENT``, and all that it can be."""
    number, now = mention.amount, as_number(present)
    if number is None:
        return ABSENT, []
    if _is_relative(mention):
        return _relative(mention, number, now) if now is not None else (ABSENT, [])
    if _is_percentage(mention):
        amounts = [number, number / 100]
        likely = [] if not now or now == 1 else [amounts[1] if now < 1 else amounts[0]]
    else:
        exponent = _multiple(mention)
        amounts = [number.scaleb(power) for power in range(0, exponent + 1, 3)]
        likely = [one for one in amounts if exponent and now and 1 / _SAME_SCALE < one / now < _SAME_SCALE]
        if likely and likely[0] != amounts[-1] and not _gives_present_alike(mention, now):
            likely = []  # a small present value alone does not show that the parameter counts in thousands
        amounts += [number * factor for factor in (60, 1000, 1024, 3600)]
    return plain_number(likely[0]) if len(likely) == 1 else ABSENT, [plain_number(amount) for amount in amounts]


def _gives_present_alike(mention: Mention, now: Decimal | None) -> bool:
    """Whether the clause gives the present value in the same unit, as "from 4 Mb to 5 Mb" does where it is 4."""
    return any(other.amount == now and _multiple(other) in (0, _multiple(mention)) for other in mention.clause.mentions)


def _relative(mention: Mention, number: Decimal, now: Decimal) -> tuple[Any, list[Any]]:
    step = now * number / 100 if _is_percentage(mention) else number
    amounts = [now + step, now - step, now * number, now / number if number else now]
    raises, lowers = says(mention.clause.text, "raises"), says(mention.clause.text, "lowers")
    is_factor = re.match(r"[ -]?(?:times|x|fold)\b", mention.after) or "factor" in mention.before
    certain = ABSENT
    if bool(raises) != bool(lowers) and not (is_factor or _is_percentage(mention) or _multiple(mention)):
        certain = plain_number(amounts[0] if raises else amounts[1])
    return certain, [plain_number(amount) for amount in amounts]


def _is_relative(mention: Mention) -> bool:
    is_by = re.search(r"\b(?:by|factor of|add|subtract|plus|minus|another) $", mention.before, re.IGNORECASE)
    return bool(is_by) or (starts_with(mention.after, "relative") and mention.after[:1] in " -x")


def _is_percentage(mention: Mention) -> bool:
    return bool(re.match(r" ?(?:%|per ?cent)", mention.after))


def _multiple(mention: Mention) -> int:
    unit = re.match(r" ?([A-Za-z]+)\b", mention.after)
    return _MULTIPLES.get(unit[1]) or _MULTIPLES.get(unit[1].lower(), 0) if unit else 0


def plain_number(amount: Decimal) -> int | float:
    """An amount as a whole number, if it is one."""
    return int(amount) if amount == amount.to_integral_value() else float(amount)
