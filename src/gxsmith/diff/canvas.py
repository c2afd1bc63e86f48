"""List the changes on the canvas that are more than moves: what frames hold, the look of comments, and drawings."""

from collections.abc import Iterator, Mapping
from typing import Any

from gxsmith.diff.change import Change, Part
from gxsmith.diff.matching import match_by_keys
from gxsmith.workflow import Comment, Step, Workflow
from gxsmith.workflow.state import ABSENT

__all__ = ["PLAIN_LOOK", "canvas_changes", "look_of", "members_of", "pair_drawings"]

PLAIN_LOOK = {"color": "none", "bold": False, "italic": False, "text_size": 1}
"""What a comment looks like where its file does not say."""


def canvas_changes(views: tuple[Workflow, Workflow], pairs: Mapping[Part, Part]) -> Iterator[Change]:
    """``pairs`` leads from the new steps, comments and drawings to the old ones. A removed part has left no frame."""
    kept = set(pairs.values())
    for new in views[1].comments:
        old = pairs.get(new)
        if new.kind == "freehand" and old is None:
            yield Change("add-drawing", views, None, new)
        was = dict.fromkeys(member for member in members_of(old) if member in kept)
        now = {pairs.get(member) for member in members_of(new)}
        yield from (Change("leave-frame", views, old, new, old=member) for member in was if member not in now)
        entered = [member for member in members_of(new) if pairs.get(member) not in was]
        yield from (Change("enter-frame", views, old, new, new=member) for member in entered)
        for key in PLAIN_LOOK if isinstance(old, Comment) else ():
            if look_of(old, key) != look_of(new, key):
                yield Change("restyle", views, old, new, key, look_of(old, key), look_of(new, key))
    gone = [old for old in views[0].comments if old.kind == "freehand" and old not in kept]
    yield from (Change("remove-drawing", views, old) for old in gone)


def members_of(frame: Part | None) -> list[Step | Comment]:
    """The steps and comments in a frame."""
    if not isinstance(frame, Comment):
        return []
    return [*(member.step for member in frame.steps if member.step), *frame.children]


def look_of(comment: Part | None, key: str) -> Any:
    """One of the settings in ``PLAIN_LOOK``."""
    return (comment.style.get(key) or PLAIN_LOOK[key]) if isinstance(comment, Comment) else ABSENT


def pair_drawings(old: Workflow, new: Workflow) -> dict[Part, Part]:
    """The old drawing for each new one. A line is stored relative to its position, so it stays the same if it moves."""
    olds, news = ([comment for comment in view.comments if comment.kind == "freehand"] for view in (old, new))
    pairs, _, _ = match_by_keys(olds, news, [lambda drawing: repr(drawing.style.get("line"))], None)
    return dict(pairs.items())
