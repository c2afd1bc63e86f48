"""Detect an export of another workflow, and removals that may undo a colleague's newer work."""

from collections.abc import Iterator

from gxsmith.diff.change import Change, Part
from gxsmith.diff.comparison import Comparison
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.tools.versions import numbers_in
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.state import ABSENT, lookup, route_of

__all__ = ["is_lowering", "is_raising", "losses", "require_same_workflow"]

_LEAST_SHARE_OF_STEPS = 0.25
"""Of the file's steps, how many an export must still have."""
_MOST_CHANGES_WITH_NEW_NAME = 3
"""Related workflows share most of their steps, so a new name is believed only beside a few other changes."""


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


def losses(comparison: Comparison) -> Iterator[Change]:
    """The changes that remove or lower something."""
    retooled = {change.before for change in comparison.changes if change.kind == "tool"}
    for change in comparison.changes:
        is_emptied = change.old is not ABSENT and change.new is ABSENT and not _follows_another_change(change, retooled)
        if is_emptied or change.kind.startswith("remove-") or is_lowering(change) or _drops_a_source(change):
            yield change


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
        return numbers_in(change.old.get("version")), numbers_in(change.new.get("version"))
    if (change.kind, change.key) == ("metadata", "release"):
        return numbers_in(change.old), numbers_in(change.new)
    return [], []


def _is_same_step(old: Step, new: Step) -> bool:
    """Whether two paired steps share a tool or a uuid. A label is not enough: many steps are called "Filter"."""
    has_same_tool = (old.tool and old.tool.lineage) == (new.tool and new.tool.lineage)
    return has_same_tool or bool(old.uuid and old.uuid == new.uuid)


def _is_plain_renaming(comparison: Comparison) -> bool:
    others = [change for change in comparison.changes if (change.kind, change.key) != ("metadata", "name")]
    changes_parts = any(change.kind.startswith(("add-", "remove-")) for change in others)
    return len(others) <= _MOST_CHANGES_WITH_NEW_NAME and not changes_parts


def _drops_a_source(change: Change) -> bool:
    is_rewired = change.kind == "rewire" and change.old is not ABSENT and change.new is not ABSENT
    return is_rewired and len(change.new) < len(change.old)


def _follows_another_change(change: Change, retooled: set[Part | None]) -> bool:
    """Whether a value went only because its tool or case changed, or because its port became an output."""
    if change.kind == "action":
        return change.key.startswith("HideDatasetAction:")
    old, new = change.before, change.after
    if change.kind != "parameter" or not (isinstance(old, Step) and isinstance(new, Step)):
        return False
    route = route_of(old.state, change.key)
    groups = [route[:depth] for depth in range(1, len(route))]
    return old in retooled or any(_has_other_case(lookup(old.state, at), lookup(new.state, at)) for at in groups)


def _has_other_case(was: object, now: object) -> bool:
    return (
        isinstance(was, dict) and isinstance(now, dict) and was.get("__current_case__") != now.get("__current_case__")
    )
