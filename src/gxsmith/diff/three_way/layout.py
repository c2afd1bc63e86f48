"""Bring in their side's moves on the canvas.

Whenever Galaxy's editor saves, it lists under each frame the steps that lie inside it. So a frame keeps its steps only
if their places come in too, and those of the steps that have made room.
"""

from collections import Counter
from collections.abc import Mapping

from gxsmith.diff.canvas import members_of
from gxsmith.diff.change import Part
from gxsmith.workflow import Comment, Step, Workflow
from gxsmith.workflow.shapes import MAX_COORDINATE

__all__ = ["TheirLayout"]

_Point = tuple[float, float]
_LEAST_MOVE = 2
"""A part that is fewer pixels from its place has only been rounded."""


class TheirLayout:
    """One of their workflows or subworkflows, with the counterparts of its parts in the base and the merged view."""

    def __init__(self, theirs: Workflow, in_base: Mapping[Part, Part], in_merged: Mapping[Part, Part]) -> None:
        self._theirs, self._in_base, self._in_merged = theirs, in_base, in_merged
        self._to_base, self._to_merged = self._common_shift(in_base), self._common_shift(in_merged)
        self._frames: dict[Part, Comment] = {part: frame for frame in theirs.comments for part in members_of(frame)}

    def take(self, parts: list[Part]) -> int:
        """Place those of some parts that their side has added, moved or resized. Returns how many that changes."""
        if self._to_base is None or self._to_merged is None:  # a file with no layout gets none
            return 0
        places = []
        for part in parts:
            own, shift = self._in_merged.get(part), self._shift_in_frame(part, self._to_base) or self._to_merged
            is_unmoved = _is_in_place(part, self._in_base.get(part), self._to_base)
            if own and not is_unmoved and not _is_in_place(part, own, shift) and (place := _shifted(part, shift)):
                places.append((own, place, _size(part)))
        for own, place, size in places:  # only now, since each shift goes by where the frames were
            if isinstance(own, Step):
                own.position = place
            elif isinstance(own, Comment):
                own.style = own.style | {"position": list(place)} | ({"size": size} if size else {})
        return len(places)

    def _common_shift(self, counterparts: Mapping[Part, Part]) -> _Point | None:
        """How far most of the old steps are from their counterparts. Galaxy may move a whole canvas."""
        shifts: Counter[_Point] = Counter()
        for step in (step for step in self._theirs.steps if step in self._in_base):
            if step.position and (other := _position(counterparts.get(step))):
                shifts[round(other[0] - step.position[0]), round(other[1] - step.position[1])] += 1
        return shifts.most_common(1)[0][0] if shifts else None

    def _shift_in_frame(self, part: Part, to_base: _Point) -> _Point | None:
        """The shift for a frame of the base and for what it holds, which go wherever our side has moved that frame."""
        frame = part if members_of(part) and part in self._in_base else self._frames.get(part)
        if frame is None:
            return None
        was, now = _position(self._in_base.get(frame)), _position(self._in_merged.get(frame))
        return was and now and (to_base[0] + round(now[0] - was[0]), to_base[1] + round(now[1] - was[1]))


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
