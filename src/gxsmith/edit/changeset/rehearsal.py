"""Try edits on a workflow's view, so that a reader of prose can see what each later entry refers to."""

from contextlib import suppress
from pathlib import Path

from gxsmith.edit.blocked import Blocked
from gxsmith.edit.context import EditContext, Outcome
from gxsmith.edit.kinds import Edit
from gxsmith.errors import Location
from gxsmith.workflow.revision import Revision

__all__ = ["Rehearsal"]


class Rehearsal:
    """Applies edits to the view only, without checking them together or writing anything."""

    def __init__(self, revision: Revision, folder: Path) -> None:
        self._context = EditContext(revision, None, folder, drafting=True)
        self.workflow = self._context.workflow

    def make(self, edits: list[Edit]) -> None:
        """Apply the edits, and skip any that is blocked."""
        for edit in edits:
            self._context.outcome = Outcome(0, edit.kind, Location(""), edit, edit.target)
            with suppress(Blocked):
                edit.apply(self._context)
