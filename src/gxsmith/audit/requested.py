"""What a change-set asks for, worked out on a view of the input. The edit engine has no part in this."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from gxsmith.audit.wishes import Wishes
from gxsmith.document.files import read_plain
from gxsmith.edit.anchors import Blocked
from gxsmith.edit.changeset import load_changeset
from gxsmith.workflow import Workflow

__all__ = ["Request"]


class Request:
    """A change-set's entries, by their number from 1."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries = dict(enumerate(load_changeset(path).entries, 1))
        self._lines = read_plain(path).split("\n")
        self._starts = sorted({entry.at.line or 1 for entry in self.entries.values()})

    @property
    def is_prose(self) -> bool:
        """Whether it is Markdown, whose entries may say more than their records hold."""
        return self.path.suffix == ".md"

    def title(self, number: int) -> str:
        """How messages name an entry."""
        entry = self.entries[number]
        target = entry.edit.target if entry.edit else ""
        return f"edit {number} ({entry.kind}{f': {target}' if target else ''})"

    def text(self, number: int) -> str:
        """An entry as it is written, up to the next one or the next heading."""
        start = self.entries[number].at.line or 1
        end = next((line for line in self._starts if line > start), len(self._lines) + 1)
        lines = self._lines[start - 1 : end - 1]
        return "\n".join(lines).partition("\n#")[0] if self.is_prose else "\n".join(lines)

    def wishes(self, workflow: Workflow, left_out: Collection[int] = ()) -> Wishes:
        """Change a view as the entries say, but for those that are left out."""
        wishes = Wishes(workflow)
        for number, entry in self.entries.items():
            if number in left_out:
                continue
            method: Any = getattr(wishes, entry.kind.replace("-", "_"), None)
            wishes.number = number
            try:
                if entry.edit is None or method is None:
                    wishes.unclear[number] = entry.problem or "the audit does not know this kind of edit"
                else:
                    method(entry.edit)
            except Blocked as blocked:
                is_vague = "does not say which port" in blocked.reason or "cannot go inside" in blocked.reason
                (wishes.unclear if is_vague else wishes.impossible)[number] = blocked.reason
            except LookupError:
                wishes.impossible[number] = "the parameter has no place in the step"
        wishes.settle()
        return wishes
