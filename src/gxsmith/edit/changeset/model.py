"""Change-sets as records: read from YAML, JSON or the Foundry's Markdown, and written as YAML."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_
from pathlib import Path
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import Struct

from gxsmith.document import Document, Place, dump_yaml, parse
from gxsmith.document.files import StrPath, read_text
from gxsmith.edit.changeset.fields import ANCHOR_KEYS, read_edit
from gxsmith.edit.kinds import KINDS, Edit
from gxsmith.errors import GxsmithError, Location, Mistakes, quoted, suggest

if TYPE_CHECKING:
    from gxsmith.edit.engine.run import Rehearsal
    from gxsmith.workflow.revision import Revision

__all__ = [
    "ChangeSet",
    "Entry",
    "changeset_schema",
    "is_markdown",
    "load_changeset",
    "parse_changeset",
    "written_fields",
]

_VERSION = 1
_COMMON = Edit.__struct_fields__


class Entry(Struct, frozen=True):
    """One edit and its line. An entry that is not understood has its ``text`` and a question, ``problem``, instead."""

    kind: str
    at: Location
    edit: Edit | None
    text: str = ""
    problem: str = ""
    number: int | None = None
    """The Markdown entry that it comes from. Several edits may come from one."""
    known: dict[str, Any] = {}
    """The fields that were understood, where the edit as a whole was not."""


class ChangeSet(Struct, frozen=True):
    """Edits in order. ``name`` is the file that they came from."""

    entries: list[Entry]
    title: str | None = None
    name: str = "change-set"
    skipped: list[Entry] = []
    """The Markdown entries that ask for no edit. The ``problem`` of each is the reason."""
    digest: str = ""
    """Of the Markdown that the entries come from."""
    reread: "Callable[[Rehearsal], ChangeSet] | None" = None
    """For prose, whose meaning depends on the workflow: reads it again with that in hand."""

    @property
    def notes(self) -> list[str]:
        """A line for each entry that was skipped."""
        return [f"{entry.at}: entry {entry.number} is skipped: {entry.problem}" for entry in self.skipped]

    def for_workflow(self, revision: "Revision") -> "ChangeSet":
        """The change-set as it reads against this workflow. The engine calls this itself."""
        if self.reread is None:
            return self
        from gxsmith.edit.engine.run import Rehearsal

        changeset = self.reread(Rehearsal(revision, Path(self.name).parent))
        revision.restart()
        return changeset

    @classmethod
    def of(cls, edits: Iterable[Edit], title: str | None = None, name: str = "change-set") -> "ChangeSet":
        """A change-set made by a program."""
        return cls([Entry(edit.kind, Location(name), edit) for edit in edits], title, name)

    def to_yaml(self) -> str:
        """The text that ``parse_changeset`` reads back."""
        edits = [written_fields(entry.edit) for entry in self.entries if entry.edit]
        return dump_yaml({"changeset": _VERSION} | ({"title": self.title} if self.title else {}) | {"edits": edits})


def written_fields(edit: Edit) -> dict[str, Any]:
    """An edit as a change-set spells it."""
    return dict(sorted(msgspec.to_builtins(edit).items(), key=lambda item: _rank(item[0])))


def is_markdown(name: str) -> bool:
    """Whether a change-set of this name is read as Markdown."""
    return name.lower().endswith((".md", ".markdown"))


def load_changeset(path: StrPath) -> ChangeSet:
    """Read a change-set file. All of its mistakes are reported at once."""
    path = Path(path)
    return parse_changeset(read_text(path), str(path))


def parse_changeset(text: str, name: str = "change-set") -> ChangeSet:
    """Read a change-set: Markdown if the name ends in ``.md``, and otherwise YAML or JSON."""
    if is_markdown(name):
        from gxsmith.foundry.markdown.reader import read_markdown

        return read_markdown(text, name)
    document = parse(text, name)
    data = document.data
    if not isinstance(data, dict) or not isinstance(data.get("edits", "absent"), list | None):
        hint = "it is a mapping with `changeset: 1` and a list of `edits`"
        raise GxsmithError("this is not a change-set", document.locate(("edits",)), hint)
    mistakes = list(_file_mistakes(document))
    if "answers" in data and not mistakes:
        from gxsmith.foundry.markdown.answers import read_answers

        return read_answers(document, Path(name).parent / str(data["answers"]))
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
    for key in document.data.keys() - {"changeset", "title", "edits", "$schema", "answers", "digest"}:
        hint = suggest(str(key), ("changeset", "title", "edits"))
        yield GxsmithError(f"a change-set has no key {quoted(key)}", document.locate((key,)), hint)
    for repeat in document.repeated_keys():
        message = f"{quoted(repeat.route[-1])} comes again on line {repeat.overridden_at.line}"
        yield GxsmithError(message, repeat.at, "keep one; a new edit starts with a dash")
