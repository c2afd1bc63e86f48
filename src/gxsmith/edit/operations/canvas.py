"""Find free places on the editor's canvas."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gxsmith.workflow import Comment, Step, Workflow
from gxsmith.workflow.graph import feeders
from gxsmith.workflow.shapes import MAX_COORDINATE

__all__ = ["comment_box", "place_steps"]

# Sizes in pixels, near enough to what Galaxy's editor draws.
_WIDTH = 200
_GAP = 40
_HEADER_HEIGHT = 70
_PORT_HEIGHT = 30
_NOTE_SIZE = (400, 160)


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def place_steps(workflow: Workflow, steps: list[Step]) -> None:
    """Put each new step to the right of what feeds it, and move it down until it covers nothing."""
    boxes = sorted(_boxes(workflow), key=lambda box: box.top)
    if not boxes and workflow.format == "gxformat2":
        return  # a file with no layout gets none
    margin = min((box.left for box in boxes), default=0)
    for step in steps:
        before = max((feeder.position for feeder in feeders(step) if feeder.position), default=None)
        left, top = (round(before[0]) + _WIDTH + 2 * _GAP, round(before[1])) if before else (round(margin), 0)
        column = [box for box in boxes if box.left - _WIDTH - _GAP < left < box.right + _GAP]
        for box in sorted(column, key=lambda box: box.top):
            if box.top - _height(step) - _GAP < top < box.bottom + _GAP:
                top = round(box.bottom) + _GAP
        step.position = left, top
        boxes.append(_Box(left, top, left + _WIDTH, top + _height(step)))


def comment_box(workflow: Workflow, comment: Comment) -> dict[str, Any]:
    """The position and size for a new comment: around a frame's steps, or else below everything."""
    inner = [_box(member.step) for member in comment.steps if member.step and member.step.position]
    if inner:
        left, top = round(min(box.left for box in inner)) - _GAP, round(min(box.top for box in inner)) - _GAP
        right = round(max(box.right for box in inner)) + _GAP
        bottom = round(max(box.bottom for box in inner)) + _GAP
        return {"position": [left, top], "size": [right - left, bottom - top]}
    bottom = round(max((box.bottom for box in _boxes(workflow)), default=0))
    style: dict[str, Any] = {"position": [0, bottom + _GAP], "size": list(_NOTE_SIZE)}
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
    for comment in workflow.comments:
        match comment.style.get("position"), comment.style.get("size"):
            case [int() | float() as left, int() | float() as top], [int() | float() as wide, int() | float() as high]:
                if all(abs(number) < MAX_COORDINATE for number in (left, top, wide, high)):
                    yield _Box(left, top, left + wide, top + high)
