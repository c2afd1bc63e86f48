"""Detect an export of another workflow, and changes that go back to an earlier version."""

import re

from gxsmith.diff.change import Change
from gxsmith.diff.comparison import Comparison
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.state import ABSENT

__all__ = ["is_lowering", "is_raising", "require_same_workflow"]

_LEAST_SHARE_OF_STEPS = 0.25
"""Of the file's steps, how many an export must still have."""
_MOST_CHANGES_WITH_NEW_NAME = 3
"""Related workflows share most of their steps, so a new name is believed only beside a few other changes."""
_MOST_DIGITS = 18
"""Of one number in a version. Python refuses to convert a very long one."""


def require_same_workflow(comparison: Comparison, *, is_base_given: bool) -> None:
    """Refuse a file that is not a later version of ``comparison.old``."""
    old, new = comparison.old, comparison.new
    steps = {step for step in old.steps if not step.is_input}
    common = {was for now, was in comparison.pairs.items() if was in steps and _is_same_step(was, now)}
    hint = "check the file; to turn one workflow into another, use gxsmith diff --format changeset"
    if len(common) < _LEAST_SHARE_OF_STEPS * len(steps):
        reason = "they have hardly a step in common"
    elif old.name and new.name != old.name and not is_base_given and not _is_plain_renaming(comparison):
        reason = f"it is called {quoted(new.name)}, and differs in more than that"
        hint = "check the file; if you did rename the workflow, name the version that you started from with --base"
    else:
        return
    raise GxsmithError(f"this is no export of {old.document.name}: {reason}", Location(new.document.name), hint)


def is_lowering(change: Change) -> bool:
    """Whether a change goes back to an earlier release or tool version."""
    old, new = _versions(change)
    return new < old


def is_raising(change: Change) -> bool:
    """Whether a change goes on to a later release or tool version."""
    old, new = _versions(change)
    return new > old


def _versions(change: Change) -> tuple[list[int], list[int]]:
    """The numbers of the old and the new release or tool version. They are empty for any other change."""
    if change.old is ABSENT or change.new is ABSENT:
        return [], []
    if change.kind == "tool" and Tool(change.old.get("id")).lineage == Tool(change.new.get("id")).lineage:
        return _numbers(change.old.get("version")), _numbers(change.new.get("version"))
    if (change.kind, change.key) == ("metadata", "release"):
        return _numbers(change.old), _numbers(change.new)
    return [], []


def _is_same_step(old: Step, new: Step) -> bool:
    """Whether two paired steps share a tool or a uuid. A label is not enough: many steps are called "Filter"."""
    has_same_tool = (old.tool and old.tool.lineage) == (new.tool and new.tool.lineage)
    return has_same_tool or bool(old.uuid and old.uuid == new.uuid)


def _is_plain_renaming(comparison: Comparison) -> bool:
    others = [change for change in comparison.changes if (change.kind, change.key) != ("metadata", "name")]
    changes_parts = any(change.kind.startswith(("add-", "remove-")) for change in others)
    return len(others) <= _MOST_CHANGES_WITH_NEW_NAME and not changes_parts


def _numbers(version: object) -> list[int]:
    """``2.10+galaxy1`` gives 2, 10 and 1."""
    return [int(number[:_MOST_DIGITS]) for number in re.findall(r"\d+", str(version or ""))]
