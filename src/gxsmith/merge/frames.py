"""Bring in the steps that their side has put into frames, or taken out."""

from gxsmith.diff import Comparison, compare
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Source, Step, Workflow

__all__ = ["has_changed_frames", "take_frames"]


def has_changed_frames(theirs: Comparison) -> bool:
    """Whether their side has put a step into a frame of the base, or taken one out."""
    frames = ((now, was) for now, was in theirs.other_pairs.items() if isinstance(now, Comment))
    return any({theirs.pairs.get(step) for step in _members(now)} != set(_members(was)) for now, was in frames)


def take_frames(base: Workflow, theirs: Workflow, merged: Workflow) -> list[str]:
    """Change the merged view's frames as their side changed the base's, and say what came in."""
    from_base, from_theirs = (compare(merged, version).part_pairs for version in (base, theirs))
    old_frames = {frame: part for part, frame in from_base.items() if isinstance(frame, Comment)}
    changes = []
    for their_frame, frame in from_theirs.items():
        if not isinstance(frame, Comment) or frame not in old_frames:
            continue
        was = [from_base.get(step) for step in _members(old_frames[frame])]
        now = [from_theirs.get(step) for step in _members(their_frame)]
        gone = [step for step in _members(frame) if step in was and step not in now]
        come = [step for step in now if isinstance(step, Step) and step not in (*was, *_members(frame))]
        frame.steps = [*(one for one in frame.steps if one.step not in gone), *(Source(step, "") for step in come)]
        changes += [f"frame {quoted(frame.text)}: no longer holds {step.title}" for step in gone]
        changes += [f"frame {quoted(frame.text)}: now holds {step.title}" for step in come]
    return changes


def _members(frame: object) -> list[Step]:
    return [member.step for member in frame.steps if member.step] if isinstance(frame, Comment) else []
