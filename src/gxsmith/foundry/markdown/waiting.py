"""Let an entry wait for an earlier one that is to add a step or input, and that is still an open question."""

from msgspec import convert, to_builtins
from msgspec.structs import replace

from gxsmith.edit.anchors import PartName
from gxsmith.edit.changeset.model import ChangeSetEntry, written_fields
from gxsmith.edit.engine.blocked_labels import names_used
from gxsmith.edit.kinds import KINDS, Edit
from gxsmith.errors import quoted
from gxsmith.foundry.markdown.text.names import WorkflowNames
from gxsmith.foundry.markdown.text.reading import GAP

__all__ = ["WAITS_FOR", "PromisedLabels"]

WAITS_FOR = "waits_for"
"""The key, in an item of the question file, that has the number of the entry to be answered first."""
_STAND_INS = {"add-step": {"tool": "a tool"}, "add-input": {}}
"""For each kind that adds a step, the fields that it needs beside its label."""


class PromisedLabels:
    """The labels of the steps and inputs that open entries are to add, during one pass over a change-set."""

    def __init__(self) -> None:
        self._entry_numbers: dict[PartName, int | None] = {}

    def stand_ins(self, entries: list[ChangeSetEntry], names: WorkflowNames) -> list[Edit]:
        """An edit for each part that is promised, so that later entries can be read as if the workflow had it.

        For an entry that was read, the stand-in counts only if the entry's own edit is blocked.
        """
        edits = []
        for entry in entries:
            fields = to_builtins(written_fields(entry.edit)) if entry.edit else entry.known
            label = fields.get("label")
            if entry.kind not in _STAND_INS or not isinstance(label, str) or label == GAP or names.steps(label):
                continue
            if fields.get("within"):
                continue
            edit = convert({"kind": entry.kind, "label": label} | _STAND_INS[entry.kind], KINDS[entry.kind])
            edits.append(edit)
            if entry.edit is None and (name := edit.new_label()):
                self._entry_numbers[name] = entry.number
        return edits

    def held_back(self, entries: list[ChangeSetEntry]) -> list[ChangeSetEntry]:
        """One entry's edits. If any of them needs a promised part, all of them wait, and keep their fields."""
        if not self._entry_numbers:
            return entries
        used = (name for entry in entries if entry.edit for name in names_used(entry.edit))
        name = next((name for name in used if name in self._entry_numbers), None)
        if name is None:
            for entry in entries:
                if entry.edit and (given := entry.edit.new_label()):
                    self._entry_numbers.pop(given, None)
            return entries
        number = self._entry_numbers[name]
        return [
            replace(
                entry,
                edit=None,
                problem=f"it waits for entry {number}, which adds {quoted(name.path[-1])}",
                next_move=f"settle entry {number}; this one then needs no answer",
                known={WAITS_FOR: number} | to_builtins(written_fields(entry.edit)),
            )
            for entry in entries
            if entry.edit
        ]
