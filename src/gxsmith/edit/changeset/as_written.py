"""Keep a change-set's values as their author spelt them.

YAML 1.1 reads ``010`` as 8, ``no`` as false, ``1.10`` as 1.1 and ``12:30`` as 750. To a Galaxy tool they are text.
Such a value is therefore taken as text, unless its place is known to hold a number or a truth value.
"""

import json
from typing import Any

from msgspec import inspect

from gxsmith.document import Place
from gxsmith.document.yaml.style import YamlStyle
from gxsmith.edit.anchors import Port, Selector

__all__ = ["as_declared", "parameter_value", "record_value", "text_list"]

# Keys of Galaxy's own records: workflows, validators, comments, test jobs and assertions.
_TEXT_KEYS = frozenset(("color", "element", "expression", "identifier", "label", "line", "message", "name", "text"))
_TRUTH_KEYS = frozenset(
    (
        *("optional", "multiple", "negate", "restrictOnConnections", "exclude_min", "exclude_max", "implicit"),
        *("hide", "delete_intermediate_datasets", "bold", "italic", "sort", "decompress", "deferred", "all"),
    )
)
_NUMBER_KEYS = frozenset(
    (
        *("min", "max", "n", "delta", "delta_frac", "eps", "size", "count", "lines_diff", "test", "mean_intensity"),
        *("left", "top", "position", "width", "height", "text_size", "thickness"),
    )
)
_PARAMETER_KEYS = frozenset(("state", "tool_state"))
_DEFAULT_KEYS = frozenset(("default", "default_value", "value"))
_NUMBER_TYPES = ("int", "integer", "long", "float", "double")


def as_declared(value: Any, wanted: inspect.Type, place: Place) -> Any:
    """Read a value for a field of a declared type. Where the type is text, a number or boolean stays as written."""
    options = wanted.types if isinstance(wanted, inspect.UnionType) else (wanted,)
    for option in options:
        if isinstance(option, inspect.AnyType):
            return record_value(value, place)
        if isinstance(option, inspect.ListType) and isinstance(value, list):
            return [as_declared(item, option.item_type, place / index) for index, item in enumerate(value)]
        if isinstance(option, inspect.DictType) and isinstance(value, dict):
            if isinstance(option.value_type, inspect.AnyType):
                return record_value(value, place)
            return {_key(key, place): as_declared(item, option.value_type, place / key) for key, item in value.items()}
        if isinstance(option, inspect.StructType) and isinstance(value, dict):
            return _struct(value, option, place)
    kinds = {type(option) for option in options}
    if inspect.IntType in kinds:
        return _number(value, place)
    if inspect.StrType not in kinds or inspect.BoolType in kinds:
        return value
    is_anchor = any(isinstance(option, inspect.StructType) and option.cls in (Selector, Port) for option in options)
    if is_anchor and type(value) is int:
        return parameter_value(value, place)  # an anchor such as 5 may be a label or an index, and has to say which
    return _text(value, place)


def text_list(items: list[Any], place: Place) -> list[Any]:
    """Read each item of a list as text, so that ``1.10`` stays ``"1.10"``."""
    return [_text(item, place / index) for index, item in enumerate(items)]


def parameter_value(value: Any, place: Place) -> Any:
    """Read a tool's parameter or group of parameters.

    A number or boolean that would be written back differently, such as ``010`` or ``no``, is kept as text.
    """
    if isinstance(value, dict):
        return {_key(key, place): parameter_value(item, place / key) for key, item in value.items()}
    if isinstance(value, list):
        return [parameter_value(item, place / index) for index, item in enumerate(value)]
    if value is None:
        return place.document.null_word(place.route)
    if not isinstance(value, int | float):
        return value
    text = _text(value, place)
    return value if text in (json.dumps(value), YamlStyle().scalar(value)) else text


def record_value(value: Any, place: Place) -> Any:
    """As ``parameter_value``, for one of Galaxy's own records, where a key such as ``optional`` tells the type."""
    if isinstance(value, dict):
        return {_key(key, place): _record_field(value, key, place / key) for key in value}
    if isinstance(value, list):
        return [record_value(item, place / index) for index, item in enumerate(value)]
    return parameter_value(value, place)


def _struct(value: dict[Any, Any], struct: inspect.StructType, place: Place) -> dict[Any, Any]:
    fields = dict(value)
    for field in struct.fields:
        key = field.encode_name
        if key in value and key in _PARAMETER_KEYS:
            fields[key] = parameter_value(value[key], place / key)
        elif key in value:
            fields[key] = as_declared(value[key], field.type, place / key)
    return fields


def _record_field(record: dict[Any, Any], key: Any, place: Place) -> Any:
    value = record[key]
    declared = record.get("type") if key in _DEFAULT_KEYS else None
    if key in _PARAMETER_KEYS:
        return parameter_value(value, place)
    if isinstance(value, bool) and (key in _TRUTH_KEYS or declared == "boolean"):
        return value
    if key in _NUMBER_KEYS or declared in _NUMBER_TYPES:
        return _number(value, place)
    if key in _TEXT_KEYS and isinstance(value, int | float):
        return _text(value, place)
    return record_value(value, place)


def _number(value: Any, place: Place) -> Any:
    """A number, or a list of them, read in base ten: ``010`` is 10, and ``12:30`` is no number."""
    if isinstance(value, list):
        return [_number(item, place / index) for index, item in enumerate(value)]
    spelt = record_value(value, place)
    if type(value) not in (int, float):
        return spelt
    try:
        return type(value)(spelt)
    except ValueError:
        return spelt


def _text(value: Any, place: Place) -> Any:
    return place.document.written(place.route) if isinstance(value, int | float) else value


def _key(key: Any, place: Place) -> str:
    return key if isinstance(key, str) else place.document.written_key((*place.route, key))
