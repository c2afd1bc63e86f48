"""The limits that a workflow input sets on its value: a range, a length, or a list of choices."""

from collections.abc import Iterator, Mapping
from typing import Any

__all__ = ["as_number", "bounds", "choices", "validator_fault", "validators_of"]


def bounds(definition: Mapping[str, Any]) -> tuple[float | None, float | None]:
    """The least and the most that an input of a number allows."""
    if not definition.get("validators"):
        return None, None
    ranges = [validator for validator in validators_of(definition, "in_range") if not validator.get("negate")]
    lows = [low for validator in ranges if (low := as_number(validator.get("min"))) is not None]
    highs = [high for validator in ranges if (high := as_number(validator.get("max"))) is not None]
    return max(lows, default=None), min(highs, default=None)


def choices(definition: Mapping[str, Any]) -> tuple[str, ...]:
    """The texts that an input is restricted to."""
    listed = definition.get("restrictions")
    if not isinstance(listed, list):
        return ()
    return tuple(str(item.get("value") if isinstance(item, dict) else item) for item in listed)


def validator_fault(definition: Mapping[str, Any], value: Any) -> str | None:
    """Why an input's validators of range or length refuse a value, or None. A workflow's patterns are never run."""
    if not definition.get("validators"):
        return None
    number = as_number(value) if definition.get("type") in ("integer", "float") else None
    length = len(value) if isinstance(value, str) and definition.get("type") == "text" else None
    for name, noun, measure in (("in_range", "it", number), ("length", "its length", length)):
        for validator in validators_of(definition, name):
            if measure is not None and _is_within(measure, validator) == bool(validator.get("negate")):
                return f"{noun} must {'not ' if validator.get('negate') else ''}be {_limits(validator)}"
    return None


def validators_of(definition: Mapping[str, Any], name: str) -> Iterator[Mapping[str, Any]]:
    """An input's validators of one type."""
    for validator in definition.get("validators") or ():
        if isinstance(validator, Mapping) and validator.get("type") == name:
            yield validator


def _is_within(number: float, validator: Mapping[str, Any]) -> bool:
    low, high = as_number(validator.get("min")), as_number(validator.get("max"))
    if low is not None and (number < low or (number == low and validator.get("exclude_min"))):
        return False
    return high is None or number < high or (number == high and not validator.get("exclude_max"))


def _limits(validator: Mapping[str, Any]) -> str:
    words = {
        "min": "more than" if validator.get("exclude_min") else "at least",
        "max": "less than" if validator.get("exclude_max") else "at most",
    }
    return " and ".join(f"{word} {validator[end]}" for end, word in words.items() if validator.get(end) is not None)


def as_number(value: object) -> int | float | None:
    """A value as a finite number, or None. Few workflows need the parser of tools' values, which is slow to import."""
    if value is None or type(value) is int:
        return value
    from gxsmith.tools import values

    return values.as_number(value)
