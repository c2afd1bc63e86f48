"""Find free places on the editor's canvas."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from heapq import merge
from operator import attrgetter
from typing import Any, NamedTuple

from gxsmith.workflow import Comment, Step, Workflow
from gxsmith.workflow.graph import feeders
from gxsmith.workflow.shapes import MAX_COORDINATE

__all__ = ["initial_style", "place_notes", "place_steps"]

# Sizes in pixels, near enough to what Galaxy's editor draws.
_WIDTH = 200
_GAP = 40
_HEADER_HEIGHT = 70
_PORT_HEIGHT = 30
_STRIP_WIDTH = _WIDTH + 2 * _GAP
_NOTE_SIZE = (400, 160)
_TOP = attrgetter("top")


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def place_steps(workflow: Workflow, steps: list[Step]) -> None:
    """Put each new step to the right of what feeds it, and move it down until it covers nothing."""
    boxes = list(_boxes(workflow))
    if not boxes and workflow.format == "gxformat2":
        return  # a file with no layout gets none
    margin = min((box.left for box in boxes), default=0)
    canvas = _Canvas(boxes)
    for step in steps:
        before = max((feeder.position for feeder in feeders(step) if feeder.position), default=None)
        left, top = (round(before[0]) + _WIDTH + 2 * _GAP, round(before[1])) if before else (round(margin), 0)
        step.position = left, canvas.take(left, top, _height(step))


class _Strip:
    """Boxes in order from the top down."""

    def __init__(self) -> None:
        self._boxes: list[_Box] = []
        self._tallest = 0.0

    def add(self, box: _Box) -> None:
        insort(self._boxes, box, key=_TOP)
        self._tallest = max(self._tallest, box.bottom - box.top)

    def from_down(self, top: int) -> Iterator[_Box]:
        """The boxes, without those that surely end above ``top``."""
        first = bisect_left(self._boxes, top - self._tallest, key=_TOP)
        return (self._boxes[index] for index in range(first, len(self._boxes)))


class _Canvas:
    """The boxes that are taken, in vertical strips, so that a new step is compared only with those near it."""

    def __init__(self, boxes: list[_Box]) -> None:
        self._strips: dict[float, _Strip] = defaultdict(_Strip)
        self._wide = _Strip()
        self._shortcuts: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        """By a step's left and height: from each top that an earlier search has passed, to where that ended."""
        for box in sorted(boxes, key=_TOP):
            self._add(box)

    def take(self, left: int, wanted_top: int, height: int) -> int:
        """Take the first free place for a step, from ``wanted_top`` down. Returns its top."""
        shortcuts = self._shortcuts[left, height]
        top, passed = wanted_top, []
        while (lower := shortcuts.get(top) or self._below_obstacle(left, top, height)) is not None:
            passed.append(top)
            top = lower
        shortcuts |= dict.fromkeys(passed, top)
        self._add(_Box(left, top, left + _WIDTH, top + height))
        return top

    def _add(self, box: _Box) -> None:
        is_wide = box.right - box.left > _STRIP_WIDTH - _GAP
        strip = self._wide if is_wide else self._strips[box.left // _STRIP_WIDTH]
        strip.add(box)

    def _below_obstacle(self, left: int, top: int, height: int) -> int | None:
        """The top below the first box that a step would cover at this place. None if the place is free."""
        number = left // _STRIP_WIDTH
        strips = [self._wide, *(self._strips[near] for near in (number - 1, number, number + 1))]
        for box in merge(*(strip.from_down(top - _GAP) for strip in strips), key=_TOP):
            if box.top - height - _GAP >= top:
                break
            below = round(box.bottom) + _GAP
            if box.left - _WIDTH - _GAP < left < box.right + _GAP and top < below:
                return below
        return None


def place_notes(workflow: Workflow, notes: list[Comment]) -> None:
    """Put new comments below everything, one under the other."""
    bottom = round(max((box.bottom for box in _boxes(workflow)), default=0))
    for note in notes:
        note.style = {"position": [0, bottom + _GAP]} | note.style
        if box := _comment_box(note):
            bottom = round(box.bottom)


def initial_style(comment: Comment) -> dict[str, Any]:
    """The position and size for a new frame around its steps. A note gets its position from ``place_notes``."""
    inner = [_box(member.step) for member in comment.steps if member.step and member.step.position]
    if inner:
        left, top = round(min(box.left for box in inner)) - _GAP, round(min(box.top for box in inner)) - _GAP
        right = round(max(box.right for box in inner)) + _GAP
        bottom = round(max(box.bottom for box in inner)) + _GAP
        return {"position": [left, top], "size": [right - left, bottom - top]}
    style: dict[str, Any] = {"size": list(_NOTE_SIZE)}
    if comment.kind == "text":
        style["text_size"] = 1
    return style


def _height(step: Step) -> int:
    return _HEADER_HEIGHT + _PORT_HEIGHT * (len(step.connections) + len(step.known_ports() or step.ports))


def _box(step: Step) -> _Box:
    left, top = step.position or (0, 0)
    return _Box(left, top, left + _WIDTH, top + _height(step))


def _boxes(workflow: Workflow) -> Iterator[_Box]:
    """The places that steps and comments take up."""
    steps = [_box(step) for step in workflow.steps if step.position]
    if not steps:
        return
    yield from steps
    yield from filter(None, map(_comment_box, workflow.comments))


def _comment_box(comment: Comment) -> _Box | None:
    match comment.style.get("position"), comment.style.get("size"):
        case [int() | float() as left, int() | float() as top], [int() | float() as wide, int() | float() as high]:
            if all(abs(number) < MAX_COORDINATE for number in (left, top, wide, high)):
                return _Box(left, top, left + wide, top + high)
    return None
