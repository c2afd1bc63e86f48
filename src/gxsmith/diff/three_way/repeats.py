"""Follow an item of a repeat that one side has edited, and that the other side has only given another number."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from gxsmith.diff import noise
from gxsmith.diff.change import Change
from gxsmith.diff.comparison import Comparison
from gxsmith.diff.three_way.side_changes import SideChanges, is_under
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, lookup, meaning, route_of

__all__ = ["ShiftedItem", "contents_of", "keeps_its_sources", "shifted_items"]

_Contents = dict[tuple[str, str], Any]
"""An item's values and sources, each by its kind and its name within the item."""


class ShiftedItem(Struct, frozen=True):
    """The item ``name`` of the ``edited`` step, as in ``queries_1``, is ``new_name`` in the ``rebuilt`` one.

    A conditional that a tool update has moved counts as an item too.
    """

    edited: Step
    rebuilt: Step
    name: str
    new_name: str
    changes: list[Change]


def shifted_items(
    editing: Comparison, edits: SideChanges, rebuilding: Comparison, rebuilds: SideChanges
) -> Iterator[ShiftedItem]:
    """The items that one side has edited in the repeats that the other has rebuilt.

    A repeat counts only if each of its edited items can be followed. Otherwise it is a conflict as a whole.
    """
    successors = {was: now for now, was in rebuilding.pairs.items()}
    for base in editing.pairs.values():
        if base not in successors or edits.changes_tool(base) or rebuilds.changes_tool(base):
            continue
        groups = rebuilds.groups_of(base)
        for repeat in groups:
            others = [*edits.groups_of(base), *(group for group in groups if group != repeat)]
            if any(is_under(repeat, group) for group in others):
                continue
            inside = [change for change in edits.state_changes(base) if is_under(change.key, repeat)]
            items = _follow(repeat, inside, base, successors[base], rebuilding.pairs)
            if all(keeps_its_sources(item, editing.pairs, successors) for item in items):
                yield from items


def _follow(
    repeat: str, changes: list[Change], base: Step, rebuilt: Step, origins: Mapping[Step, Step]
) -> list[ShiftedItem]:
    """The changed items with their new names. None at all, unless each has contents of its own in both steps."""
    was, now = _items(base, repeat, {}), _items(rebuilt, repeat, origins)
    found: dict[str, ShiftedItem] = {}
    for change in changes:
        assert isinstance(change.after, Step)
        name = _item_of(change.key, repeat)
        if name not in found:
            places = [other for other, contents in now.items() if contents == was.get(name)]
            if len(places) != 1 or list(was.values()).count(was[name]) != 1:
                return []
            if _is_stored(change.after, name) and not _is_stored(rebuilt, places[0]):
                return []
            found[name] = ShiftedItem(change.after, rebuilt, name, places[0], [])
        found[name].changes.append(change)
    return list(found.values())


def contents_of(step: Step, group: str, origins: Mapping[Step, Step]) -> _Contents:
    """The values and sources in a conditional or an item. The sources are steps of the base, where it has them."""
    entries = _entries(step, origins).items()
    return {(kind, name.removeprefix(group)): value for (kind, name), value in entries if is_under(name, group)}


def _items(step: Step, repeat: str, origins: Mapping[Step, Step]) -> dict[str, _Contents]:
    """The contents of a repeat's items, by name."""
    items: dict[str, _Contents] = {}
    for (kind, name), value in _entries(step, origins).items():
        if item := _item_of(name, repeat):
            items.setdefault(item, {})[kind, name.removeprefix(item)] = value
    return items


def _entries(step: Step, origins: Mapping[Step, Step]) -> _Contents:
    entries: _Contents = {("parameter", name): meaning(value) for name, value in noise.parameters(step).items()}
    for name, link in step.connections.items():
        sources = [(source.step and origins.get(source.step, source.step), source.port) for source in link.sources]
        entries["connection", name] = sources, meaning(link.default)
    return entries


def _item_of(name: str, repeat: str) -> str:
    """The item of a repeat that a flat name lies in, or the empty text.

    >>> _item_of("adv|queries_1|input", "adv|queries"), _item_of("adv|mode", "adv")
    ('adv|queries_1', '')
    """
    is_in_item = is_under(name, repeat) and name.startswith(f"{repeat}_")
    return repeat + name.removeprefix(repeat).partition("|")[0] if is_in_item else ""


def _is_stored(step: Step, item: str) -> bool:
    """In gxformat2, an item that has only connections need not be in the state."""
    return lookup(step.state, route_of(step.state, item)) is not ABSENT


def keeps_its_sources(item: ShiftedItem, origins: Mapping[Step, Step], successors: Mapping[Step, Step]) -> bool:
    """Whether the side that rebuilt the repeat still has each port of the base that the edited item uses."""
    links = [link for name, link in item.edited.connections.items() if is_under(name, item.name)]
    for source in (source for link in links for source in link.sources):
        if source.step and source.step in origins:
            kept = successors.get(origins[source.step])
            if kept is None or (kept.subworkflow and not kept.has_port(source.port)):
                return False
    return True
