"""Read one edit from its mapping in a change-set, and report every mistake in its fields."""

from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import ValidationError, inspect

from gxsmith.document import Place
from gxsmith.edit.changeset.as_written import as_declared, parameter_value
from gxsmith.edit.kinds import KINDS, Edit
from gxsmith.edit.record import ANCHOR_KEYS
from gxsmith.errors import GxsmithError, quoted, suggest
from gxsmith.patterns import lazy_regex

__all__ = ["read_edit"]

_VALUE_KEYS = ("value", "from")
_fields = cache(msgspec.structs.fields)
_type_info = cache(inspect.type_info)
_TYPE_WORDS = {"str": "text", "object": "mapping", "array": "list", "int": "number", "bool": "true or false"}
_TYPE_NAME = lazy_regex(r"\b(str|object|array|int|bool)\b(?=[ |]*(?:\||`))")
"""``str`` and ``int`` in: Expected `str | null`, got `int`."""


def read_edit(raw: Any, place: Place, title: str, mistakes: list[GxsmithError]) -> Edit | None:
    """The edit that a mapping describes. Its mistakes are added to ``mistakes``, each under ``title``, if any."""
    count = len(mistakes)

    def complain(message: str, key: Any = None, hint: str | None = None) -> None:
        mistakes.append(GxsmithError(f"{title}: {message}" if title else message, (place / key).location, hint))

    name = raw.get("kind") if isinstance(raw, dict) else None
    if not isinstance(name, str) or name not in KINDS:
        hint = suggest(str(name), KINDS) or f"the kinds are {', '.join(KINDS)}"
        complain("it has no `kind`" if name is None else f"{quoted(name)} is not a kind of edit", "kind", hint)
        return None
    title = f"{title} ({name})" if title else name
    fields = {field.encode_name: field for field in _fields(KINDS[name])}
    values = {}
    for key, value in raw.items():
        if key in fields:
            try:
                values[fields[key].name] = _convert(raw, key, fields[key].type, place / key)
            except ValidationError as error:
                complain(f"`{key}`: {_reword(str(error))}", key, _type_hint(key, value, fields[key].type))
        elif key != "kind":
            complain(f"it has no key {quoted(key)}", key, suggest(str(key), fields) or f"its keys: {', '.join(fields)}")
    for key, field in fields.items():
        if field.required and key not in raw:
            complain(f"it needs `{key}`")
    if len(mistakes) > count:
        return None
    edit = KINDS[name](**values)
    if mistake := edit.mistake():
        complain(mistake)
    return edit


def _convert(raw: dict[str, Any], key: str, wanted: Any, place: Place) -> Any:
    """Convert one field to its type, keeping values such as ``version: 1.10`` and ``value: no`` as written."""
    value = raw[key]
    if key == "state":
        value = parameter_value(value, place)
    elif key in _VALUE_KEYS and wanted is Any:
        value = KINDS[raw["kind"]].read_value(value, place, raw)
    else:
        if wanted == list[str] and isinstance(value, str | int | float):
            return [as_declared(value, inspect.StrType(), place)]
        value = as_declared(value, _type_info(wanted), place)
    return msgspec.convert(value, wanted)


def _reword(message: str) -> str:
    """Put a message of msgspec's into the words that a change-set's author knows."""
    message = _TYPE_NAME.sub(lambda match: _TYPE_WORDS[match[1]], message)
    return message[0].lower() + message[1:].replace("`$.", "`").replace("`$", "`")


def _type_hint(key: str, value: Any, wanted: Any) -> str | None:
    if key in ANCHOR_KEYS and isinstance(value, int | float):
        return f'write "{value}" in quotes for a label, or {{index: {value}}} for a number'
    if get_origin(wanted) is Literal:
        return suggest(str(value), get_args(wanted)) or f"use one of {', '.join(get_args(wanted))}"
    return None
