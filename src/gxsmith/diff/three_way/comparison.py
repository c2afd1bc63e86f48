"""Attribute each difference between two versions to the side that made it, and merge them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.diff import noise
from gxsmith.diff.change import Change, Part
from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison
from gxsmith.diff.three_way.cases import moved_conditionals
from gxsmith.diff.three_way.lines import merge_lines
from gxsmith.diff.three_way.members import merge_members
from gxsmith.diff.three_way.mentions import renames_in, report_following
from gxsmith.diff.three_way.merging import Merger
from gxsmith.diff.three_way.preferring import Side, award, bears_on_links
from gxsmith.diff.three_way.repeats import ShiftedItem, shifted_items
from gxsmith.diff.three_way.side_changes import SideChanges
from gxsmith.diff.three_way.sides import Conflict, Moved, Sides
from gxsmith.diff.three_way.tool_updates import account_for_updates
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.state import ABSENT

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["ThreeWay", "compare_three_way", "merge_preferring", "sides_of"]


class ThreeWay(Struct, frozen=True):
    """``incoming`` leads from our version to the merged one. It means nothing while there are ``conflicts``.

    ``kept`` are our changes since the base that the other side lacks.
    """

    incoming: Comparison
    conflicts: list[Conflict]
    kept: list[Change]


def compare_three_way(ours: Comparison, theirs: Comparison, toolbox: "Toolbox | None" = None) -> ThreeWay:
    """Merge two comparisons that start from the same view of the base. ``theirs.new`` becomes the merged view."""
    sides = sides_of(ours, theirs, toolbox)
    if sides.conflicts:
        return ThreeWay(sides.direct, _distinct(sides.conflicts), sides.kept)
    merger = Merger(sides, _final_labels(sides))
    merger.take_our_changes()
    conflicts = [conflict for conflict, _ in merger.broken_links()]
    return ThreeWay(compare(ours.new, theirs.new, toolbox, merger.origins()), _distinct(conflicts), sides.kept)


def merge_preferring(
    read_sides: Callable[[], tuple[Comparison, Comparison]], winner: Side, toolbox: "Toolbox | None" = None
) -> ThreeWay:
    """Merge, and let one side win each conflict. The conflicts are still listed, and ``incoming`` is complete.

    ``read_sides`` gives our comparison and theirs, from a fresh view of theirs. It is asked again whenever a removal
    has to be undone, or a connection to what was removed, since each round of merging uses up their view.
    """
    overruled: set[int] = set()
    broken: list[Conflict] = []
    while True:
        ours, theirs = read_sides()
        sides = sides_of(ours, theirs, toolbox)
        positions = {difference: position for position, difference in enumerate(sides.direct.changes)}
        lost = award(sides, winner, {change for change, position in positions.items() if position in overruled})
        merger = Merger(sides, _final_labels(sides))
        merger.take_our_changes()
        links = list(merger.broken_links())
        broken += [conflict for conflict, _ in links if not overruled]
        parts = {part for _, concerned in links for part in concerned}
        more = {positions[change] for change in lost if bears_on_links(change, parts)}
        if not more:
            incoming = compare(ours.new, theirs.new, toolbox, merger.origins())
            return ThreeWay(incoming, _distinct([*sides.conflicts, *broken]), sides.kept)
        overruled |= more


def sides_of(ours: Comparison, theirs: Comparison, toolbox: "Toolbox | None" = None) -> Sides:
    """Attribute each difference between two versions. No view is changed."""
    origins = ours.part_pairs | theirs.part_pairs
    direct = compare(ours.new, theirs.new, toolbox, origins)
    sides = Sides(direct, SideChanges(ours, origins, toolbox), SideChanges(theirs, origins, toolbox))
    by_us = _followed(ours, sides.our_changes, theirs, sides.their_changes)
    by_them = _followed(theirs, sides.their_changes, ours, sides.our_changes)
    if by_us or by_them:  # the groups go to the side that rebuilt them, and get the edited items afterwards
        sides.shifted = by_us + by_them
        sides.kept = [change for item in by_us for change in item.changes]
        sides.our_changes = SideChanges(_without(ours, by_us), origins, toolbox)
        sides.their_changes = SideChanges(_without(theirs, by_them), origins, toolbox)
    reports = [change for change in direct.changes if change.is_report]
    for difference in direct.changes:
        if not difference.is_report:
            _attribute(sides, difference)
    for difference in reports:
        _attribute_report(sides, difference, ours.old, origins)
    account_for_updates(sides)
    sides.kept = list(dict.fromkeys(sides.kept))
    return sides


def _followed(editing: Comparison, edits: SideChanges, other: Comparison, others: SideChanges) -> list[ShiftedItem]:
    """The items and conditionals that one side has edited, and that the other keeps in another place."""
    return [*shifted_items(editing, edits, other, others), *moved_conditionals(editing, edits, other, others)]


def _without(side: Comparison, items: list[ShiftedItem]) -> Comparison:
    inside = {change for item in items for change in item.changes}
    return replace(side, changes=[change for change in side.changes if change not in inside])


def _distinct(conflicts: list[Conflict]) -> list[Conflict]:
    """One pair of changes can cause several differences, or break several connections. It is reported once."""
    return list({(conflict.ours, conflict.theirs): conflict for conflict in conflicts}.values())


def _attribute(sides: Sides, difference: Change) -> None:
    ours = sides.our_changes.cause_of(difference)
    theirs = sides.their_changes.cause_of(difference)
    if ours and theirs:
        _attribute_to_both(sides, difference, ours, theirs)
    elif ours:
        sides.ours.append(difference)
        sides.kept.append(ours)
    elif theirs:
        sides.theirs.append(difference)
    else:  # the base lacks the part, as both sides have added it
        sides.conflicts.append(
            Conflict("added a part of the same label, which differs", difference.sentence, difference)
        )


def _attribute_to_both(sides: Sides, difference: Change, ours: Change, theirs: Change) -> None:
    """It is a conflict, unless it is in different members of a list, or a tool update has moved the parameter."""
    if difference.kind == "metadata" and (members := merge_members(ours.old, ours.new, theirs.new)) is not None:
        sides.ours.append(difference)
        sides.joined[difference] = members or ABSENT
        sides.kept.append(ours)
    elif places := sides.their_changes.new_places(theirs, sides.our_changes, ours):
        sides.theirs.append(difference)
        sides.moved.append(Moved(difference, True, places))
        sides.kept.append(ours)
    elif places := sides.our_changes.new_places(ours, sides.their_changes, theirs):
        sides.ours.append(difference)
        sides.moved.append(Moved(difference, False, places))
        sides.kept.append(ours)
    else:
        sides.conflicts.append(Conflict(sides.our_changes.tell(ours), sides.their_changes.tell(theirs), difference))


def _attribute_report(sides: Sides, difference: Change, base: Workflow, origins: dict[Part, Part]) -> None:
    """Attribute a difference in a report. Directives that only followed a relabel count as unchanged."""
    our_view, their_view = difference.views
    outer = origins.get(our_view.parent) if our_view.parent else None
    base_view: Workflow | None = base
    if our_view.parent:
        base_view = outer.subworkflow if isinstance(outer, Step) else None
    labels = _final_labels(sides)
    labels |= {part: labels[side] for side in list(labels) if isinstance(part := origins.get(side), Step | Output)}
    was, ours, theirs = (_report(view, labels) for view in (base_view, our_view, their_view))
    if theirs in (was, ours):
        sides.ours.append(difference)
    elif ours == was:
        sides.theirs.append(difference)
    elif (merged := merge_lines(was or _default_report(base_view), ours, theirs)) is not None and ours and theirs:
        sides.ours.append(difference)
        sides.joined[difference] = merged
    else:
        sides.conflicts.append(Conflict("changed the report", difference.sentence, difference))
    if ours not in (was, theirs) and (change := sides.our_changes.cause_of(difference)):
        sides.kept.append(change)


def _report(view: Workflow | None, labels: dict[Step | Output, str | None]) -> str:
    return report_following(noise.metadata(view).get("report", ""), renames_in(view, labels)) if view else ""


def _default_report(view: Workflow | None) -> str:
    """The text that Galaxy's editor fills in, which otherwise counts as no report."""
    return str(view.metadata.get("report", "")) if view else ""


def _final_labels(sides: Sides) -> dict[Step | Output, str | None]:
    """The label that each relabelled part, of either side, has in the merged workflow."""
    labels: dict[Step | Output, str | None] = {}
    for changes, is_ours in ((sides.ours, True), (sides.theirs, False)):
        for change in changes:
            if change.kind == "relabel":
                ours, theirs = change.before, change.after
                assert isinstance(ours, Step | Output) and isinstance(theirs, Step | Output)
                labels[ours] = labels[theirs] = ours.label if is_ours else theirs.label
    return labels
