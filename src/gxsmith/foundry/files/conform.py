"""Fit another producer's values to a typed record, and list every place where they depart from it."""

from typing import Any, TypeVar

import msgspec
from msgspec import inspect as types

from gxsmith.document import Place
from gxsmith.errors import quoted, suggest

__all__ = ["Misfit", "conform"]

T = TypeVar("T")

_PLAIN: dict[type, tuple[tuple[type, ...], str, Any]] = {
    types.NoneType: ((type(None),), "null", None),
    types.StrType: ((str,), "text", ""),
    types.BoolType: ((bool,), "true or false", False),
    types.IntType: ((int,), "a whole number", 0),
    types.FloatType: ((int, float), "a number", 0.0),
    types.ListType: ((list,), "a list", []),
    types.DictType: ((dict,), "a mapping", {}),
    types.StructType: ((dict,), "a mapping", {}),
}
"""For each kind of type: the values that fit, its name in messages, and what stands in for one that does not."""


class Misfit(msgspec.Struct, frozen=True):
    """A value, key or gap that the record does not allow."""

    message: str
    place: Place
    hint: str | None = None
    is_unknown_key: bool = False


def conform(place: Place, record: type[T]) -> tuple[T, list[Misfit]]:
    """The record at a place, and its faults. A missing or wrong value becomes an empty one, so reading goes on.

    A field with a default may be left out. Unknown keys are faults, and are dropped.
    """
    faults: list[Misfit] = []
    values = _fit(place.value, types.type_info(record), place, faults)
    return msgspec.convert(values, record), faults


def _fit(value: Any, kind: types.Type, place: Place, faults: list[Misfit]) -> Any:
    if isinstance(kind, types.AnyType):
        return value
    options = kind.types if isinstance(kind, types.UnionType) else (kind,)
    chosen = next((option for option in options if _accepts(option, value)), None)
    if chosen is None:
        name = next((quoted(part) for part in reversed(place.route) if isinstance(part, str)), "the file's content")
        name = f"each item of {name}" if place.route and isinstance(place.route[-1], int) else name
        is_unquoted = type(value) in (int, float, bool) and any(isinstance(o, types.StrType) for o in options)
        written = place.document.written(place.route) if is_unquoted else None
        wanted = " or ".join(_name(option) for option in options if not isinstance(option, types.NoneType))
        faults.append(Misfit(f"{name} must be {wanted}", place, written and f"write it in quotes: {quoted(written)}"))
        return written or _blank(kind)
    if isinstance(chosen, types.ListType):
        return [_fit(item, chosen.item_type, place / index, faults) for index, item in enumerate(value)]
    if isinstance(chosen, types.DictType):
        return {str(key): _fit(item, chosen.value_type, place / key, faults) for key, item in value.items()}
    return _fields(value, chosen, place, faults) if isinstance(chosen, types.StructType) else value


def _fields(raw: dict[Any, Any], kind: types.StructType, place: Place, faults: list[Misfit]) -> dict[str, Any]:
    fields = {field.encode_name: field for field in kind.fields}
    for key in raw:
        if key not in fields:
            faults.append(Misfit(f"unknown key {quoted(key)}", place / key, suggest(str(key), fields), True))
    values = {}
    for key, field in fields.items():
        if key in raw:
            values[key] = _fit(raw[key], field.type, place / key, faults)
        elif field.required:
            faults.append(Misfit(f"the key {quoted(key)} is missing", place))
            values[key] = _blank(field.type)
    return values


def _accepts(kind: types.Type, value: Any) -> bool:
    return value in kind.values if isinstance(kind, types.LiteralType) else type(value) in _PLAIN[type(kind)][0]


def _name(kind: types.Type) -> str:
    if isinstance(kind, types.LiteralType):
        return "one of " + ", ".join(map(quoted, kind.values))
    return _PLAIN[type(kind)][1]


def _blank(kind: types.Type) -> Any:
    if isinstance(kind, types.UnionType):
        return None if kind.includes_none else _blank(kind.types[0])
    if isinstance(kind, types.StructType):
        return {field.encode_name: _blank(field.type) for field in kind.fields if field.required}
    if isinstance(kind, types.LiteralType):  # never a value that claims success
        return next((value for value in ("not-run", "tool", "data") if value in kind.values), kind.values[0])
    return None if isinstance(kind, types.AnyType) else _PLAIN[type(kind)][2]
