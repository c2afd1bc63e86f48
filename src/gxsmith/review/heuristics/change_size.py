"""How large a change to a workflow is, and whether it can break those who call the workflow."""

from collections import Counter

from msgspec import Struct

from gxsmith.errors import quoted
from gxsmith.review.record import Diff, Difference
from gxsmith.workflow import Output, Step, Workflow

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
    from gxsmith.diff.change import describe

    comparison = compare(old, new)
    changes = comparison.changes
    renamed, breaking, differences = [], [], []
    for change in changes:
        before, after = change.before, change.after
        at = (after.at() if after else change.views[1].at(*([] if before else [change.key]))).location
        differences.append(Difference(change.kind, *describe(change), change.changes_behaviour, at.file, at.line))
        if change.views[1] is not new:
            continue
        if change.kind in ("relabel", "remove-input", "remove-output") and isinstance(before, Step | Output):
            if before.label and (isinstance(before, Output) or before.is_input):
                kind = "output" if isinstance(before, Output) else "input"
                renamed.append(Renamed(kind, before.label, after.label if after else None))
        elif isinstance(after, Step) and after.is_required and not (isinstance(before, Step) and before.is_required):
            if change.kind in ("add-input", "input-definition"):
                breaking.append(f"the {after.title} now needs a value")
        elif change.kind == "input-definition" and change.key in _SHAPE:
            breaking.append(change.sentence)
    edits, diff = Counter(change.kind for change in changes), Diff(differences, dict(comparison.presentation))
    return Change(edits, renamed, [*map(str, renamed), *dict.fromkeys(breaking)], diff)
