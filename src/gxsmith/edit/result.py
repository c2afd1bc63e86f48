"""What a change-set did to a workflow, as callers of the library see it."""

from msgspec import Struct

from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.context import Outcome
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Workflow

__all__ = ["EditResult"]


class EditResult(Struct, frozen=True):
    """The outcome of each edit, and the workflow ``before`` the edits and as it is ``written`` after them."""

    changeset: ChangeSet
    outcomes: list[Outcome]
    before: Workflow
    written: Workflow
    text: str
    """The main file's new text."""
    warnings: list[Finding]
    """New faults that the change-set itself spells out."""

    @property
    def blocked(self) -> list[Outcome]:
        """The edits that were not made."""
        return [outcome for outcome in self.outcomes if outcome.status == "blocked"]
