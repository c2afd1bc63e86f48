"""Fit another producer's values to a typed record, and list every place where they depart from it."""

from collections.abc import Collection
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as types

from gxsmith.document import Place
from gxsmith.errors import quoted, suggest

__all__ = ["Misfit", "conform", "misfits_in"]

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
    advice: str | None = None
    known_keys: Collection[str] | None = None
    """For an unknown key, those that the record has."""
    is_key_without_quotes: bool = False
    """Whether it is a key that YAML has read as a number or a truth value."""
    is_convertible: bool = False
    """Whether a lax reader takes it, as it takes ``"1"`` for a number."""

    @property
    def is_unknown_key(self) -> bool:
        """Whether the record has no such key."""
        return self.known_keys is not None

    @property
    def hint(self) -> str | None:
        """What to do. The search for a like key is slow, so it waits until someone asks."""
        return suggest(str(self.place.route[-1]), self.known_keys) if self.known_keys else self.advice


def conform(place: Place, record: type[T]) -> tuple[T, list[Misfit]]:
    """The record at a place, and its faults. A missing or wrong value becomes an empty one, so reading goes on.

    A field with a default may be left out. Unknown keys are faults, and are dropped.
    """
    faults: list[Misfit] = []
    values = _fit(place.value, types.type_info(record), place, faults)
    return msgspec.convert(values, record), [fault for fault in faults if not fault.is_key_without_quotes]


def misfits_in(value: Any, place: Place, record: type, *, is_lax: bool) -> list[Misfit]:
    """The faults alone, of a value that stands at a place. Here every key must be text."""
    faults: list[Misfit] = []
    _fit(value, types.type_info(record), place, faults)
    return [fault for fault in faults if not (is_lax and fault.is_convertible)]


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
        hint = written and f"write it in quotes: {quoted(written)}"
        is_convertible = any(_converts(value, option) for option in options)
        faults.append(Misfit(f"{name} must be {wanted}", place, hint, is_convertible=is_convertible))
        return written or _blank(kind)
    if isinstance(chosen, types.ListType):
        return [_fit(item, chosen.item_type, place / index, faults) for index, item in enumerate(value)]
    if isinstance(chosen, types.DictType | types.StructType):
        for key in value:
            if not isinstance(key, str):
                message = f"the key {quoted(key)} must be text"
                faults.append(Misfit(message, place / key, "write it in quotes", is_key_without_quotes=True))
    if isinstance(chosen, types.DictType):
        return {str(key): _fit(item, chosen.value_type, place / key, faults) for key, item in value.items()}
    return _fields(value, chosen, place, faults) if isinstance(chosen, types.StructType) else value


def _fields(raw: dict[Any, Any], kind: types.StructType, place: Place, faults: list[Misfit]) -> dict[str, Any]:
    fields = {field.encode_name: field for field in kind.fields}
    for key in raw:
        if key not in fields:
            faults.append(Misfit(f"unknown key {quoted(key)}", place / key, known_keys=fields))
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


def _converts(value: Any, kind: types.Type) -> bool:
    if not isinstance(kind, types.BoolType | types.IntType | types.FloatType):
        return False
    try:
        msgspec.convert(value, type(_blank(kind)), strict=False)
    except msgspec.ValidationError:
        return False
    return True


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
