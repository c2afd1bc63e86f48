"""The fields of a comment in a .ga file."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from gxsmith.validation.importing.shapes import Part
from gxsmith.workflow import Workflow

__all__ = ["Color", "comment_parts"]


Color = Literal["none", "black", "blue", "turquoise", "green", "lime", "orange", "yellow", "red", "pink"]


class _Comment(Struct):
    id: int
    type: Literal["text", "markdown", "frame", "freehand"]
    position: list[float]
    size: list[float]
    color: Color | None = None
    child_steps: list[int] = []
    child_comments: list[int] = []


class _TextData(Struct):
    text: str
    size: int
    bold: bool | None = None
    italic: bool | None = None


class _MarkdownData(Struct):
    text: str


class _FrameData(Struct):
    title: str


class _FreehandData(Struct):
    thickness: int
    line: list[list[float]]


_COMMENT_DATA: dict[str, type[Struct]] = {
    "text": _TextData,
    "markdown": _MarkdownData,
    "frame": _FrameData,
    "freehand": _FreehandData,
}


def comment_parts(workflow: Workflow) -> Iterator[Part]:
    """Each mapping of the comments at one level, with its shape."""
    for comment in workflow.comments:
        if comment.place is None:
            continue
        yield Part(comment.place, _Comment, comment)
        if comment.kind in _COMMENT_DATA:
            yield Part(comment.place / "data", _COMMENT_DATA[comment.kind], comment, is_lax=True)
