"""Let one side win each conflict, together with all that belongs to what it wins."""

from typing import Literal

from gxsmith.diff.change import Change, Part
from gxsmith.diff.three_way.retyped import is_retyping
from gxsmith.diff.three_way.side_changes import STATE_KINDS, is_under
from gxsmith.diff.three_way.sides import Sides
from gxsmith.workflow import Output, Step
from gxsmith.workflow.state import ABSENT

__all__ = ["Side", "award", "bears_on_links"]

Side = Literal["ours", "theirs"]


def award(sides: Sides, winner: Side, overruled: set[Change]) -> list[Change]:
    """Give the winner every disputed or overruled difference. Returns those that the other side still has."""
    winners, losers = (sides.ours, sides.theirs) if winner == "ours" else (sides.theirs, sides.ours)
    won = overruled | {conflict.difference for conflict in sides.conflicts if conflict.difference}
    losers[:] = [one for one in losers if one not in won and not any(_belongs_to(one, other, sides) for other in won)]
    still_lost = set(losers)
    winners[:] = [difference for difference in sides.direct.changes if difference not in still_lost]
    return losers


def bears_on_links(difference: Change, parts: set[Part]) -> bool:
    """Whether a difference adds, removes, retypes or connects one of these parts, or names it in a rename action."""
    is_structural = difference.kind.startswith(("add-", "remove-")) or difference.kind in ("rewire", "output-source")
    is_structural = is_structural or (difference.kind == "action" and "${" in f"{difference.old}{difference.new}")
    is_structural = is_structural or is_retyping(difference)
    return is_structural and (difference.before in parts or difference.after in parts)


def _belongs_to(difference: Change, won: Change, sides: Sides) -> bool:
    """Whether taking two differences from different sides would give something that neither side has."""
    step, part = won.part, difference.part
    if not isinstance(step, Step):
        return False
    if won.kind.startswith(("add-", "remove-")):
        outputs = [one for one in (difference.before, difference.after) if isinstance(one, Output)]
        return any(output.source.step is step for output in outputs)
    if is_retyping(won):
        return part is step and difference.kind == "input-definition"
    if part is not step or not {won.kind, difference.kind} <= {*STATE_KINDS, "tool"}:
        return False
    has_new_tool = sides.our_changes.changes_tool(step) or sides.their_changes.changes_tool(step)
    if has_new_tool and (won.kind == "tool" or ABSENT in (won.old, won.new)):
        return True  # a parameter that only one of the two versions has goes with its version
    return any(is_under(won.key, group) and is_under(difference.key, group) for group in sides.groups_of(step))
