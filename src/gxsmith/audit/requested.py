"""What a YAML change-set asks for, worked out on a view of the input. The edit engine has no part in this."""

from bisect import bisect
from collections.abc import Collection
from pathlib import Path
from typing import Any

from gxsmith.audit.expected import ExpectedWorkflow
from gxsmith.audit.expected_edits import ExpectedFromEdits
from gxsmith.audit.targets import Undetermined
from gxsmith.changesets import load_changeset
from gxsmith.document.files import read_plain
from gxsmith.edit.blocked import Blocked
from gxsmith.workflow import Workflow

__all__ = ["RequestedEdits"]


class RequestedEdits:
    """A change-set's entries, by their number from 1."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries = dict(enumerate(load_changeset(path).entries, 1))
        self._lines = read_plain(path).split("\n")
        self._starts = sorted({entry.at.line or 1 for entry in self.entries.values()} | {len(self._lines) + 1})

    def title(self, number: int) -> str:
        """How messages name an entry."""
        entry = self.entries[number]
        target = entry.edit.target if entry.edit else ""
        return f"edit {number} ({entry.kind}{f': {target}' if target else ''})"

    def text(self, number: int) -> str:
        """An entry as it is written, up to the next one."""
        start = self.entries[number].at.line or 1
        end = self._starts[bisect(self._starts, start)]
        return "\n".join(self._lines[start - 1 : end - 1])

    def how_to_settle(self, number: int) -> str:
        """The advice for an entry that the audit could not follow."""
        entry = self.entries[number]
        is_unknown = entry.edit is not None and not hasattr(ExpectedFromEdits, entry.kind.replace("-", "_"))
        return (
            "compare the draft with the edit"
            if is_unknown or getattr(entry.edit, "bypass", None)
            else "make the edit precise"
        )

    def expected(self, workflow: Workflow, left_out: Collection[int] = ()) -> ExpectedWorkflow:
        """Change a view as the entries say, but for those that are left out."""
        entries = {number: entry for number, entry in self.entries.items() if number not in left_out}
        expected = ExpectedFromEdits(workflow, [each.edit for each in entries.values() if each.kind == "remove-input"])
        for number, entry in entries.items():
            method: Any = getattr(expected, entry.kind.replace("-", "_"), None)
            expected.number = number
            try:
                if entry.edit is None or method is None:
                    expected.unclear[number] = entry.problem or "the audit does not follow this kind of edit"
                else:
                    method(entry.edit)
            except Undetermined as undetermined:
                expected.unclear[number] = undetermined.reason
            except Blocked as blocked:
                reasons = expected.unclear if _may_be_out_of_sight(entry.edit, workflow) else expected.impossible
                reasons[number] = blocked.reason
            except LookupError:
                expected.impossible[number] = "the parameter has no place in the step"
        expected.settle()
        return expected


def _may_be_out_of_sight(edit: object, workflow: Workflow) -> bool:
    """Whether an edit is about the inside of a subworkflow, and the view lacks the inside of one."""
    has_path = any(isinstance(getattr(edit, key, None), list) for key in ("step", "input", "output"))
    if not has_path and not isinstance(getattr(edit, "within", None), list | str):
        return False
    return any(step.kind == "subworkflow" and not step.subworkflow for step in workflow.all_steps())
