"""How large a change to a workflow is, and whether it can break those who call the workflow."""

from collections import Counter
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.errors import quoted
from gxsmith.review.record import Diff, Difference
from gxsmith.workflow import Output, Step, Workflow

if TYPE_CHECKING:
    from gxsmith.diff.change import Change as DiffChange

__all__ = ["Change", "Renamed", "measure_change"]

_SHAPE = ("type", "collection_type", "format")


class Renamed(Struct, frozen=True):
    """A label that is gone. ``new`` is None when its input or output went with it."""

    kind: str
    old: str
    new: str | None

    def __str__(self) -> str:
        return f"the {self.kind} {quoted(self.old)} " + (f"is now {quoted(self.new)}" if self.new else "is gone")


class Change(Struct, frozen=True):
    """``edits`` counts the differences in meaning by kind. Each of ``breaking`` is one change to the interface."""

    edits: Counter[str]
    renamed: list[Renamed]
    breaking: list[str]
    diff: Diff

    @property
    def size(self) -> str:
        """The edits in words."""
        return "these edits: " + ", ".join(f"{number} {kind}" for kind, number in self.edits.most_common())


def measure_change(old: Workflow, new: Workflow) -> Change:
    """Compare two versions. Only the outermost workflow's inputs and outputs are its interface."""
    from gxsmith.diff import compare  # only --base pays for this import
    from gxsmith.diff.moves import with_moves

    comparison = compare(old, new)
    changes = with_moves(comparison.changes)
    outermost = [change for change in changes if change.views[1] is new]
    renamed = list(filter(None, map(_lost_label, outermost)))
    breaking = dict.fromkeys(filter(None, map(_stricter_input, outermost)))
    diff = Diff(list(map(_difference, changes)), dict(comparison.presentation))
    return Change(Counter(change.kind for change in changes), renamed, [*map(str, renamed), *breaking], diff)


def _difference(change: "DiffChange") -> Difference:
    """What was removed is placed at the workflow that had it."""
    from gxsmith.diff.change import describe

    if change.after:
        at = change.after.location
    elif change.before:
        at = change.views[1].location
    else:
        at = change.views[1].at(change.key).location
    return Difference(change.kind, *describe(change), change.changes_behaviour, at.file, at.line)


def _lost_label(change: "DiffChange") -> Renamed | None:
    before, after = change.before, change.after
    if change.kind not in ("relabel", "remove-input", "remove-output"):
        return None
    if isinstance(before, Output) and before.label:
        return Renamed("output", before.label, after.label if after else None)
    if isinstance(before, Step) and before.is_input and before.label:
        return Renamed("input", before.label, after.label if after else None)
    return None


def _stricter_input(change: "DiffChange") -> str | None:
    """How a change makes an input refuse what callers have given it so far."""
    before, after = change.before, change.after
    if change.kind not in ("add-input", "input-definition"):
        return None
    if isinstance(after, Step) and after.is_required and not (isinstance(before, Step) and before.is_required):
        return f"the {after.title} now needs a value"
    return change.sentence if change.kind == "input-definition" and change.key in _SHAPE else None
