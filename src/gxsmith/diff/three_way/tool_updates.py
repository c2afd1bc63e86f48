"""Account for each value that one side has changed in a step whose tool the other side has updated.

A comparison of the two sides can miss such a change, since neither may have the parameter under its old name.
"""

from collections.abc import Iterator

from gxsmith.diff.change import Change
from gxsmith.diff.three_way.side_changes import SideChanges, is_under
from gxsmith.diff.three_way.sides import Conflict, Moved, Sides
from gxsmith.workflow import Step
from gxsmith.workflow.state import means_same

__all__ = ["account_for_updates"]


def account_for_updates(sides: Sides) -> None:
    """Let each such value follow its parameter or, where it cannot, put it in conflict with the update."""
    seen: set[tuple[object, str]] = {(change.after, change.key) for change in sides.direct.changes}
    for update in [change for change in sides.direct.changes if change.kind == "tool"]:
        assert isinstance(update.after, Step)
        is_ours = sides.our_changes.changes_tool(update.after)
        if is_ours == sides.their_changes.changes_tool(update.after):
            continue
        updating = sides.our_changes if is_ours else sides.their_changes
        editing = sides.their_changes if is_ours else sides.our_changes
        for edit, rival in _met_changes(update.after, editing, updating, seen):
            if places := updating.new_places(rival, editing, edit):
                difference = Change(edit.kind, update.views, update.before, update.after, edit.key)
                sides.moved.append(Moved(difference, not is_ours, places))
            else:
                told = updating.tell(rival), editing.tell(edit)
                sides.conflicts.append(Conflict(*told, update) if is_ours else Conflict(told[1], told[0], update))


def _met_changes(
    step: Step, editing: SideChanges, updating: SideChanges, seen: set[tuple[object, str]]
) -> Iterator[tuple[Change, Change]]:
    """Each change of the editing side, with a change of the update that bears on it and that nothing has met yet."""
    of_update = updating.state_changes(step)
    by_key = {change.key: change for change in of_update}
    for edit in editing.state_changes(step):
        rival = by_key.get(edit.key)
        if rival and (step, edit.key) not in seen and (updating.is_move(rival) or not means_same(rival.new, edit.new)):
            yield edit, rival
    for item in editing.groups_of(step):  # a new item lacks what the update has put into the others
        repeat, _, number = item.rpartition("_")
        rival = next((one for one in of_update if number.isdecimal() and is_under(one.key, repeat)), None)
        if rival:
            yield next(edit for edit in editing.state_changes(step) if is_under(edit.key, item)), rival
