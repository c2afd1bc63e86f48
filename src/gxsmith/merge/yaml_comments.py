"""Bring the ``#`` comments that their side wrote, changed or deleted into the merged gxformat2 file."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct

from gxsmith.diff.three_way import Side
from gxsmith.document import Route
from gxsmith.document.values import as_list
from gxsmith.document.yaml.comment_spots import CommentSpots, Spot
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.errors import quoted
from gxsmith.merge.counterparts import Counterparts
from gxsmith.workflow import Workflow
from gxsmith.workflow.state import ABSENT, means_same

__all__ = ["MergedComments", "merge_comments"]

_Texts = dict[Spot | None, list[str]]
"""Comments by their spot in the merged file. Under None are those for which it has no place."""


class MergedComments(Struct, frozen=True):
    """The merged text. Each clash says what our side and their side did, and ``lost`` what could not come in."""

    text: str
    changes: list[str] = []
    clashes: list[tuple[str, str]] = []
    lost: list[tuple[str, str]] = []
    notes: list[str] = []


def merge_comments(
    base: Workflow, ours: Workflow, theirs: Workflow, merged: Workflow, *, prefer_theirs: bool, losers: Collection[Side]
) -> MergedComments:
    """A comment stays with its step, input, output, value or list item, also where a side has renamed or moved that.

    ``losers`` are the sides that have lost a conflict. What they wrote at a value that has lost stays out with it.
    """
    document = merged.document
    spots = CommentSpots(document) if isinstance(document, YamlDocument) else None
    was, now = (_comments_in(version, merged, spots, may_be_left_out="theirs" in losers) for version in (base, theirs))
    deleted = _all_of(was) - _all_of(now)
    unplaced, known = now.pop(None, []), was.pop(None, [])
    reason = "has no place for it" if spots else "is JSON, which has no comments"
    lost = [(f"the merged file {reason}", _told([], [text])) for text in unplaced if text not in known]
    if spots is None:
        return MergedComments(document.text, lost=lost)
    owned, present = _comments_in(ours, merged, spots, is_exact=True), spots.texts
    accounted = _all_of(was).union(known, *present.values())
    changes = [_told([text], []) for text in owned.get(None, []) if text not in accounted]  # new, and its entry is gone
    if not isinstance(theirs.document, YamlDocument):  # a conversion deletes no comment on purpose
        return MergedComments(document.text, changes, lost=lost)
    strays = set(owned.pop(None, [])) - deleted - _all_of(now)  # their entry is gone, so they stay where they stand
    in_base, in_ours, in_theirs = (Counterparts(merged, version) for version in (base, ours, theirs))

    def has_lost(side: Side, route: Route) -> bool:
        loser, winner = (in_ours, in_theirs) if side == "ours" else (in_theirs, in_ours)
        if side not in losers:
            return False
        return _is_overruled(in_base.value(route), loser.value(route), winner.value(route), document.get(route))

    wanted, rewritings, clashes, notes = {}, [], [], []
    for spot in filter(None, dict.fromkeys([*now, *was, *owned, *present])):
        old, new, own = was.get(spot, []), now.get(spot, []), owned.get(spot, [])
        if deleted.intersection(old) and in_theirs.value(spot.route) is ABSENT:
            new = old  # they deleted the comment with its entry, and that has stayed
        if new not in (old, own) and own != old:
            clashes.append((_told(old, own), _told(old, new)))
        is_taken = new not in (old, own) and (own == old or prefer_theirs)
        if is_taken and has_lost("theirs", spot.route):
            notes.append(f"left out with their value: {_told(own, new)}")
        elif is_taken or (own != new == old and has_lost("ours", spot.route)):
            rewritings.append(_told(own, new))
            own = new
        texts = [*(text for text in present.get(spot, []) if text in strays and text not in own), *own]
        if sorted(texts) != sorted(present.get(spot, [])) or own is new:
            wanted[spot] = texts
    if rewritten := spots.rewritten(wanted):
        return MergedComments(rewritten.text, changes + rewritings, clashes, lost, notes)
    lost += [(f"the merged file {reason}", change) for change in rewritings]
    return MergedComments(document.text, changes, clashes, lost, notes)


def _is_overruled(base: Any, loser: Any, winner: Any, merged: Any) -> bool:
    """Whether one side has changed a value, and the merged file has the other side's.

    A comment at a step or another group is not about any one of its values.
    """
    if all(any(isinstance(item, dict) for item in as_list(value)) for value in (loser, merged)):
        return False
    return means_same(merged, winner) and not means_same(loser, merged) and not means_same(loser, base)


def _all_of(texts: _Texts) -> set[str]:
    return {text for comments in texts.values() for text in comments}


def _comments_in(
    version: Workflow,
    merged: Workflow,
    spots: CommentSpots | None,
    *,
    is_exact: bool = False,
    may_be_left_out: bool = False,
) -> _Texts:
    """A comment whose entry the merged file lacks goes to the entry around that or, with ``is_exact``, to None.

    With ``may_be_left_out``, so does one whose mapping is there: its entry then has not merely taken a shorter form.
    """
    if not isinstance(version.document, YamlDocument):
        return {}
    in_merged = Counterparts(version, merged)
    texts: _Texts = {}
    for spot, comments in CommentSpots(version.document).texts.items():
        route = in_merged.route(spot.route)
        place = spots.nearest(Spot(route, spot.kind)) if spots and route is not None else None
        if place and place.route != route:
            is_in_mapping = spot.kind != "closing" and isinstance(merged.document.get(place.route), dict)
            place = None if is_exact or (may_be_left_out and is_in_mapping) else place
        texts.setdefault(place, []).extend(comments)
    return texts


def _told(old: list[str], new: list[str]) -> str:
    gone = " ".join(text for text in old if text not in new)
    come = " ".join(text for text in new if text not in old)
    if gone and come:
        return f"the comment {quoted(gone)} becomes {quoted(come)}"
    if gone or come:
        return f"the comment {quoted(gone or come)} is {'deleted' if gone else 'added'}"
    return f"the comment {quoted(' '.join(new))} is rearranged"
