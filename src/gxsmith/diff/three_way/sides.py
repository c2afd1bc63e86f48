"""The differences between two versions, sorted by the side that made them."""

from typing import Any

from msgspec import Struct

from gxsmith.diff.change import Change
from gxsmith.diff.comparison import Comparison
from gxsmith.diff.three_way.repeats import ShiftedItem
from gxsmith.diff.three_way.side_changes import SideChanges
from gxsmith.workflow import Step

__all__ = ["Conflict", "Moved", "Sides"]


class Conflict(Struct, frozen=True):
    """Two changes that cannot both be made. Each is a sentence that starts from the base."""

    ours: str
    theirs: str
    difference: Change | None = None
    """From our value to theirs, where both changed one thing."""


class Moved(Struct, frozen=True):
    """A parameter that one side has set, and that the other side's tool update has moved to ``places``."""

    difference: Change
    is_set_by_us: bool
    places: list[str]


class Sides(Struct):
    """The differences between our version (``direct.old``) and theirs (``direct.new``), by who made them."""

    direct: Comparison
    our_changes: SideChanges
    their_changes: SideChanges
    ours: list[Change] = []
    theirs: list[Change] = []
    conflicts: list[Conflict] = []
    kept: list[Change] = []
    moved: list[Moved] = []
    shifted: list[ShiftedItem] = []
    joined: dict[Change, Any] = {}
    """The merged value of each report or list of metadata in which both sides have changed different parts."""

    def groups_of(self, step: Step) -> list[str]:
        """The conditionals and repeats of a step that either side has rebuilt."""
        return self.our_changes.groups_of(step) + self.their_changes.groups_of(step)
