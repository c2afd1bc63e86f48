"""Find an entry of one version of a workflow file in another, also where it has been renamed or moved."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from gxsmith.diff import compare
from gxsmith.diff.change import Part
from gxsmith.document import Route
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.state import ABSENT

__all__ = ["Counterparts"]


class Counterparts:
    """Leads from the routes of one version to those of another."""

    def __init__(self, version: Workflow, other: Workflow) -> None:
        self._version, self._other = version, other

    @cached_property
    def _parts(self) -> dict[Route, Route | None]:
        return dict(_routes_of_parts(self._version, self._other))

    def route(self, route: Route) -> Route | None:
        """The route in the other version. None if its part or list item is not there."""
        length = next((length for length in range(len(route), 0, -1) if route[:length] in self._parts), 0)
        found = self._parts[route[:length]] if length else ()
        for depth in range(length, len(route)):
            if found is None:
                break
            part, items, others = (
                route[depth],
                self._version.document.get(route[:depth]),
                self._other.document.get(found),
            )
            if isinstance(items, list) and isinstance(others, list):
                part = _place_of(part, items, others)
            found = None if part is None else (*found, part)
        return found

    def value(self, route: Route) -> Any:
        """What the other version has there, or ``ABSENT``."""
        found = self.route(route)
        return ABSENT if found is None else self._other.document.get(found, ABSENT)


def _routes_of_parts(version: Workflow, other: Workflow) -> Iterator[tuple[Route, Route | None]]:
    """The route of each part in one version, and its route in the other if it is there."""
    pairs = compare(other, version).part_pairs
    for view in version.walk():
        parts: list[Part] = [*view.steps, *view.outputs, *view.comments]
        for part in parts:
            if part.place and part.place.document is version.document:
                twin = pairs.get(part)
                place = twin.place if twin else None
                is_there = place is not None and place.document is other.document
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
