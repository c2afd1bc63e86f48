"""Checks of the notes and frames on the canvas."""

from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.document.values import list_or_empty
from gxsmith.errors import quoted
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.shapes import finding_in
from gxsmith.validation.subject import ERROR, WARNING, Subject, check, place_of
from gxsmith.workflow import Comment, Workflow

__all__: list[str] = []

_COORDINATES = 2


@check("comment-invalid", ERROR)
def comment_invalid(subject: Subject) -> Iterator[Finding]:
    """A comment's position and size are pairs of numbers, and no frame holds itself.

    Galaxy refuses the import otherwise. The check `field-type` covers a comment's other keys, and its colour.

    Fails:
        workflow > comments > 0 > size: [400]
    """
    for workflow in subject.workflows:
        parents = {child: frame for frame in workflow.comments for child in frame.children}
        for comment in workflow.comments:
            if comment.place is None:
                continue
            for name, pair, place in _pairs(comment, workflow):
                if isinstance(pair, list) and len(pair) != _COORDINATES:
                    yield finding_in(comment, f"{name} must be two numbers", place)
        for frame in _frames_in_themselves(parents):
            yield finding_in(frame, "the frame holds itself", frame.at())


def _pairs(comment: Comment, workflow: Workflow) -> Iterator[tuple[str, Any, Place]]:
    for key in ("position", "size"):
        yield quoted(key), comment.style.get(key), comment.at(key)
    if comment.kind == "freehand":
        line = comment.at("data", "line") if workflow.format == "ga" else comment.at("line")
        for index, point in enumerate(list_or_empty(comment.style.get("line"))):
            yield 'each point of "line"', point, line / index


def _frames_in_themselves(parents: dict[Comment, Comment]) -> Iterator[Comment]:
    """One frame of each circle."""
    visited: set[Comment] = set()
    for start in parents:
        comment, trail = start, set()
        while comment in parents and comment not in visited:
            visited.add(comment)
            trail.add(comment)
            comment = parents[comment]
        if comment in trail and comment.place:
            yield comment


@check("frame-stale", WARNING)
def frame_stale(subject: Subject) -> Iterator[Finding]:
    """A frame on the canvas holds only steps that exist.

    Galaxy passes over a number that is gone. A label that is gone stops the import of gxformat2, and is an error.

    Fails:
        workflow > comments > 0 > contains_steps: [Drop the heading]
    """
    for workflow in subject.workflows:
        for comment in workflow.comments:
            for member in comment.steps:
                if member.step is None:
                    message = f"the frame {quoted(comment.text)} holds step {member.title}, and there is no such step"
                    severity = ERROR if isinstance(member.written, str) else None
                    yield Finding(message, place_of(workflow, member), workflow.parent, severity=severity)
