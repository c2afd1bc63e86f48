"""Find steps across workflows."""

from gxsmith.find.drift import EmbeddedCopy, find_copies
from gxsmith.find.run import StepMatch, StepSearch, ToolUse, find_steps

__all__ = ["EmbeddedCopy", "StepMatch", "StepSearch", "ToolUse", "find_copies", "find_steps"]
