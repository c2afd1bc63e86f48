"""Tell a value or connection that a new version of a tool keeps in another place as one change, and not as two."""

from collections.abc import Iterator

from gxsmith.diff.change import Change
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, means_same

__all__ = ["find_moves", "with_moves"]

_Named = dict[tuple[str, str], Change]
"""One step's changes by their kind and key."""


def with_moves(changes: list[Change]) -> list[Change]:
    """The changes as a person is told them. Edits and merges need the removal and the addition apart."""
    moves = find_moves(changes)
    return [shown for change in changes if (shown := moves.get(change, change))]


def find_moves(changes: list[Change]) -> dict[Change, Change | None]:
    """The move for each removal that is part of one, and None for each addition that is."""
    by_step: dict[tuple[Step, Step], _Named] = {}
    for change in changes:  # a step's change of tool comes before those of its values
        old, new = change.before, change.after
        if not (isinstance(old, Step) and isinstance(new, Step)):
            continue
        if change.kind == "tool" and old.tool and new.tool and old.tool.lineage == new.tool.lineage:
            by_step[old, new] = {}
        elif change.kind in ("parameter", "rewire") and (old, new) in by_step:
            by_step[old, new][change.kind, change.key] = change
    told: dict[Change, Change | None] = {}
    for (old, new), named in by_step.items():
        for gone, paths in _moves(old, new, named):
            told[gone] = Change("move", gone.views, old, new, gone.key, gone.key, paths)
            told |= {arrival: None for path in paths if (arrival := named.get((gone.kind, path)))}
    return told


def _moves(old: Step, new: Step, named: _Named) -> Iterator[tuple[Change, list[str]]]:
    """Each removal whose value is in the parameter's new places, with the paths of those."""
    removals = [change for change in named.values() if change.new is ABSENT]
    if not removals:
        return
    from gxsmith.tools.pairing import leaves, pair_paths, slots_by_shape, targets_of  # few comparisons get here

    before, after = (leaves(slots_by_shape(step.state, step.connections)) for step in (old, new))
    places = pair_paths(before, after)

    def has_arrived(gone: Change, path: str) -> bool:
        if arrival := named.get((gone.kind, path)):
            return arrival.old is ABSENT and means_same(gone.old, arrival.new)
        # A comparison lists no change for a default that only one of the files writes out.
        return gone.kind == "parameter" and path not in before and means_same(gone.old, after[path].stored)

    for gone in removals:
        if gone.key in places:
            targets = targets_of(before[gone.key], places, after)
            if paths := [slot.path for slot in targets if has_arrived(gone, slot.path)]:
                yield gone, paths
