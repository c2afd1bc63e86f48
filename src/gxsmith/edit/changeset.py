"""Change-sets as records: read from YAML, JSON or the Foundry's Markdown, and written as YAML."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from pathlib import Path
from types import GenericAlias
from typing import Any, Literal

import msgspec
from msgspec import Struct

from gxsmith.document import Document, Place, dump_yaml, parse
from gxsmith.document.files import StrPath, read_text
from gxsmith.edit.fields import ANCHOR_KEYS, read_edit
from gxsmith.edit.kinds import KINDS, Edit
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted, suggest

__all__ = ["ChangeSet", "Entry", "changeset_schema", "load_changeset", "parse_changeset"]

_VERSION = 1
_COMMON = Edit.__struct_fields__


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
        if edit := read_edit(raw, place, f"edit {index + 1}", mistakes):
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
    """Where a key stands in a written edit: what it addresses first, and its long values and notes last."""
    if key in ("kind", *ANCHOR_KEYS):
        return 0
    if key in _COMMON:
        return 3
    return 2 if key in ("pin", "workflow", "value", "to") else 1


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
