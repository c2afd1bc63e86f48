"""The result of comparing two workflows."""

from collections import Counter
from typing import Any, Literal

from msgspec import Struct, field

from gxsmith.diff.change import Change, Part
from gxsmith.errors import quoted
from gxsmith.workflow import Step, Workflow

__all__ = ["Comparison", "Damage", "Objection"]


class Objection(Struct, frozen=True):
    """Why an export cannot be brought in as it is: a ``conflict``, a possible ``loss``, or an unclear ``base``."""

    kind: str
    summary: str
    reason: str
    hint: str


class Damage(Struct, frozen=True):
    """A value that the author had set, and that is not there at the tool's new version.

    It was at ``path``. Its parameter is now at ``new_path`` with ``new_value``, or else ``new_path`` is None. Its
    ``kind`` is ``changed`` when no definition tells whether the new text is the default or a person's work.
    """

    kind: Literal["reset", "changed", "dropped"]
    before: Step
    after: Step
    path: str
    value: Any
    new_path: str | None
    new_value: Any

    @property
    def has_moved(self) -> bool:
        """Whether the parameter is in another place. Galaxy's own upgrade loses such a value without a word."""
        return self.new_path not in (None, self.path)

    @property
    def sentence(self) -> str:
        """The loss in words, with the step and its versions."""
        old, new = (step.tool.version if step.tool else None for step in (self.before, self.after))
        start = f"{self.after.full_title}: the move from {old} to {new} {self.kind} {quoted(self.path)}"
        if self.new_path is None:
            return f"{start}, which was set to {quoted(self.value)}"
        moved = f"; it is now {quoted(self.new_path)}" if self.has_moved else ""
        return f"{start} from {quoted(self.value)} to {quoted(self.new_value)}{moved}"


class Comparison(Struct):
    """The changes between two workflows. ``pairs`` maps each step of ``new``, at any depth, to its old version."""

    old: Workflow
    new: Workflow
    pairs: dict[Step, Step] = {}
    changes: list[Change] = []
    presentation: Counter[str] = field(default_factory=Counter)
    """How often each kind of difference with no meaning occurs."""
    canvas_changes: list[Change] = []
    """What ``diff.canvas`` lists. It has no effect on a run, but an export or a merge brings it along."""
    drawing_pairs: dict[Part, Part] = {}
    is_export: bool = False
    notes: list[str] = []
    """For an export: what was set aside, and what a person should check."""
    objections: list[Objection] = []
    to_export: "Comparison | None" = None
    """For an export: the comparison from its base."""
    other_pairs: dict[Part, Part] = {}
    """The same as ``pairs``, for outputs and comments."""
    damage: list[Damage] = []
    """The values that moves to other versions of tools have lost. ``find_damage`` fills this in."""

    @property
    def part_pairs(self) -> dict[Part, Part]:
        """The old part for each new step, output and comment that has one."""
        return {**self.other_pairs, **dict(self.pairs.items())}

    @property
    def canvas_pairs(self) -> dict[Part, Part]:
        """The same, and for drawings too."""
        return self.part_pairs | self.drawing_pairs
