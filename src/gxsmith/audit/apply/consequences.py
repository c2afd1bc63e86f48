"""The differences that follow from another one, and so need no words of their own."""

from collections import Counter
from collections.abc import Sequence

from gxsmith.audit.apply.differences import is_moved_action, is_selector, report_follows
from gxsmith.audit.values import leaf_of
from gxsmith.diff import Change, Comparison
from gxsmith.workflow import Comment, Output, Source, Step
from gxsmith.workflow.drafts import is_drafty, is_sentinel
from gxsmith.workflow.state import ABSENT, is_runtime, lookup, route_of

__all__ = ["cause_of", "switch_of"]


def cause_of(change: Change, comparison: Comparison) -> Change | None:
    """The difference that makes this one necessary."""
    others = [each for each in comparison.changes if each is not change]
    if change.kind == "metadata":
        return _cause_in_report(change, others) if change.key == "report" else None
    return next((other for other in others if _follows(change, other, comparison)), None)


def switch_of(change: Change, changes: Sequence[Change]) -> Change | None:
    """The new choice in a conditional that brings this parameter, or takes it away."""
    for other in changes:
        section, _, name = other.key.rpartition("|")
        if other.kind != "parameter" or other.before is not change.before or other is change or not section:
            continue
        assert isinstance(other.before, Step)
        state = other.before.state
        group = lookup(state, route_of(state, other.key)[:-1])
        is_inside = change.key.startswith(f"{section}|") and ABSENT not in (other.old, other.new)
        if is_inside and isinstance(group, dict) and is_selector(group, name):
            return other
    return None


def _follows(change: Change, other: Change, comparison: Comparison) -> bool:
    before, after = change.before, change.after
    if isinstance(change.part, Comment):
        return False
    if change.kind == "remove-output" and isinstance(before, Output):
        return other.kind in ("remove-step", "remove-input") and before.source.step is other.before
    if isinstance(before, Output) and isinstance(after, Output):
        return change.kind == "output-source" and _is_renamed_port([before.source], [after.source], other)
    if not (isinstance(before, Step) and isinstance(after, Step)):
        return False
    if change.kind == "action" and change.key.startswith("HideDatasetAction:") and change.new is ABSENT:
        shown = other.after.source if isinstance(other.after, Output) else None
        if shown and shown.step is after and change.key.endswith(f":{shown.port}"):
            return True
    if other.kind == "tool" and other.after is after:
        return _goes_with_tool(change, before, after, comparison)
    if change.kind == "parameter":
        is_cleared = change.new is ABSENT or change.new is None or is_runtime(change.new)
        return other.kind == "rewire" and (other.after, other.key) == (after, change.key) and is_cleared
    if change.kind == "rewire":
        was, now = (step.connections.get(change.key) for step in (before, after))
        old, new = (link.sources if link else [] for link in (was, now))
        is_fixed = other.kind == "parameter" and (other.after, other.key) == (after, change.key)
        is_fixed = is_fixed and not (other.new is ABSENT or other.new is None or is_runtime(other.new))
        is_inner_gone = was is not None and was.inner is other.before and other.kind == "remove-input"
        is_planned = is_drafty(after) and other.kind == "remove-input" and [each.step for each in old] == [other.before]
        return (not new and (is_fixed or is_inner_gone or is_planned)) or _is_renamed_port(old, new, other)
    return False


def _goes_with_tool(change: Change, before: Step, after: Step, comparison: Comparison) -> bool:
    """A drafty step's settings may move into its plan, and its ports may take other names."""
    if change.kind == "parameter":
        return change.new is ABSENT and is_drafty(after)
    if change.kind == "rewire":
        old = Counter((source.step, source.port) for source in before.sources())
        new = Counter((comparison.pairs.get(s.step) if s.step else None, s.port) for s in after.sources())
        is_renamed = (change.key in before.connections) != (change.key in after.connections)
        return is_renamed and old == new and _may_rename_inputs(before, after)
    return is_drafty(after) and is_moved_action(change, comparison.changes)


def _may_rename_inputs(before: Step, after: Step) -> bool:
    """Another tool has its own inputs. In another version, an input is only known again by its last name."""
    if before.tool and after.tool and before.tool.lineage != after.tool.lineage:
        return True
    known = {leaf_of(name) for name in before.connections}
    return all(is_sentinel(name) or leaf_of(name) in known for name in after.connections)


def _is_renamed_port(old: list[Source], new: list[Source], other: Change) -> bool:
    """Whether the sources differ only in the name of a replaced tool's port."""
    if other.kind != "tool" or len(old) != len(new) or not any(source.step is other.after for source in new):
        return False
    return all(
        (was.step is other.before and now.step is other.after and now.port.startswith("TODO")) or was.title == now.title
        for was, now in zip(old, new, strict=True)
    )


def _cause_in_report(change: Change, others: list[Change]) -> Change | None:
    causes = [each for each in others if each.kind in ("relabel", "remove-step", "remove-input", "remove-output")]
    gone = {each.before.label for each in causes if each.before and each.after is None}
    labels = {each.before.label: each.after.label for each in causes if each.before and each.after}
    return causes[0] if causes and report_follows(change, labels, gone) else None
