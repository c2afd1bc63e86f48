"""Choose how a derived edit states a change in a tool step: as one value, as a whole group, or as a pin."""

from typing import Any

from gxsmith.edit.kinds.tools import Pin
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, flat_name, is_bookkeeping, is_connected, lookup, parameters, route_of
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["has_new_marker", "is_connection_default", "pin_of", "smallest_whole", "whole_item"]


def pin_of(step: Step) -> Pin:
    """Build the pin that reproduces a step's tool, state and outputs."""
    assert step.tool is not None
    tool = step.tool
    pin = Pin(id=tool.id, version=tool.version, name=step.name, state=step.state, embedded=tool.embedded)
    pin.revision = (tool.repository or {}).get("changeset_revision")
    pin.repository = None if pin.tool.repository == tool.repository else tool.repository
    if not tool.repository and ToolId.parse(tool.id or "").shed:
        pin.repository = {}
    pin.outputs = dict(step.ports) if step.workflow.format == "ga" else None
    return pin


def has_new_marker(old: Step, new: Step) -> bool:
    """Whether a parameter is connected that the old state lacks, or marked so while nothing is connected to it."""
    known = {name for name, _, _ in parameters(old.state)}
    marked = {name for name, _, value in parameters(new.state) if is_connected(value)}
    connected = new.connections.keys() - old.connections.keys() - {"when"}
    return bool((marked | connected) - known or marked - new.connections.keys())


def is_connection_default(old: Step, new: Step, name: str) -> bool:
    """Whether a value is a connection's default, and so not in the state."""
    links = (step.connections.get(name) for step in (old, new))
    return any(link is not None and link.default is not None for link in links)


def smallest_whole(old: Step, new: Step, name: str, *, is_gone: bool) -> tuple[str, Any]:
    """The parameter and its value, or its whole group when that has another case or number of items."""
    route = route_of(old.state if is_gone else new.state, name)
    for depth in range(1, len(route)):
        was, now = lookup(old.state, route[:depth]), lookup(new.state, route[:depth])
        if _shape(was) != _shape(now) and (new.keeps_whole_state or now is ABSENT or isinstance(now, list)):
            return flat_name(route[:depth]), now
    return name, lookup(new.state, route)


def whole_item(old: Step, new: Step, name: str) -> tuple[str, Any] | None:
    """The item that a parameter is in, where its repeat has several.

    Items can change places. An edit of the whole item expects all its old values, and so cannot hit another one.
    """
    route = route_of(old.state, name)
    for depth, part in enumerate(route[:-1]):
        items, item = lookup(old.state, route[:depth]), lookup(new.state, route[: depth + 1])
        if isinstance(part, int) and isinstance(items, list) and len(items) > 1 and item is not ABSENT:
            return flat_name(route[: depth + 1]), item
    return None


def _shape(group: object) -> object:
    if isinstance(group, dict):
        return {key for key in group if not is_bookkeeping(key)}, group.get("__current_case__")
    return len(group) if isinstance(group, list) else None
