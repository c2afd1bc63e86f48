"""Read one edit from its mapping in a change-set, and report every mistake in its fields."""

import json
import re
from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import NODEFAULT, ValidationError

from gxsmith.document import Place
from gxsmith.edit.kinds import KINDS, Edit
from gxsmith.errors import GxsmithError, quoted, suggest

__all__ = ["ANCHOR_KEYS", "read_edit"]

ANCHOR_KEYS = ("step", "input", "output", "comment", "within")
_AS_SPELT = ("value", "default")
_fields = cache(msgspec.structs.fields)


def read_edit(raw: Any, place: Place, title: str, mistakes: list[GxsmithError]) -> Edit | None:
    """The edit that a mapping describes. Its mistakes are added to ``mistakes``, each under ``title``."""
    count = len(mistakes)

    def complain(message: str, key: Any = None, hint: str | None = None) -> None:
        mistakes.append(GxsmithError(f"{title}: {message}", (place / key).location, hint))

    name = raw.get("kind") if isinstance(raw, dict) else None
    if not isinstance(name, str) or name not in KINDS:
        hint = suggest(str(name), KINDS) or f"the kinds are {', '.join(KINDS)}"
        complain("it has no `kind`" if name is None else f"{quoted(name)} is not a kind of edit", "kind", hint)
        return None
    title += f" ({name})"
    fields = {field.encode_name: field for field in _fields(KINDS[name])}
    values = {}
    for key, value in raw.items():
        if key in fields:
            try:
                values[fields[key].name] = _convert(key, value, fields[key].type, place / key)
            except ValidationError as error:
                complain(f"`{key}`: {_reword(str(error))}", key, _type_hint(key, value, fields[key].type))
        elif key != "kind":
            complain(f"it has no key {quoted(key)}", key, suggest(str(key), fields) or f"its keys: {', '.join(fields)}")
    for key, field in fields.items():
        if key not in raw and field.default is NODEFAULT and field.default_factory is NODEFAULT:
            complain(f"it needs `{key}`")
    if len(mistakes) > count:
        return None
    edit = KINDS[name](**values)
    if mistake := edit.mistake():
        complain(mistake)
    return edit


def _convert(key: str, value: Any, wanted: Any, place: Place) -> Any:
    """A number or truth value stays as it is spelt where that matters: ``version: 1.10``, ``value: no``."""
    if key == "pin" and isinstance(value, dict):
        texts = [name for name in ("version", "revision") if isinstance(value.get(name), int | float)]
        value = value | {name: place.document.written((*place.route, name)) for name in texts}
    if key == "state" and isinstance(value, dict):
        value = {name: _convert("value", item, Any, place / name) for name, item in value.items()}
    if isinstance(value, int | float) and key not in ANCHOR_KEYS:
        written = place.document.written(place.route) or ""
        is_text = str in (wanted, *get_args(wanted))
        if is_text or (key in _AS_SPELT and written.lower() != json.dumps(value)):
            value = written
    if isinstance(value, str) and wanted == list[str]:
        value = [value]
    return msgspec.convert(value, wanted)


def _reword(message: str) -> str:
    names = {"str": "text", "object": "mapping", "array": "list", "int": "number", "bool": "true or false"}
    message = re.sub(r"\b(str|object|array|int|bool)\b(?=[ |]*(?:\||`))", lambda match: names[match[1]], message)
    return message[0].lower() + message[1:].replace("`$.", "`").replace("`$", "`")


def _type_hint(key: str, value: Any, wanted: Any) -> str | None:
    if key in ANCHOR_KEYS and isinstance(value, int | float):
        return f'write "{value}" in quotes for a label, or {{index: {value}}} for a number'
    if get_origin(wanted) is Literal:
        return suggest(str(value), get_args(wanted)) or f"use one of {', '.join(get_args(wanted))}"
    return None
