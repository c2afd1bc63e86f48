"""Find steps across workflows."""

from gxsmith.find.run import StepMatch, StepSearch, ToolUse, find_steps

__all__ = ["StepMatch", "StepSearch", "ToolUse", "find_steps"]
