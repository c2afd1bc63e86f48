"""Find the steps that one side has connected to an input, which the other side has given another kind of type."""

from collections.abc import Iterator

from gxsmith.diff.change import Change, Part
from gxsmith.diff.three_way.sides import Conflict, Sides
from gxsmith.workflow import Step
from gxsmith.workflow.graph import feeders

__all__ = ["RetypedInputs", "is_retyping"]


def is_retyping(difference: Change) -> bool:
    """Whether an input takes data on one side, and a value on the other."""
    if (difference.kind, difference.key) != ("input-definition", "type"):
        return False
    return sum(side in ("data", "collection") for side in (difference.old, difference.new)) == 1


class RetypedInputs:
    """Notes, before a merge changes their view, which steps use each such input on the side that has retyped it."""

    def __init__(self, sides: Sides) -> None:
        self._by_us = {one: _users(one.before) for one in sides.ours if is_retyping(one)}
        self._by_them = {one: _users(one.after) for one in sides.theirs if is_retyping(one)}

    def conflicts(self, counterparts: dict[Part, Part]) -> Iterator[tuple[Conflict, set[Part]]]:
        """Each other user in the merged view. ``counterparts`` leads there from our parts."""
        for difference, known in (self._by_us | self._by_them).items():
            step, is_ours = difference.after, difference in self._by_us
            assert isinstance(step, Step)
            expected = {counterparts.get(user, user) for user in known}
            for user in (user for user in _users(step) if user not in expected):
                retyping = f"gave {step.full_title} the type {step.definition['type']}"
                use = f"connected {step.title} to {user.full_title}"
                yield Conflict(retyping, use) if is_ours else Conflict(use, retyping), {step, user}


def _users(step: Part | None) -> list[Step]:
    assert isinstance(step, Step)
    return [user for user in step.workflow.steps if step in feeders(user)]
