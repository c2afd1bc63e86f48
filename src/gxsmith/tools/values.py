"""One parameter's value: the many ways it is spelt, whether it is legal, and how Galaxy writes it."""

import math
from typing import Any, Literal

from msgspec import Struct

from gxsmith.document import Route
from gxsmith.document.values import as_list
from gxsmith.errors import quoted, suggest
from gxsmith.tools.definition import Parameter
from gxsmith.workflow.state import TRUTH

__all__ = [
    "ProblemKind",
    "StateProblem",
    "as_boolean",
    "as_number",
    "canonical_value",
    "check_value",
    "exported",
    "is_blank",
    "marker",
]

_TRUTH = TRUTH | {"1": True, "0": False}
_LARGEST_EXACT_FLOAT = 2**53
_NEEDS_VALUE = ("integer", "float", "select", "data_column")

ProblemKind = Literal["unknown-parameter", "unknown-port", "illegal-value", "missing"]


class StateProblem(Struct, frozen=True):
    """Something in a step that its tool does not accept.

    ``path`` is flat, as in ``queries_0|input2``. ``route`` leads to the place in the state, for ``Document.locate``.
    Galaxy ignores an ``unknown-parameter``, and old exports often have one left over; the other kinds break a run.
    """

    kind: ProblemKind
    path: str
    message: str
    choices: tuple[str, ...] = ()
    hint: str | None = None
    route: Route = ()


def marker(value: object) -> str | None:
    """ConnectedValue or RuntimeValue, for a value that stands in for one given later. Otherwise None."""
    if not isinstance(value, dict):
        return None
    if "$link" in value:
        return "ConnectedValue"
    kind = value.get("__class__")
    return kind if kind in ("ConnectedValue", "RuntimeValue") else None


def is_blank(value: object) -> bool:
    """Whether a value is null, empty text or an empty list."""
    return value is None or value == "" or value == []


def as_number(value: object) -> int | float | None:
    """Parse a value as a finite number, or return None."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    for kind in (int, float):
        try:
            number = kind(str(value))
        except ValueError:
            continue
        return number if isinstance(number, int) or math.isfinite(number) else None
    return None


def as_boolean(parameter: Parameter, value: object) -> bool | None:
    """Parse a value as a boolean, or return None. A <when> may use the parameter's own words for the two."""
    if isinstance(value, str) and value in parameter.spellings and len(set(parameter.spellings)) == 2:
        return value == parameter.spellings[1]
    return _TRUTH.get(str(value).lower())


def canonical_value(parameter: Parameter, value: Any) -> Any:
    """A value in one spelling, so that "5" equals 5, and "a,b" equals ["b", "a"] for a multiple select."""
    if parameter.type == "boolean" and not marker(value):
        truth = _TRUTH.get(str(value).lower(), as_boolean(parameter, value))
        return value if truth is None else truth
    if marker(value) or is_blank(value):
        return value or None
    if parameter.multiple:
        return sorted(_items(parameter, value))
    if parameter.type in ("integer", "float"):
        return value if (number := as_number(value)) is None else number
    if isinstance(value, list) and len(value) == 1 and parameter.type in ("select", "data_column"):
        value = value[0]
    return value if isinstance(value, list | dict) else _option(parameter, value)


def exported(parameter: Parameter, value: Any) -> Any:
    """A value as Galaxy writes it in ``tool_state``: numbers as text, booleans as they are, several as a list."""
    if value is None or marker(value) or isinstance(value, dict):
        return value
    if parameter.multiple:
        return _items(parameter, value) or None
    meant = canonical_value(parameter, value)
    if parameter.type == "float" and isinstance(meant, int) and abs(meant) < _LARGEST_EXACT_FLOAT:
        return str(float(meant))
    if parameter.type == "integer" and isinstance(meant, float) and meant.is_integer():
        return str(int(meant))
    if meant is None:
        return value
    return meant if isinstance(meant, bool | list) else str(meant)


def check_value(parameter: Parameter, value: Any, path: str | None = None) -> StateProblem | None:
    """What is wrong with giving a parameter this value, or None. Any of Galaxy's spellings will do."""
    path = path or parameter.name
    choices = ("true", "false") if parameter.type == "boolean" else parameter.options or ()
    if marker(value) and not parameter.is_group:
        return None
    if is_blank(value) and value not in choices and not parameter.is_group:
        if parameter.optional or parameter.type not in _NEEDS_VALUE:
            return None
        return StateProblem("missing", path, f"{quoted(path)} needs a value", choices)
    if fault := _fault(parameter, value):
        hint = suggest(value, choices) if choices and isinstance(value, str) else None
        return StateProblem("illegal-value", path, f"{quoted(path)} cannot be {quoted(value)}: {fault}", choices, hint)
    return None


def _fault(parameter: Parameter, value: Any) -> str | None:
    match parameter.type:
        case "conditional" | "repeat" | "section":
            return f"it is a {parameter.type}, which holds other parameters"
        case "data" | "data_collection":
            return "it takes data, through a connection"
        case "rules":
            return None if isinstance(value, dict) else "it takes a mapping of rules"
        case "boolean":
            return None if isinstance(canonical_value(parameter, value), bool) else "it is true or false"
    if isinstance(value, dict):
        return "it takes a plain value"
    if isinstance(value, list) and not parameter.multiple and isinstance(canonical_value(parameter, value), list):
        return "it takes one value"
    if parameter.type in ("integer", "float"):
        return _number_fault(parameter, value)
    if parameter.type == "data_column":
        numbers = [item.strip().removeprefix("c").partition(":")[0] for item in _items(parameter, value)]
        return None if all(n.isdecimal() or "${" in n for n in numbers) else "it takes the number of a column"
    if parameter.options and not set(_items(parameter, value)) <= set(parameter.options):
        return "it is not one of the options"
    return None


def _number_fault(parameter: Parameter, value: Any) -> str | None:
    if isinstance(value, str) and value.startswith("${"):  # filled in when the workflow runs
        return None
    number = as_number(value)
    if parameter.type == "float" and str(value).lower().lstrip("+-") in ("inf", "infinity"):
        number = float(value)
    if number is None or (parameter.type == "integer" and number != int(number)):
        return "it takes a whole number" if parameter.type == "integer" else "it takes a number"
    if parameter.min is not None and number < parameter.min:
        return f"the least is {parameter.min:.15g}"
    if parameter.max is not None and number > parameter.max:
        return f"the most is {parameter.max:.15g}"
    return None


def _items(parameter: Parameter, value: Any) -> list[str]:
    if isinstance(value, str) and parameter.multiple and value not in (parameter.options or ()):
        value = [item.strip() for item in value.split(",") if item]
    return [_option(parameter, item) for item in as_list(value)]


def _option(parameter: Parameter, value: Any) -> str:
    """A scalar as text. YAML reads an unquoted ``yes`` or ``1.0`` as another type, so look for the option it was."""
    options = parameter.options or ()
    if isinstance(value, bool):
        words = [option for option in options if not option.isdecimal() and _TRUTH.get(option.lower()) is value]
        return words[0] if len(words) == 1 else str(value).lower()
    if isinstance(value, int | float) and str(value) not in options:
        return next((option for option in options if as_number(option) == value), str(value))
    return str(value)
