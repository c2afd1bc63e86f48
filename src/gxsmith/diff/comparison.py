"""The result of comparing two workflows."""

from collections import Counter

from msgspec import Struct, field

from gxsmith.diff.change import Change, Part
from gxsmith.workflow import Step, Workflow

__all__ = ["Comparison", "Objection"]


class Objection(Struct, frozen=True):
    """Why an export cannot be brought in as it is: a ``conflict``, a possible ``loss``, or an unclear ``base``."""

    kind: str
    summary: str
    reason: str
    hint: str


class Comparison(Struct):
    """The changes between two workflows. ``pairs`` maps each step of ``new``, at any depth, to its old version."""

    old: Workflow
    new: Workflow
    pairs: dict[Step, Step] = {}
    changes: list[Change] = []
    presentation: Counter[str] = field(default_factory=Counter)
    """How often each kind of difference with no meaning occurs."""
    is_export: bool = False
    notes: list[str] = []
    """For an export: what was set aside, and what a person should check."""
    objections: list[Objection] = []
    other_pairs: dict[Part, Part] = {}
    """The same as ``pairs``, for outputs and comments."""

    @property
    def part_pairs(self) -> dict[Part, Part]:
        """The old part for each new step, output and comment that has one."""
        return {**self.other_pairs, **dict(self.pairs.items())}
