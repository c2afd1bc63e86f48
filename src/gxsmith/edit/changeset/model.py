"""A change-set as a record, its YAML form and its JSON Schema. ``gxsmith.changesets`` reads one from a file."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from pathlib import Path
from types import GenericAlias
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document import dump_yaml
from gxsmith.edit.changeset.every_match import edits_for_every_match, means_every_match
from gxsmith.edit.changeset.rehearsal import Rehearsal
from gxsmith.edit.kinds import KINDS, Edit
from gxsmith.edit.record import ANCHOR_KEYS
from gxsmith.errors import Location
from gxsmith.workflow import Workflow
from gxsmith.workflow.revision import Revision

__all__ = ["FORMAT_VERSION", "ChangeSet", "ChangeSetEntry", "changeset_schema", "written_fields"]

FORMAT_VERSION = 1


class ChangeSetEntry(Struct, frozen=True):
    """One edit and its line. An entry that is not understood has its ``text`` and a question, ``problem``, instead."""

    kind: str
    at: Location
    edit: Edit | None
    text: str = ""
    problem: str = ""
    number: int | None = None
    """The entry of a prose change-set that it comes from. Several edits may come from one."""
    known: dict[str, Any] = {}
    """The fields that were understood, where the edit as a whole was not."""
    next_move: str = ""
    """What settles the ``problem``, where that is not an answer in a new question file."""


class ChangeSet(Struct, frozen=True):
    """Edits in order. ``name`` is the file that they came from."""

    entries: list[ChangeSetEntry]
    title: str | None = None
    name: str = "change-set"
    skipped: list[ChangeSetEntry] = []
    """The prose entries that ask for no edit. The ``problem`` of each is the reason."""
    digest: str = ""
    """The digest of the prose that the entries come from."""
    _reread: "Callable[[Rehearsal], ChangeSet] | None" = None
    """For prose, whose meaning depends on the workflow: reads it again with that in hand."""

    @property
    def notes(self) -> list[str]:
        """A line for each entry that was skipped."""
        return [f"{entry.at}: entry {entry.number} is skipped: {entry.problem}" for entry in self.skipped]

    def for_workflow(self, revision: Revision) -> "ChangeSet":
        """The change-set as it reads against this workflow. The engine calls this itself."""
        if self._reread is None:
            return self._with_every_match(revision.before)
        changeset = self._reread(Rehearsal(revision, Path(self.name).parent))
        revision.restart()
        return changeset

    def _with_every_match(self, workflow: Workflow) -> "ChangeSet":
        """An edit for every match becomes one for each. With no match it stays, and is then blocked."""
        entries = []
        for entry in self.entries:
            edits = edits_for_every_match(entry.edit, workflow) if entry.edit and means_every_match(entry.edit) else []
            entries += [replace(entry, edit=edit) for edit in edits] or [entry]
        return self if entries == self.entries else replace(self, entries=entries)

    @classmethod
    def of(cls, edits: Iterable[Edit], title: str | None = None, name: str = "change-set") -> "ChangeSet":
        """A change-set made by a program."""
        return cls([ChangeSetEntry(edit.kind, Location(name), edit) for edit in edits], title, name)

    def to_yaml(self) -> str:
        """The text that ``parse_changeset`` reads back."""
        edits = [written_fields(entry.edit) for entry in self.entries if entry.edit]
        return dump_yaml(
            {"changeset": FORMAT_VERSION} | ({"title": self.title} if self.title else {}) | {"edits": edits}
        )


def written_fields(edit: Edit) -> dict[str, Any]:
    """An edit's fields in the order of a change-set: kind and anchors, short values, long values, and notes."""
    fields = msgspec.to_builtins(edit)
    anchors = [key for key in fields if key == "kind" or key in ANCHOR_KEYS]
    long_values = [key for key in fields if key in edit.long_fields]
    notes = [key for key in fields if key in Edit.__struct_fields__]
    short_values = [key for key in fields if key not in (*anchors, *long_values, *notes)]
    return {key: fields[key] for key in (*anchors, *short_values, *long_values, *notes)}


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
