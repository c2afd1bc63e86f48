"""Bring the ``#`` comments that their side wrote, changed or deleted into the merged gxformat2 file."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from msgspec import Struct

from gxsmith.diff import compare
from gxsmith.diff.change import Part
from gxsmith.document import Document, Route
from gxsmith.document.yaml.comment_spots import CommentSpots, Spot
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.errors import quoted
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.state import ABSENT

__all__ = ["MergedComments", "merge_comments"]

_Texts = dict[Spot | None, list[str]]
"""Comments by their spot in the merged file. Under None are those for which it has no place."""


class MergedComments(Struct, frozen=True):
    """The merged text. Each clash says what our side and their side did, and ``lost`` what could not come in."""

    text: str
    changes: list[str] = []
    clashes: list[tuple[str, str]] = []
    lost: list[tuple[str, str]] = []


def merge_comments(
    base: Workflow, ours: Workflow, theirs: Workflow, merged: Workflow, *, prefer_theirs: bool
) -> MergedComments:
    """A comment stays with its step, input, output, value or list item, also where a side has renamed or moved that."""
    document = merged.document
    spots = CommentSpots(document) if isinstance(document, YamlDocument) else None
    was, now = (_comments_in(version, merged, spots) for version in (base, theirs))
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
    their_routes = dict(_routes_of_parts(merged, theirs)) if deleted else {}
    wanted, rewritings, clashes = {}, [], []
    for spot in filter(None, dict.fromkeys([*now, *was, *owned, *present])):
        old, new, own = was.get(spot, []), now.get(spot, []), owned.get(spot, [])
        if deleted.intersection(old):
            route = _translated(spot.route, their_routes, document, theirs.document)
            if route is None or theirs.document.get(route, ABSENT) is ABSENT:
                new = old  # they deleted the comment with its entry, and that has stayed
        if new not in (old, own) and own != old:
            clashes.append((_told(old, own), _told(old, new)))
        if new not in (old, own) and (own == old or prefer_theirs):
            rewritings.append(_told(own, new))
            own = new
        texts = [*(text for text in present.get(spot, []) if text in strays and text not in own), *own]
        if sorted(texts) != sorted(present.get(spot, [])) or own is new:
            wanted[spot] = texts
    if rewritten := spots.rewritten(wanted):
        return MergedComments(rewritten.text, changes + rewritings, clashes, lost)
    lost += [(f"the merged file {reason}", change) for change in rewritings]
    return MergedComments(document.text, changes, clashes, lost)


def _all_of(texts: _Texts) -> set[str]:
    return {text for comments in texts.values() for text in comments}


def _comments_in(version: Workflow, merged: Workflow, spots: CommentSpots | None, *, is_exact: bool = False) -> _Texts:
    """A comment whose entry the merged file lacks goes to the entry around that or, with ``is_exact``, to None."""
    if not isinstance(version.document, YamlDocument):
        return {}
    routes = dict(_routes_of_parts(version, merged))
    texts: _Texts = {}
    for spot, comments in CommentSpots(version.document).texts.items():
        route = _translated(spot.route, routes, version.document, merged.document)
        place = spots.nearest(Spot(route, spot.kind)) if spots and route is not None else None
        texts.setdefault(None if is_exact and place and place.route != route else place, []).extend(comments)
    return texts


def _routes_of_parts(version: Workflow, merged: Workflow) -> Iterator[tuple[Route, Route | None]]:
    """The route of each part in one version, and its route in the merged file if it is there."""
    pairs = compare(merged, version).part_pairs
    for view in version.walk():
        parts: list[Part] = [*view.steps, *view.outputs, *view.comments]
        for part in parts:
            if part.place and part.place.document is version.document:
                twin = pairs.get(part)
                place = twin.place if twin else None
                is_there = place is not None and place.document is merged.document
                yield part.place.route, place.route if place and is_there else None
                if is_there and isinstance(part, Step) and isinstance(twin, Step) and part.tool != twin.tool:
                    yield from _routes_of_moved_values(part, twin)


def _routes_of_moved_values(step: Step, twin: Step) -> Iterator[tuple[Route, Route]]:
    """The two routes of each value that another version of a step's tool keeps in another place."""
    from gxsmith.tools.pairing import leaves, pair_paths, slots_by_shape  # few merges get here

    before, after = (leaves(slots_by_shape(one.state, ())) for one in (step, twin))
    for old, new in pair_paths(before, after).items():
        if old != new:
            yield step.at("state", *before[old].route).route, twin.at("state", *after[new].route).route


def _translated(route: Route, routes: dict[Route, Route | None], version: Document, merged: Document) -> Route | None:
    """A version's route in the merged file. None if its part or list item is not there."""
    length = next((length for length in range(len(route), 0, -1) if route[:length] in routes), 0)
    found = routes[route[:length]] if length else ()
    for depth in range(length, len(route)):
        if found is None:
            break
        part, items, others = route[depth], version.get(route[:depth]), merged.get(found)
        if isinstance(items, list) and isinstance(others, list):
            part = _place_of(part, items, others)
        found = None if part is None else (*found, part)
    return found


def _place_of(index: int, items: list[Any], others: list[Any]) -> int | None:
    """Where an item stands in another version of its list. Items that no other equals are paired in their order."""
    if index < len(others) and others[index] == items[index]:
        return index
    if items[index] in others:
        return others.index(items[index])
    changed = [place for place, item in enumerate(items) if item not in others]
    rivals = [place for place, other in enumerate(others) if other not in items]
    if len(changed) == len(rivals):
        return rivals[changed.index(index)]
    best = max(rivals, key=lambda place: _likeness(items[index], others[place]), default=None)
    if best is None or index != max(changed, key=lambda place: _likeness(items[place], others[best])):
        return None
    return best


def _likeness(one: Any, other: Any) -> float:
    return SequenceMatcher(None, repr(one), repr(other)).quick_ratio()


def _told(old: list[str], new: list[str]) -> str:
    gone = " ".join(text for text in old if text not in new)
    come = " ".join(text for text in new if text not in old)
    if gone and come:
        return f"the comment {quoted(gone)} becomes {quoted(come)}"
    if gone or come:
        return f"the comment {quoted(gone or come)} is {'deleted' if gone else 'added'}"
    return f"the comment {quoted(' '.join(new))} is rearranged"
