"""An input's settings as they reach Galaxy's importer, and what it asks of them."""

import re
import warnings
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.document.values import list_or_empty
from gxsmith.errors import quoted, suggest
from gxsmith.patterns import lazy_regex
from gxsmith.validation.importing.shapes import Text, misfits
from gxsmith.validation.subject import raw_of
from gxsmith.workflow import Step
from gxsmith.workflow.state import decode_state

__all__ = ["Problem", "collection_problems", "column_problems", "setting_problems", "validator_problems"]

_COLLECTION_LEVELS = ("list", "paired", "paired_or_unpaired", "record")
_SAMPLE_SHEETS = ("sample_sheet", "sample_sheet:paired", "sample_sheet:paired_or_unpaired", "sample_sheet:record")
_COLUMN_NAME = lazy_regex(r"[\w\- ?]*\n?")
"""Such as ``replicate 1`` or ``is_control?``."""
_COLUMN_VALUES = {"string": (str,), "int": (int,), "float": (int, float), "boolean": (bool,)}
_TEXT_VALIDATORS = ("regex", "length", "empty_field")
_VALIDATORS_BY_TYPE = {
    "text": _TEXT_VALIDATORS,
    "directory_uri": _TEXT_VALIDATORS,
    "integer": ("in_range",),
    "float": ("in_range",),
}
_COLUMN_VALIDATORS = ("regex", "in_range", "length")
_REGEX_EXTENSIONS = (
    (r"\\[pP](?:\{[^}]*\}|\w)|\\[hXRKGmMz]", "a"),  # \p{Lu}, \h
    (r"\(\?(?:P?<\w+>|<[=!]|\|)", "("),  # (?<year>, (?<=a+, (?|
    (r"\(\?[a-zV01-]+\)", ""),  # a(?i)b
)
"""What Galaxy's ``regex`` library adds to Python's ``re``, each with plain syntax of the same build."""


class Problem(NamedTuple):
    """Something that the importer refuses."""

    message: str
    place: Place
    hint: str | None = None


class _Option(Struct):
    value: Any
    label: Any


class _DataSettings(Struct):
    name: str | int | None = None
    format: str | list[str] | None = None


class _CollectionSettings(_DataSettings):
    collection_type: Text = None
    column_definitions: list[dict[str, Any]] | None = None


class _Choices(Struct, kw_only=True):
    restrictions: list[str | _Option] | str | None = None
    suggestions: list[str | _Option] | str | None = None


class _ParameterSettings(_Choices):
    parameter_type: Literal["text", "integer", "float", "boolean", "color", "directory_uri"]
    validators: list[dict[str, Any]] | None = None


class _Validator(Struct, kw_only=True, forbid_unknown_fields=True):
    type: str
    message: Text = None
    negate: bool = False
    implicit: bool = False


class _RegexValidator(_Validator):
    expression: str


class _RangeValidator(_Validator):
    min: float | None = None
    max: float | None = None
    exclude_min: bool = False
    exclude_max: bool = False


class _LengthValidator(_Validator):
    min: int | None = None
    max: int | None = None


_Cell = str | float | bool | None


class _Column(Struct, forbid_unknown_fields=True):
    name: str
    type: Literal["string", "int", "float", "boolean", "element_identifier"]
    optional: bool
    description: Text = None
    default_value: _Cell = None
    restrictions: list[_Cell] | None = None
    suggestions: list[_Cell] | None = None
    validators: list[dict[str, Any]] | None = None


_NATIVE_SETTINGS: dict[str, type[Struct]] = {
    "data": _DataSettings,
    "collection": _CollectionSettings,
    "parameter": _ParameterSettings,
}
_VALIDATORS: dict[str, type[Struct]] = {
    "regex": _RegexValidator,
    "in_range": _RangeValidator,
    "length": _LengthValidator,
}


def _settings(step: Step) -> tuple[dict[str, Any], Place]:
    """The settings as the file has them, and their place."""
    raw = raw_of(step)
    if step.workflow.format == "ga":
        return decode_state(raw.get("tool_state")) or {}, step.at("definition")
    return raw, step.at()


def _misfits(value: Any, place: Place, shape: type[Struct], *, is_lax: bool = False) -> list[Problem]:
    return [Problem(found.message, found.place, found.hint) for found in misfits(value, place, shape, is_lax=is_lax)]


def setting_problems(step: Step) -> Iterator[Problem]:
    """The settings of the wrong type. In gxformat2, only those that its converter passes on unread are left."""
    settings, place = _settings(step)
    if step.workflow.format == "ga":
        yield from _misfits(settings, place, _NATIVE_SETTINGS[step.kind])
        if isinstance(stored := place.value, str) and stored.strip() == "null":
            yield Problem('"tool_state" must hold a JSON object', place)
    elif step.kind == "parameter" and step.definition["type"] != "text":
        yield from _misfits(settings, place, _Choices)


def collection_problems(step: Step) -> Iterator[Problem]:
    """A collection type that Galaxy does not have."""
    written = step.definition.get("collection_type")
    if not isinstance(written, str) or written in _SAMPLE_SHEETS:
        return
    unknown = [level for level in written.split(":") if level not in _COLLECTION_LEVELS]
    if unknown:
        usual = f'join {", ".join(_COLLECTION_LEVELS)} with ":", or use one of {", ".join(_SAMPLE_SHEETS)}'
        hint = suggest(unknown[0], _COLLECTION_LEVELS) or usual
        yield Problem(f"{quoted(written)} is no collection type", step.at("definition", "collection_type"), hint)


def column_problems(step: Step) -> Iterator[Problem]:
    """What is wrong with the columns of a sample sheet."""
    settings, place = _settings(step)
    is_converted = step.workflow.format != "ga"
    for index, column in enumerate(list_or_empty(settings.get("column_definitions"))):
        at = place.join("column_definitions", index)
        if not isinstance(column, dict):
            continue
        if is_converted:  # the converter fills in the type, and leaves out what is null
            column = {"type": "string"} | {
                key: value for key, value in column.items() if value is not None or key == "type"
            }
        problems = _misfits(column, at, _Column, is_lax=is_converted)
        yield from problems or _column_value_problems(column, at)


def _column_value_problems(column: dict[str, Any], place: Place) -> Iterator[Problem]:
    name, default = column["name"], column.get("default_value")
    if not _COLUMN_NAME.fullmatch(name):
        hint = 'use letters, digits, spaces, "_", "-" and "?"'
        yield Problem(f"the column name {quoted(name)} has a character that Galaxy refuses", place / "name", hint)
    if default is not None and not isinstance(default, _COLUMN_VALUES.get(column["type"], object)):
        message = f"the default {quoted(default)} of the column {quoted(name)} is not of type {column['type']}"
        yield Problem(message, place / "default_value")
    for index, validator in enumerate(column.get("validators") or ()):
        at = place.join("validators", index)
        yield from _validator_problems(validator, at, _COLUMN_VALIDATORS, "a column", is_lax=False)


def validator_problems(step: Step) -> Iterator[Problem]:
    """What is wrong with the validators of a parameter input."""
    settings, place = _settings(step)
    kind = step.definition["type"]
    is_converted = step.workflow.format != "ga"
    if is_converted and kind != "text":
        yield from _inverted_range(settings, place)
        return
    for index, validator in enumerate(list_or_empty(settings.get("validators"))):
        if not isinstance(validator, dict):
            continue
        if is_converted:
            validator = {"type": "regex"} | {key: value for key, value in validator.items() if value is not None}
        elif _is_plain_range(validator, kind):
            validator = {key: validator.get(key) for key in ("type", "min", "max")}
        allowed = _VALIDATORS_BY_TYPE.get(kind, ())
        at = place.join("validators", index)
        yield from _validator_problems(validator, at, allowed, f"an input of type {kind}", is_lax=True)


def _is_plain_range(validator: dict[str, Any], kind: str) -> bool:
    """Whether Galaxy reads only ``min`` and ``max`` of a validator, as it does when nothing else is set."""
    numbers = int | None if kind == "integer" else int | float | None
    keys = {key for key, value in validator.items() if value not in (None, False)}
    return (
        keys <= {"type", "min", "max"}
        and validator.get("type") == "in_range"
        and all(isinstance(validator.get(key), numbers) for key in ("min", "max"))
    )


def _validator_problems(
    validator: dict[str, Any], place: Place, allowed: tuple[str, ...], owner: str, *, is_lax: bool
) -> Iterator[Problem]:
    kind = validator.get("type")
    if kind not in allowed:
        hint = f"use {' or '.join(allowed)}" if allowed else "remove it"
        yield Problem(f"{owner} cannot have a validator of type {quoted(kind)}", place, hint)
    elif problems := _misfits(validator, place, _VALIDATORS.get(kind, _Validator), is_lax=is_lax):
        yield from problems
    elif kind == "regex" and (reason := _regex_fault(validator["expression"])):
        yield Problem(f"{quoted(validator['expression'])} is no regular expression: {reason}", place / "expression")
    elif kind == "in_range":
        yield from _inverted_range(validator, place)


def _inverted_range(limits: dict[str, Any], place: Place) -> Iterator[Problem]:
    try:
        is_inverted = float(limits["min"]) > float(limits["max"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return
    if is_inverted:
        yield Problem(f"the minimum {limits['min']} is greater than the maximum {limits['max']}", place / "min")


def _regex_fault(expression: str) -> str | None:
    """Why Galaxy cannot compile a pattern, or None if it can."""
    fault = _compile_fault(expression)
    if fault is None:
        return None
    for extension, plain in _REGEX_EXTENSIONS:
        expression = re.sub(extension, plain, expression)
    return _compile_fault(expression) and fault


def _compile_fault(expression: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(expression)
    except (re.error, RecursionError, OverflowError) as error:
        return str(error)
    return None
