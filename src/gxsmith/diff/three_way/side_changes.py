"""Index one side's changes since the base, to find which of them caused a difference between the sides."""

from collections.abc import Callable, Hashable, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from gxsmith.diff.change import Change, Part
from gxsmith.diff.comparison import Comparison
from gxsmith.diff.moves import find_moves
from gxsmith.document import Route
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step, Tool, Workflow
from gxsmith.workflow.state import ABSENT, flat_name, is_selector, lookup, meaning, route_of

if TYPE_CHECKING:
    from gxsmith.tools.definition import Definition
    from gxsmith.tools.state import Scope
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["STATE_KINDS", "SideChanges", "is_under"]

STATE_KINDS = ("parameter", "rewire")
"""The kinds of change whose key is the flat name of a parameter."""

_PART_KINDS = ("add-", "remove-")
_ITEM_NUMBER = lazy_regex(r"_\d+\|")  # in "queries_1|input"


class SideChanges:
    """The changes from the base to one side. ``origins`` leads from the parts of both sides to those of the base."""

    def __init__(self, side: Comparison, origins: Mapping[Part, Part], toolbox: "Toolbox | None" = None) -> None:
        self._toolbox = toolbox
        self._changes = side.changes
        self._origins = origins
        self._by_subject: dict[Hashable, Change] = {}
        self._by_part: dict[Part | None, Change] = {}
        self._groups: dict[Part | None, dict[str, Change]] = {}
        self._of_state: dict[Part | None, list[Change]] = {}
        self._group_of = _rebuilt_groups(side.changes)
        for change in side.changes:
            self._by_subject[self._subject(change)] = change
            for part in self._parts_changed_by(change):
                self._by_part.setdefault(self._origin(part), change)
            if change.kind in STATE_KINDS:
                self._of_state.setdefault(change.before, []).append(change)
            if group := self._group_of.get(change):
                self._groups.setdefault(change.before, {})[group] = change

    def cause_of(self, difference: Change) -> Change | None:
        """The change of this side that contributed to a difference between the two sides, if any."""
        if change := self._by_subject.get(self._subject(difference)):
            return change
        base = self._origin(difference.part)
        if difference.kind.startswith(_PART_KINDS):
            return self._by_part.get(base)
        if difference.kind in STATE_KINDS and isinstance(base, Step):
            if _feeds_only_condition(difference):
                return None
            return self._group_change(base, difference.key) or self._tool_change(base, difference.key)
        return None

    def tell(self, change: Change) -> str:
        """A change in words. In a rebuilt group the names have shifted, so that is said too."""
        if move := self._moves.get(change):
            return move.sentence
        group = self._group_of.get(change)
        return f"{change.sentence}, as {quoted(group)} has another case or other items" if group else change.sentence

    def new_places(self, change: Change, other: "SideChanges", rival: Change) -> list[str]:
        """Where this side's tool update has moved a value or connection that the other side has only set anew."""
        move = self._moves.get(change)
        if move is None or (rival.kind, rival.key) != (change.kind, change.key) or rival.new is ABSENT:
            return []
        assert isinstance(rival.before, Step) and isinstance(change.after, Step)
        state = change.after.state
        chooses_case = any(is_selector(state, route_of(state, place)) for place in move.new)
        if chooses_case or other.changes_tool(rival.before):
            return []
        assert isinstance(rival.after, Step)
        switched = [scope.prefix.removesuffix("|") for scope in other.switched_conditionals(rival.after)]
        is_in_group = any(is_under(rival.key, group) for group in (*other.groups_of(rival.before), *switched))
        return [] if is_in_group else list(move.new)

    def switched_conditionals(self, step: Step) -> list["Scope"]:
        """The outermost conditionals of this side's step that have another case, if its tool's definition tells."""
        definition = self.definition(step.tool)
        if definition is None:
            return []
        from gxsmith.tools.state import scopes

        names = {change.key for change in self.state_changes(step)}
        found: list[Scope] = []
        for scope in scopes(definition, step.state, step.connections):
            is_inner = any(scope.prefix.startswith(outer.prefix) for outer in found)
            if scope.conditional and scope.slots()[0].path in names and not is_inner:
                found.append(scope)
        return found

    def is_move(self, change: Change) -> bool:
        """Whether a removal is only where this side's tool update has moved a parameter from."""
        return self._moves.get(change) is not None

    def state_changes(self, step: Step) -> list[Change]:
        """This side's changes to the values and connections of a step."""
        return self._of_state.get(self._origin(step), [])

    def groups_of(self, step: Step) -> list[str]:
        """The conditionals and repeats of a step that this side has rebuilt."""
        return list(self._groups.get(self._origin(step), ()))

    def changes_tool(self, step: Step) -> bool:
        """Whether this side has given a step another tool or version."""
        return (self._origin(step), "tool", "") in self._by_subject

    def definition(self, tool: Tool | None) -> "Definition | None":
        """A tool's definition, if it is at hand."""
        if not (self._toolbox and self._toolbox.has_sources and tool and tool.id):
            return None
        return self._toolbox.definition(tool.id, tool.version).value

    @cached_property
    def _moves(self) -> dict[Change, Change | None]:
        return find_moves(self._changes)

    def _group_change(self, base: Step, name: str) -> Change | None:
        groups = self._groups.get(base, {})
        return next((change for group, change in groups.items() if is_under(name, group)), None)

    def _tool_change(self, base: Step, name: str) -> Change | None:
        """This side's change of a step's tool, if that may alter the meaning of a parameter's name."""
        change = self._by_subject.get((base, "tool", ""))
        if change is None or not isinstance(change.after, Step) or not (base.tool and change.after.tool):
            return change
        is_known = name in base.connections or lookup(base.state, route_of(base.state, name)) is not ABSENT
        is_update = base.tool.lineage == change.after.tool.lineage
        return None if is_update and (is_known or self._has_parameter(change.after.tool, name)) else change

    def _has_parameter(self, tool: Tool, name: str) -> bool:
        """Whether a tool's definition is at hand, and has this parameter under some settings."""
        definition = self.definition(tool)
        if definition is None:
            return False
        from gxsmith.tools.state import every_parameter

        in_first_item = _ITEM_NUMBER.sub("_0|", name)
        return any(path == in_first_item for path, _, _ in every_parameter(definition))

    def _origin(self, part: Part | None) -> Part | None:
        return None if part is None else self._origins.get(part, part)

    def _subject(self, change: Change) -> Hashable:
        """What a change is about. It is the same in a comparison of any two of the three versions."""
        if change.part is None:
            return self._origin(change.views[1].parent), change.kind, change.key
        part = self._origin(change.part)
        if change.kind.startswith(_PART_KINDS):
            return part, "exists"
        if change.kind in STATE_KINDS:
            return part, "state", self._origin(_inner_input(change)) or change.key
        return part, change.kind, change.key

    @staticmethod
    def _parts_changed_by(change: Change) -> list[Part]:
        """The part itself, and the subworkflow steps that it is in."""
        view: Workflow = change.views[1]
        around: list[Part] = list(view.parent.path) if view.parent else []
        return [change.part, *around] if change.part else around


def is_under(name: str, group: str) -> bool:
    """Whether a flat name lies in a section, conditional or repeat.

    >>> is_under("queries_1|input", "queries"), is_under("queries_text", "queries")
    (True, False)
    """
    rest = name.removeprefix(group)
    is_item = rest.startswith("_") and rest[1:].partition("|")[0].isdecimal()
    return name.startswith(group) and (rest == "" or rest.startswith("|") or is_item)


def _feeds_only_condition(difference: Change) -> bool:
    """Whether a connection is Galaxy's own ``when``, which no tool has."""
    return (difference.kind, difference.key) == ("rewire", "when")


def _rebuilt_groups(changes: list[Change]) -> dict[Change, str]:
    """The conditional or repeat around each changed parameter, if it has another case or other items.

    The names in such a group no longer mean what they meant, so it is merged as one value.
    A repeat also counts if a value or connection has gone from one item to another, as the items may have too.
    """
    compare_items = cache(_compare_items)  # once for each repeat, however many of its values have changed
    groups = {change: group for change in changes if (group := _rebuilt_group(change, compare_items))}
    in_items = [(change, *place) for change in changes for place in _places_in_repeats(change)]
    lost = {(change.before, repeat, name, repr(change.old)) for change, repeat, name in in_items}
    for change, repeat, name in in_items:
        if change.new is not ABSENT and (change.before, repeat, name, repr(change.new)) in lost:
            groups.setdefault(change, repeat)
    return groups


def _places_in_repeats(change: Change) -> list[tuple[str, str]]:
    """Each repeat around a changed parameter, with the parameter's name within the item."""
    items = _ITEM_NUMBER.finditer(change.key) if change.kind in STATE_KINDS else ()
    return [(change.key[: item.start()], change.key[item.end() :]) for item in items]


def _rebuilt_group(change: Change, compare_items: Callable[[Step, Step, Route], tuple[int, bool]]) -> str | None:
    old, new = change.before, change.after
    if change.kind not in STATE_KINDS or not (isinstance(old, Step) and isinstance(new, Step)):
        return None
    route = route_of(old.state if change.new is ABSENT else new.state, change.key)
    for depth in range(1, len(route)):
        first_appended, has_other_items = compare_items(old, new, route[:depth])
        is_choice = depth == len(route) - 1 and (is_selector(old.state, route) or is_selector(new.state, route))
        if first_appended and isinstance(route[depth], int) and route[depth] >= first_appended:
            return flat_name(route[: depth + 1])  # the earlier items keep their names
        if is_choice or has_other_items:
            return flat_name(route[:depth])
    return None


def _compare_items(old: Step, new: Step, route: Route) -> tuple[int, bool]:
    """The number of a repeat's first new item if it has only grown, or else 0; and whether it has other items."""
    was, now = lookup(old.state, route), lookup(new.state, route)
    return len(was) if _has_only_grown(was, now) else 0, _has_other_items(was, now)


def _has_only_grown(was: Any, now: Any) -> bool:
    """Whether a repeat has the items that it had, and more after them."""
    if not (isinstance(was, list) and isinstance(now, list)):
        return False
    return 0 < len(was) < len(now) and meaning(was) == meaning(now[: len(was)])


def _has_other_items(was: Any, now: Any) -> bool:
    """Whether a repeat has grown, shrunk or been put in another order."""
    if not (isinstance(was, list) or isinstance(now, list)):
        return False
    old, new = ([repr(item) for item in meaning(side)] if isinstance(side, list) else [] for side in (was, now))
    return len(old) != len(new) or (old != new and sorted(old) == sorted(new))


def _inner_input(change: Change) -> Step | None:
    """The subworkflow's input that a changed connection feeds. Its label, and so the connection's name, can differ."""
    for step in (change.after, change.before):
        if isinstance(step, Step) and (link := step.connections.get(change.key)):
            return link.inner
    return None
