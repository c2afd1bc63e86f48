"""Bring in the steps that their side has put into frames or taken out, with the layout that makes it so.

Whenever Galaxy's editor saves, it lists under each frame the steps that lie inside it. So a frame keeps its steps only
if their places come in too, and those of the steps that have made room.
"""

from collections import Counter
from collections.abc import Mapping

from gxsmith.diff.change import Change, Part
from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison
from gxsmith.phrases import counted
from gxsmith.workflow import Comment, Source, Step, Workflow
from gxsmith.workflow.shapes import MAX_COORDINATE

__all__ = ["has_changed_frames", "take_frames"]

_Point = tuple[float, float]
_LEAST_MOVE = 2
"""A part that is fewer pixels from its place has only been rounded."""


def has_changed_frames(theirs: Comparison) -> bool:
    """Whether their side has put a step into a frame, or taken one out."""
    return bool(_reframed_views(theirs))


def take_frames(base: Workflow, theirs: Workflow, merged: Workflow) -> list[str]:
    """Change the merged view's frames as their side changed the base's, and say what came in."""
    their_side = compare(base, theirs)
    from_base, from_theirs = (compare(merged, version).part_pairs for version in (base, theirs))
    in_merged = from_theirs | from_base
    told = [change.sentence for change in their_side.frame_changes if _take_member(change, in_merged)]
    for view in _reframed_views(their_side):
        if moved := _take_layout(view, their_side.part_pairs, in_merged):
            where = f" in {view.parent.full_title}" if view.parent else ""
            told.append(f"layout{where}: {counted(moved, 'part')} placed to fit the frames")
    return told


def _reframed_views(side: Comparison) -> list[Workflow]:
    new_frames = [one for one in side.changes if one.kind == "add-comment" and _members(one.after)]
    return list(dict.fromkeys(change.views[1] for change in (*side.frame_changes, *new_frames)))


def _members(frame: Part | None) -> list[Step]:
    return [member.step for member in frame.steps if member.step] if isinstance(frame, Comment) else []


def _take_member(change: Change, in_merged: Mapping[Part, Part]) -> bool:
    """Put a step into its frame, or take it out. Returns whether that has changed the merged view."""
    is_added = change.kind == "enter-frame"
    frame = in_merged.get(change.after) if change.after else None
    step = in_merged.get(change.new if is_added else change.old)
    if not (isinstance(frame, Comment) and isinstance(step, Step)) or (step in _members(frame)) == is_added:
        return False
    frame.steps = [member for member in frame.steps if member.step is not step]
    if is_added:
        frame.steps.append(Source(step, ""))
    return True


def _take_layout(theirs: Workflow, in_base: Mapping[Part, Part], in_merged: Mapping[Part, Part]) -> int:
    """Place each part that their side has added, moved or resized. Returns how many parts that changes."""
    old_steps = [step for step in theirs.steps if step in in_base]
    to_base, to_merged = _shift(old_steps, in_base), _shift(old_steps, in_merged)
    if to_base is None or to_merged is None:  # a file with no layout gets none
        return 0
    parts: list[Part] = [*theirs.steps, *theirs.comments]
    placed = 0
    for part in parts:
        own = in_merged.get(part)
        if own is None or _is_in_place(part, in_base.get(part), to_base) or _is_in_place(part, own, to_merged):
            continue
        if position := _shifted(part, to_merged):
            _place(own, position, _size(part))
            placed += 1
    return placed


def _shift(steps: list[Step], counterparts: Mapping[Part, Part]) -> _Point | None:
    """How far most steps are from their counterparts. Galaxy may move a whole canvas."""
    shifts: Counter[_Point] = Counter()
    for step in steps:
        if step.position and (other := _position(counterparts.get(step))):
            shifts[round(other[0] - step.position[0]), round(other[1] - step.position[1])] += 1
    return shifts.most_common(1)[0][0] if shifts else None


def _is_in_place(part: Part, counterpart: Part | None, shift: _Point) -> bool:
    wanted, present = _shifted(part, shift), _position(counterpart)
    if wanted is None or present is None or _size(part) != _size(counterpart):
        return False
    return all(abs(one - other) < _LEAST_MOVE for one, other in zip(wanted, present, strict=True))


def _shifted(part: Part, shift: _Point) -> _Point | None:
    position = _position(part)
    return position and (position[0] + shift[0], position[1] + shift[1])


def _position(part: Part | None) -> _Point | None:
    match part.style.get("position") if isinstance(part, Comment) else None:
        case [int() | float() as left, int() | float() as top] if max(abs(left), abs(top)) < MAX_COORDINATE:
            return left, top
    return part.position if isinstance(part, Step) else None


def _size(part: Part | None) -> object:
    return part.style.get("size") if isinstance(part, Comment) else None


def _place(part: Part, position: _Point, size: object) -> None:
    if isinstance(part, Step):
        part.position = position
    elif isinstance(part, Comment):
        part.style = part.style | {"position": list(position)} | ({"size": size} if size else {})
