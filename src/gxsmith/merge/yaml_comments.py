"""Bring the ``#`` comments that their side wrote, changed or deleted into the merged gxformat2 file."""

from collections.abc import Iterator

from msgspec import Struct

from gxsmith.diff import compare
from gxsmith.diff.change import Part
from gxsmith.document import Route
from gxsmith.document.yaml.comment_spots import CommentSpots, Spot
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.errors import quoted
from gxsmith.workflow import Workflow

__all__ = ["MergedComments", "merge_comments"]

_Texts = dict[Spot | None, list[str]]
"""Comments by their spot in the merged file. Under None are those for which it has no place."""


class MergedComments(Struct, frozen=True):
    """The merged text. Each clash says what our side and their side did, and ``lost`` what could not come in."""

    text: str
    changes: list[str] = []
    clashes: list[tuple[str, str]] = []
    lost: list[tuple[str, str]] = []


def merge_comments(base: Workflow, theirs: Workflow, merged: Workflow, *, prefer_theirs: bool) -> MergedComments:
    """A comment stays with its step, input or output, also where a side has renamed or moved that."""
    document = merged.document
    spots = CommentSpots(document) if isinstance(document, YamlDocument) else None
    was, now = (_comments_in(version, merged, spots) for version in (base, theirs))
    unplaced, known = now.pop(None, []), was.pop(None, [])
    reason = "has no place for it" if spots else "is JSON, which has no comments"
    lost = [(f"the merged file {reason}", _told([], [text])) for text in unplaced if text not in known]
    if spots is None or not isinstance(theirs.document, YamlDocument):  # a conversion deletes no comment on purpose
        return MergedComments(document.text, lost=lost)
    ours, wanted, changes, clashes = spots.texts, {}, [], []
    for spot in filter(None, now | was):
        old, new, own = was.get(spot, []), now.get(spot, []), ours.get(spot, [])
        if new in (old, own):
            continue
        if own != old:
            clashes.append((_told(old, own), _told(old, new)))
        if own == old or prefer_theirs:
            wanted[spot] = new
            changes.append(_told(own, new))
    if rewritten := spots.rewritten(wanted):
        return MergedComments(rewritten.text, changes, clashes, lost)
    lost += [(f"the merged file {reason}", change) for change in changes]
    return MergedComments(document.text, [], clashes, lost)


def _comments_in(version: Workflow, merged: Workflow, spots: CommentSpots | None) -> _Texts:
    if not isinstance(version.document, YamlDocument):
        return {}
    routes = dict(_routes_of_parts(version, merged))
    texts: _Texts = {}
    for spot, comments in CommentSpots(version.document).texts.items():
        route = _translated(spot.route, routes)
        place = spots.nearest(Spot(route, spot.is_trailing)) if spots and route is not None else None
        texts.setdefault(place, []).extend(comments)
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
                yield part.place.route, place.route if place and place.document is merged.document else None


def _translated(route: Route, routes: dict[Route, Route | None]) -> Route | None:
    for length in range(len(route), 0, -1):
        if route[:length] in routes:
            start = routes[route[:length]]
            return None if start is None else start + route[length:]
    return route


def _told(old: list[str], new: list[str]) -> str:
    gone = " ".join(text for text in old if text not in new)
    come = " ".join(text for text in new if text not in old)
    if gone and come:
        return f"the comment {quoted(gone)} becomes {quoted(come)}"
    if gone or come:
        return f"the comment {quoted(gone or come)} is {'deleted' if gone else 'added'}"
    return f"the comment {quoted(' '.join(new))} is rearranged"
