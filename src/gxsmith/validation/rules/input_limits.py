"""Checks of an input's validators, and of the columns of a sample sheet, as Galaxy's importer makes them."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.document.values import list_or_empty
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.shapes import Text, finding_in, is_left_open, misfits, settings_place
from gxsmith.validation.subject import ERROR, Subject, check
from gxsmith.workflow import Step

if TYPE_CHECKING:
    from gxsmith.foundry.files.conform import Misfit

__all__: list[str] = []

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


class _Problem(Struct, frozen=True):
    """Something that the importer refuses."""

    message: str
    place: Place
    hint: str | None = None


_Problems = Iterator["_Problem | Misfit"]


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


_VALIDATORS: dict[str, type[Struct]] = {
    "regex": _RegexValidator,
    "in_range": _RangeValidator,
    "length": _LengthValidator,
}


def _column_problems(step: Step, settings: dict[str, Any]) -> _Problems:
    """What is wrong with the columns of a sample sheet."""
    place = settings_place(step)
    is_converted = step.workflow.format != "ga"
    for index, column in enumerate(list_or_empty(settings.get("column_definitions"))):
        at = place.join("column_definitions", index)
        if not isinstance(column, dict):
            continue
        if is_converted:  # the converter fills in the type, and leaves out what is null
            column = {"type": "string"} | {
                key: value for key, value in column.items() if value is not None or key == "type"
            }
        problems = misfits(column, at, _Column, is_lax=is_converted)
        yield from problems or _column_value_problems(column, at)


def _column_value_problems(column: dict[str, Any], place: Place) -> _Problems:
    name, default = column["name"], column.get("default_value")
    if not _COLUMN_NAME.fullmatch(name):
        hint = 'use letters, digits, spaces, "_", "-" and "?"'
        yield _Problem(f"the column name {quoted(name)} has a character that Galaxy refuses", place / "name", hint)
    if default is not None and not isinstance(default, _COLUMN_VALUES.get(column["type"], object)):
        message = f"the default {quoted(default)} of the column {quoted(name)} is not of type {column['type']}"
        yield _Problem(message, place / "default_value")
    for index, validator in enumerate(column.get("validators") or ()):
        at = place.join("validators", index)
        yield from _validator_problems(validator, at, _COLUMN_VALIDATORS, "a column", is_lax=False)


def _input_validator_problems(step: Step, settings: dict[str, Any]) -> _Problems:
    """What is wrong with the validators of a parameter input."""
    place = settings_place(step)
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
) -> _Problems:
    kind = validator.get("type")
    if kind not in allowed:
        hint = f"use {' or '.join(allowed)}" if allowed else "remove it"
        yield _Problem(f"{owner} cannot have a validator of type {quoted(kind)}", place, hint)
    elif problems := misfits(validator, place, _VALIDATORS.get(kind, _Validator), is_lax=is_lax):
        yield from problems
    elif kind == "regex":
        yield from _pattern_problems(validator["expression"], place / "expression")
    elif kind == "in_range":
        yield from _inverted_range(validator, place)


def _inverted_range(limits: dict[str, Any], place: Place) -> _Problems:
    try:
        is_inverted = float(limits["min"]) > float(limits["max"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return
    if is_inverted:
        yield _Problem(f"the minimum {limits['min']} is greater than the maximum {limits['max']}", place / "min")


def _pattern_problems(pattern: str, place: Place) -> _Problems:
    from gxsmith.validation.input_patterns import pattern_fault

    if fault := pattern_fault(pattern):
        yield _Problem(f"{quoted(pattern)} is no regular expression: {fault}", place)


def _findings(
    subject: Subject, problems_of: Callable[[Step, dict[str, Any]], _Problems], kind: str
) -> Iterator[Finding]:
    """The problems of every input of one kind."""
    for step, settings in subject.input_settings.items():
        if step.kind == kind:
            for problem in problems_of(step, settings):
                if not is_left_open(subject, problem.place):
                    yield finding_in(step, problem.message, problem.place, problem.hint)


@check("input-columns", ERROR)
def input_columns(subject: Subject) -> Iterator[Finding]:
    """Each column of a sample sheet has a plain name, a type, `optional`, and a default of its type.

    Galaxy refuses the import otherwise, and also for a key that it does not know.

    Fails:
        workflow > inputs > Plots: {optional: true, column_definitions: [{name: site}]}
    Passes:
        workflow > inputs > Plots: {optional: true, column_definitions: [{name: site, optional: true}]}
    """
    return _findings(subject, _column_problems, "collection")


@check("input-validator", ERROR)
def input_validator(subject: Subject) -> Iterator[Finding]:
    """An input's validators suit its type, and each is well formed.

    Galaxy refuses to import a pattern that does not compile, a range on a text, or an unknown key. With a minimum
    above the maximum, no run can start.

    Fails:
        workflow > inputs > Site: {type: text, optional: true, validators: [{type: regex, expression: "(north"}]}
    Passes:
        workflow > inputs > Site: {type: text, optional: true, validators: [{type: regex, expression: "north"}]}
    """
    return _findings(subject, _input_validator_problems, "parameter")
