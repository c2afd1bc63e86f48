"""Which values Planemo can use in an assertion, and in the keys beside ``asserts``.

Planemo hands each value to Galaxy's checking code as YAML read it. A value of another type raises there, or can never
be equal to what the run gave.
"""

import json
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from gxsmith.submission.tests.terms import IMAGE_DIMENSIONS

__all__ = ["DIGEST_LENGTHS", "amount_of", "argument_fault", "compile_error", "is_digest", "setting_fault", "truth_of"]

_Rule = Callable[[Any], str | None]
"""Says what a value must be, if it is not that."""

DIGEST_LENGTHS = {"md5": 32, "sha1": 40, "sha256": 64, "sha512": 128}
_METRICS = ("mae", "mse", "rms", "fro", "iou")
_TRUTHS = dict.fromkeys(("true", "yes", "on", "y", "t", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "n", "f", "0"), False)
_PREFIXES = "KMGTPE"
_ATTRIBUTE_NAME = r"(?:\{[^}]*\})?[^\W\d][\w.-]*"  # id, {http://example.org/schema}id
_QUOTES = "must be text; put it in quotes"


def amount_of(value: Any) -> float | None:
    """A count or size, such as ``12``, ``1.5k`` or ``3Mi``, as a number. None if Galaxy cannot read it."""
    if not isinstance(value, str):
        return None if value is None else _number_of(value)
    text = value.upper()
    for power, prefix in enumerate(_PREFIXES, 1):
        for unit, base in ((prefix, 1000), (f"{prefix}I", 1024)):
            if text.endswith(unit):
                number = _number_of(text.removesuffix(unit))
                return None if number is None else number * float(base**power)
    return _number_of(text)


def truth_of(value: Any) -> bool | None:
    """A value as Galaxy reads a switch. None for a text that is neither true nor false."""
    return _TRUTHS.get(value.strip().lower()) if isinstance(value, str) else bool(value)


def is_digest(value: Any, function: str) -> bool:
    """Whether a value is a digest of a hash function, spelt as ``hashlib`` spells it."""
    return isinstance(value, str) and len(value) == DIGEST_LENGTHS[function] and not value.strip("0123456789abcdef")


def compile_error(pattern: str) -> Exception | None:
    """What ``re`` raises when it compiles a pattern. The pattern is never matched with anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return error
    return None


def argument_fault(assertion: str, key: str, value: Any) -> str | None:
    """What is wrong with the value of an assertion's argument, as the end of a sentence."""
    if value is None and key not in _NEVER_NULL:
        return None
    rule = _OWN_ARGUMENTS.get((assertion, key)) or _ARGUMENTS.get(key)
    return rule(value) if rule else None


def setting_fault(key: str, settings: Mapping[str, Any]) -> str | None:
    """What is wrong with the value of one of the keys beside ``asserts``, as the end of a sentence."""
    value = settings[key]
    if value is None and key not in _NEVER_NULL:
        return None
    return _SETTINGS[key](value) if key in _SETTINGS else None


def _number_of(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def _text(value: Any) -> str | None:
    if isinstance(value, list | dict):
        return "must be one text; put it in quotes if it begins with a bracket"
    return None if isinstance(value, str) else _QUOTES


def _filled_text(value: Any) -> str | None:
    return "must not be empty" if value == "" else _text(value)


def _amount(value: Any) -> str | None:
    return "must be a number, which may end in k, M, G, Ki, Mi or Gi" if amount_of(value) is None else None


def _number_or_its_text(value: Any) -> str | None:
    return "must be a number" if _number_of(value) is None else None


def _number(value: Any) -> str | None:
    return None if isinstance(value, int | float) else "must be a plain number, with no quotes or unit"


def _whole_number_or_its_text(value: Any) -> str | None:
    try:
        int(value)
    except (TypeError, ValueError, OverflowError):
        return "must be a whole number"
    return None


def _switch(value: Any) -> str | None:
    return "must be true or false" if truth_of(value) is None else None


def _plain_switch(value: Any) -> str | None:
    """Any text switches these on, even "false"."""
    is_clear = isinstance(value, int) or (isinstance(value, str) and truth_of(value))
    return None if is_clear else "must be true or false, without quotes"


def _pattern(value: Any) -> str | None:
    if not isinstance(value, str):
        return _text(value)
    error = compile_error(value)
    return f"is not a regular expression: {getattr(error, 'msg', error)}" if error else None


def _line_pattern(value: Any) -> str | None:
    """Galaxy puts the pattern between ``^`` and ``$``, where a flag such as ``(?i)`` may not stand."""
    return _text(value) if isinstance(value, list | dict) else _pattern(f"^{value}$")


def _comment_characters(value: Any) -> str | None:
    if value is None:
        return _QUOTES
    return _pattern(f"[^{value}]") if value != "" else None


def _element_path(value: Any) -> str | None:
    from xml.etree import ElementPath, ElementTree

    if not isinstance(value, str):
        return _text(value)
    without_prefixes = re.sub(r"\{[^}]*\}", "", value)  # {http://example.org/schema}name
    if re.search(r"\s", re.sub(r"\[.*\]", "", without_prefixes)):
        return "may have spaces only between square brackets"
    try:
        ElementPath.find(ElementTree.Element("top"), without_prefixes)
    except (SyntaxError, TypeError, KeyError, StopIteration):
        return 'is not a path from the top element, such as "./run/sample[@id]"'
    return None


def _attribute_name(value: Any) -> str | None:
    if not isinstance(value, str):
        return _text(value)
    is_name = not value or re.fullmatch(_ATTRIBUTE_NAME, value)
    return None if is_name else "is not the name of an XML attribute; a namespace stands before it in braces"


def _json_text(value: Any) -> str | None:
    if not isinstance(value, str):
        return "must be JSON in quotes"
    try:
        json.loads(value)
    except (ValueError, RecursionError):
        return 'must be JSON; for a text, use "has_json_property_with_text"'
    return None


def _point(value: Any) -> str | None:
    parts = value.split(",") if isinstance(value, str) else []
    is_point = len(parts) == 2 and None not in map(_number_of, parts)
    return None if is_point else 'must be two numbers in one text, such as "12, 30.5"'


def _labels(value: Any) -> str | None:
    if isinstance(value, str):
        words = [word.strip().lower() for word in value.split(",") if word]
        if all(word in ("true", "false") or _number_of(word) is not None for word in words):
            return None
    return None if isinstance(value, list) else 'must be a list of numbers, or a text such as "1,2"'


def _pinned_labels(value: Any) -> str | None:
    is_list = isinstance(value, str) and not any(_whole_number_or_its_text(word) for word in value.split(",") if word)
    return None if is_list else 'must be whole numbers in one text, such as "1,2"'


def _checksum(value: Any) -> str | None:
    function, _, digest = str(value).partition("$")
    if function not in DIGEST_LENGTHS:
        return f'must begin with one of {", ".join(DIGEST_LENGTHS)} and a "$", as in "sha1$da39..."'
    return _digest_of(function)(digest)


def _digest_of(function: str) -> _Rule:
    wanted = f"must hold {DIGEST_LENGTHS[function]} hexadecimal digits in lower case, as text"
    return lambda value: None if is_digest(value, function) else wanted


def _metric(value: Any) -> str | None:
    return None if value in _METRICS else f"must be one of {', '.join(_METRICS)}"


def _mapping(value: Any) -> str | None:
    return None if isinstance(value, dict) else "must be a mapping"


_NEVER_NULL = ("delta", "eps", "comment", "lines_diff", "metric", "attributes", "expected_sort_order")
"""These have a default that is not null, so an empty entry takes its place."""

_ARGUMENTS: dict[str, _Rule] = {
    **dict.fromkeys(("text", "line", "property", "key", "keys"), _text),
    **dict.fromkeys(("n", "delta", "min", "max", "size", *IMAGE_DIMENSIONS), _amount),
    **dict.fromkeys(("eps", "mean_intensity", "mean_object_size"), _number_or_its_text),
    **dict.fromkeys(("channel", "slice", "frame"), _whole_number_or_its_text),
    **dict.fromkeys(("labels", "exclude_labels"), _labels),
    **dict.fromkeys(("negate", "all"), _switch),
    "expression": _pattern,
    "path": _element_path,
    "attribute": _attribute_name,
    "sep": _filled_text,
    "comment": _comment_characters,
    "center_of_mass": _point,
}
_OWN_ARGUMENTS: dict[tuple[str, str], _Rule] = {
    ("has_line_matching", "expression"): _line_pattern,
    ("has_archive_member", "path"): _pattern,
    ("has_size", "value"): _amount,
    ("has_h5_attribute", "value"): _text,
    ("has_json_property_with_value", "value"): _json_text,
    ("has_json_property_with_text", "text"): lambda value: None,  # it is compared with a JSON value of any type
    **{
        (assertion, bound): _number_or_its_text
        for assertion in ("has_image_mean_intensity", "has_image_mean_object_size")
        for bound in ("min", "max")
    },
}
_SETTINGS: dict[str, _Rule] = {
    **dict.fromkeys(("file", "path"), _filled_text),
    **dict.fromkeys(("delta", "delta_frac", "eps", "count", "min", "max", "expected_sort_order"), _number),
    **dict.fromkeys(("lines_diff", "element_count"), _whole_number_or_its_text),
    **dict.fromkeys(("sort", "decompress"), _plain_switch),
    "location": _text,
    "checksum": _checksum,
    "md5": _digest_of("md5"),
    "metric": _metric,
    "pin_labels": _pinned_labels,
    "attributes": _mapping,
}
