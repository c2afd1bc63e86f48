"""Change-sets as records: read from YAML, JSON or the Foundry's Markdown, and written as YAML."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import or_
from pathlib import Path
from types import GenericAlias
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import NODEFAULT, Struct, ValidationError

from gxsmith.document import Document, Place, dump_yaml, parse
from gxsmith.document.files import StrPath, read_text
from gxsmith.edit.kinds import KINDS, Edit
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted, suggest

__all__ = ["ChangeSet", "Entry", "changeset_schema", "load_changeset", "parse_changeset"]

_VERSION = 1
_ANCHORS = ("step", "input", "output", "comment", "within")
_AS_SPELT = ("value", "default")
_COMMON = Edit.__struct_fields__
_fields = cache(msgspec.structs.fields)


class Entry(Struct, frozen=True):
    """One edit and its line. A Markdown entry that cannot be read has its ``text`` and a ``problem`` instead."""

    kind: str
    at: Location
    edit: Edit | None
    text: str = ""
    problem: str = ""


class ChangeSet(Struct, frozen=True):
    """Edits in order. ``name`` is the file that they came from."""

    entries: list[Entry]
    title: str | None = None
    name: str = "change-set"

    @classmethod
    def of(cls, edits: Iterable[Edit], title: str | None = None, name: str = "change-set") -> "ChangeSet":
        """A change-set made by a program."""
        return cls([Entry(edit.kind, Location(name), edit) for edit in edits], title, name)

    def to_yaml(self) -> str:
        """The text that ``parse_changeset`` reads back."""
        edits = [msgspec.to_builtins(entry.edit) for entry in self.entries if entry.edit]
        edits = [dict(sorted(edit.items(), key=lambda item: _rank(item[0]))) for edit in edits]
        return dump_yaml({"changeset": _VERSION} | ({"title": self.title} if self.title else {}) | {"edits": edits})


def load_changeset(path: StrPath) -> ChangeSet:
    """Read a change-set file. All of its mistakes are reported at once."""
    path = Path(path)
    return parse_changeset(read_text(path), str(path))


def parse_changeset(text: str, name: str = "change-set") -> ChangeSet:
    """Read a change-set: Markdown if the name ends in ``.md``, and otherwise YAML or JSON."""
    if name.lower().endswith((".md", ".markdown")):
        from gxsmith.edit.markdown import read_markdown

        return read_markdown(text, name)
    document = parse(text, name)
    data = document.data
    if not isinstance(data, dict) or not isinstance(data.get("edits", "absent"), list | None):
        hint = "it is a mapping with `changeset: 1` and a list of `edits`"
        raise GxsmithError("this is not a change-set", document.locate(("edits",)), hint)
    mistakes = list(_file_mistakes(document))
    entries = []
    for index, raw in enumerate(data["edits"] or ()):
        place = Place(document, ("edits", index))
        if edit := _edit(raw, place, f"edit {index + 1}", mistakes):
            entries.append(Entry(edit.kind, place.location, edit))
    if mistakes:
        raise Mistakes(sorted(mistakes, key=lambda error: (error.at and error.at.line) or 0))
    return ChangeSet(entries, document.written(("title",)), name)


def changeset_schema() -> dict[str, Any]:
    """The JSON Schema of a change-set, for editors."""
    edits = GenericAlias(list, reduce(or_, KINDS.values()))
    fields: list[Any] = [("changeset", Literal[1]), ("edits", edits), ("title", str, "")]
    model = msgspec.defstruct("gxsmith change-set", fields, forbid_unknown_fields=True)
    schema = msgspec.json.schema(model)
    root = schema["$defs"].pop(schema["$ref"].rpartition("/")[2])
    for name in KINDS.values():
        for field in schema["$defs"][name.__name__]["properties"].values():
            field.pop("default", None)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": schema["$defs"]}


def _rank(key: str) -> int:
    return 3 if key in _COMMON else 2 if key in ("pin", "workflow", "value", "to") else key not in ("kind", *_ANCHORS)


def _file_mistakes(document: Document) -> Iterator[GxsmithError]:
    version = document.data.get("changeset", _VERSION)
    if str(version).removesuffix(".0") != str(_VERSION):
        message = f"this gxsmith reads change-sets of version {_VERSION}, not {quoted(version)}"
        yield GxsmithError(message, document.locate(("changeset",)))
    for key in document.data.keys() - {"changeset", "title", "edits", "$schema"}:
        hint = suggest(str(key), ("changeset", "title", "edits"))
        yield GxsmithError(f"a change-set has no key {quoted(key)}", document.locate((key,)), hint)
    for repeat in document.repeated_keys():
        message = f"{quoted(repeat.route[-1])} comes again on line {repeat.overridden_at.line}"
        yield GxsmithError(message, repeat.at, "keep one; a new edit starts with a dash")


def _edit(raw: Any, place: Place, title: str, mistakes: list[GxsmithError]) -> Edit | None:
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
    if isinstance(value, int | float) and key not in _ANCHORS:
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
    if key in _ANCHORS and isinstance(value, int | float):
        return f'write "{value}" in quotes for a label, or {{index: {value}}} for a number'
    if get_origin(wanted) is Literal:
        return suggest(str(value), get_args(wanted)) or f"use one of {', '.join(get_args(wanted))}"
    return None
