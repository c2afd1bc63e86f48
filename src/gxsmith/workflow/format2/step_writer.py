"""Write one step of gxformat2: its tool, state, connections, ports and actions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gxsmith.document import Route
from gxsmith.document.alignment import Lineage
from gxsmith.document.values import as_list, items_in, same
from gxsmith.workflow.format2.terms import ACTIONS, StepNames, action_shorthand
from gxsmith.workflow.model import Connection, Step, Tool, Workflow
from gxsmith.workflow.state import ABSENT, is_bookkeeping, is_connected, is_runtime, lookup, meaning, route_of
from gxsmith.workflow.writer import Raw, Writer, encode_state, put, put_position

__all__ = ["STEP_ORDER", "StepWriter"]

STEP_ORDER = (
    *("id", "label", "doc", "type", "tool_id", "tool_version", "tool_shed_repository", "when", "in", "out"),
    *("post_job_actions", "state", "tool_state", "runtime_inputs", "run"),
    *("_plan_context", "_plan_state", "_plan_in", "_plan_out", "position", "uuid"),
)


class StepWriter:
    """Writes the steps of one workflow. A new key takes the form that the other steps use."""

    def __init__(self, writer: Writer, names: StepNames, old: Workflow, siblings: Any) -> None:
        self._writer = writer
        self._names = names
        self._has_uuids = any(step.uuid for step in old.steps)
        steps = items_in(siblings)
        self._examples = {
            key: next((step[key] for step in steps if isinstance(step, dict) and step.get(key)), None)
            for key in ("in", "out")
        }

    def write(self, step: Step, before: Step | None, raw: Raw) -> Raw:
        """Bring ``raw`` up to date."""
        old = before or Step(step.workflow, step.index, "", fields={"annotation": ("doc",)})
        if step.annotation != old.annotation:
            put(raw, old.fields["annotation"][0], step.annotation or None, STEP_ORDER)
        if step.when != old.when:
            put(raw, "when", step.when, STEP_ORDER)
        if step.tool and step.tool != old.tool:
            _tool(step.tool, old.tool or Tool(None), raw)
        if old.place and (step.tool != old.tool or step.connections.keys() != old.connections.keys()):
            self._writer.copy.expect_moves(raw, old.place)
        if step.subworkflow:
            put(raw, "run", self._writer.descend(step, old, raw.get("run"), self._writer), STEP_ORDER)
        elif before is None and step.kind != "tool":
            put(raw, "run" if step.reference else "type", step.reference or step.kind, STEP_ORDER)
        linked = self._state(step, old, raw)
        self._connections(step, old, raw, linked)
        if step.actions != old.actions or step.ports.keys() != old.ports.keys():
            self._ports(step, old, raw)
        if step.plan != old.plan:
            for key in {**old.plan, **step.plan}:
                put(raw, key, step.plan.get(key), STEP_ORDER)
        put_position(raw, step, before)
        if before is None:
            put(raw, "uuid", step.uuid if self._has_uuids else None)
        return raw

    def _state(self, step: Step, old: Step, raw: Raw) -> set[str]:
        """Write the parameters. Returns the names of the connections that stay in them, as ``$link``."""
        had_links = "state" in raw and any(_section_of(link, old) == "state" for link in old.connections.values())
        if not had_links and same(step.state, old.state):
            return set()
        state, stored = dict(step.state), raw.get("state")
        _remove_items(raw.get("tool_state") if stored is None else stored, step.removed_items)
        if isinstance(raw.get("runtime_inputs"), list):
            asked = [name for name in raw["runtime_inputs"] if is_runtime(state.get(str(name)))]
            for name in map(str, asked):
                state[name] = lookup(stored, (name,))  # a value that `runtime_inputs` overrides keeps its bytes
            state = {key: value for key, value in state.items() if value is not ABSENT}
            if asked != raw["runtime_inputs"]:
                put(raw, "runtime_inputs", asked or None)
        if stored is None and raw.get("tool_state") is not None:
            encoded = _with_own_items(encode_state(raw["tool_state"], state), raw["tool_state"])
            put(raw, "tool_state", encoded if state else None)
            return set()
        links = {
            route: link
            for link in step.connections.values()
            if link.sources and _section_of(link, old) == "state" and (route := _marked_route(link, step, old))
        }
        state = _tidy(state, stored, (), {route: partial(self._link, link) for route, link in links.items()})
        put(raw, "state", _with_own_items(state, stored) or None, STEP_ORDER)
        return {link.name for link in links.values()}

    def _link(self, link: Connection, stored: Any) -> Any:
        """A connection as ``$link``. Keys beside a stored link, and items between stored links, stay."""
        texts = as_list(self._names.references(link.sources, stored))
        items = as_list(stored)
        slots = [index for index, item in enumerate(items) if isinstance(item, dict) and "$link" in item]
        if len(slots) == len(texts):
            items = list(items)
            for slot, text in zip(slots, texts, strict=True):
                items[slot] = items[slot] | {"$link": text}
        else:
            items = [{"$link": text} for text in texts]
        return items if isinstance(stored, list) or len(items) > 1 else items[0]

    def _connections(self, step: Step, old: Step, raw: Raw, linked: set[str]) -> None:
        links = [link for name, link in step.connections.items() if name not in linked]
        for section in ("connect", "in") if "connect" in raw else ("in",):
            olds = [link for link in old.connections.values() if _section_of(link, old) == section]
            parts = [link for link in links if (_section_of(link, old) == "connect") == (section == "connect")]
            if olds or parts:
                if not isinstance(raw.get(section), dict | list):
                    put(raw, section, [] if isinstance(self._examples["in"], list) else {}, STEP_ORDER)
                self._entries(raw[section], olds, parts)

    def _entries(self, stored: Any, olds: list[Connection], links: list[Connection]) -> None:
        example = stored or self._examples["in"]
        is_list = isinstance(stored, list)
        shorthand_key = "id" if is_list else "source"
        long_form = is_list or (isinstance(example, dict) and all(isinstance(v, dict) for v in example.values()))

        def write(link: Connection, before: Connection | None, item: Any) -> tuple[str | None, Any]:
            key = None if before and link.name == before.name else link.name
            is_shorthand = not isinstance(item, dict) if before else not long_form
            entry = item if isinstance(item, dict) else {shorthand_key: item}
            if (is_list or "id" in entry) and link.name != (before and before.name):
                entry["id"] = link.name
            if link.sources or (before and before.sources):
                put(
                    entry, "source", self._names.references(link.sources, entry.get("source")) if link.sources else None
                )
            if link.default is not (was := before and before.default) and not same(link.default, was):
                put(entry, "default", link.default)
            if is_shorthand and len(entry) == 1 and "default" not in entry:
                return key, next(iter(entry.values()))
            return key, {k: v for k, v in entry.items() if v is not None} if is_shorthand else entry

        self._writer.entries(stored, olds, links, write)

    def _ports(self, step: Step, old: Step, raw: Raw) -> None:
        """Write ``out:``, with each action that has a shorthand, and ``post_job_actions`` with the others."""
        written = raw["post_job_actions"] if isinstance(raw.get("post_job_actions"), dict) else {}
        in_full = {
            (action.get("action_type"), str(action.get("output_name") or ""))
            for action in written.values()
            if isinstance(action, dict)
        }
        wanted: dict[str, Raw] = {port: {} for port in step.ports}
        others = {}
        for (kind, port), arguments in step.actions.items():
            short = action_shorthand(kind, arguments) if port and (kind, port) not in in_full else None
            if short:
                wanted.setdefault(port, {})[short[0]] = short[1]
            else:
                others[kind, port] = arguments
        put(raw, "post_job_actions", self._writer.actions(raw, others) or None, STEP_ORDER)
        example = next((out for out in (raw.get("out"), self._examples["out"]) if isinstance(out, dict | list)), [])
        stored = raw["out"] if isinstance(raw.get("out"), dict | list) else type(example)()
        bare = isinstance(example, list) and bool(example) and all(isinstance(item, str) for item in example)
        slots = list(stored) if isinstance(stored, dict) else reversed(range(len(stored)))
        for slot in slots:
            item = stored[slot]
            if isinstance(item, dict):
                port = str(item.get("id", slot))
            else:
                port = str(slot if isinstance(stored, dict) else item)
            if port not in wanted:
                del stored[slot]
            elif isinstance(item, dict):
                _set_shorthands(item, wanted.pop(port), port, step, old)
            elif shorthands := wanted.pop(port):
                stored[slot] = shorthands if isinstance(stored, dict) else {"id": item} | shorthands
        if isinstance(stored, dict):
            stored |= wanted
        else:
            stored += [port if bare and not more else {"id": port} | more for port, more in wanted.items()]
        put(raw, "out", stored or None, STEP_ORDER)


def _section_of(link: Connection, step: Step) -> Any:
    """The key of a step under which a connection was read."""
    return link.place and step.place and link.place.route[len(step.place.route)]


def _marked_route(link: Connection, step: Step, old: Step) -> Route | None:
    """Where the state still has a marker for a connection that was read from a ``$link``."""
    routes = [route_of(step.state, link.name)]
    if link.name in old.connections and old.connections[link.name].place == link.place:
        stored = link.at().route[len(old.at("state").route) :]  # its keys may hold bars, or be numbers
        routes += [stored, tuple(map(str, stored))]
    return next((route for route in routes if is_connected(lookup(step.state, route))), None)


def _set_shorthands(item: Raw, shorthands: Raw, port: str, step: Step, old: Step) -> None:
    for name, (kind, _) in ACTIONS.items():
        if step.actions.get((kind, port)) != old.actions.get((kind, port)):
            put(item, name, shorthands.get(name))


def _tool(tool: Tool, old: Tool, raw: Raw) -> None:
    keys = {"id": "tool_id", "version": "tool_version", "repository": "tool_shed_repository", "embedded": "run"}
    for field, key in keys.items():
        if getattr(tool, field) != getattr(old, field):
            put(raw, key, getattr(tool, field), STEP_ORDER)


def _remove_items(stored: Any, routes: list[Route]) -> None:
    """Take items out of the repeats of a stored state."""
    for route in routes:
        if lookup(stored, route) is not ABSENT:
            del lookup(stored, route[:-1])[route[-1]]


def _with_own_items(value: Any, stored: Any) -> Any:
    """A state in which each repeat, and each item that stays in it, is the stored one, and so keeps its lines.

    A new ``__index__`` or value would otherwise make an item look like the one whose place it takes.
    """
    if isinstance(value, dict) and isinstance(stored, dict):
        return {key: _with_own_items(item, stored.get(key)) for key, item in value.items()}
    if not (isinstance(value, list) and isinstance(stored, list)):
        return value
    items = list(value)
    for at, entry in enumerate(Lineage().list_entries(meaning(stored), meaning(value))):
        own = None if entry.old is None else stored[entry.old]
        if isinstance(own, dict) and isinstance(value[at], dict):
            entries = _with_own_items(value[at], own)
            own.clear()
            own.update(entries)
            items[at] = own
    stored[:] = items
    return stored


def _tidy(value: Any, stored: Any, route: Route, links: dict[Route, Callable[[Any], Any]]) -> Any:
    """A state as people write it: with its links, and with no marker or bookkeeping that it did not have."""
    if route in links:
        return links[route](stored)
    if isinstance(value, list):
        return [_tidy(item, lookup(stored, (at,)), (*route, at), links) for at, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    tidied = {}
    spellings = {str(key): key for key in stored} if isinstance(stored, dict) else {}
    for key, item in value.items():
        written = spellings.get(key, key)
        before = lookup(stored, (written,))
        is_noise = before is ABSENT if is_bookkeeping(key) else is_connected(item) and not is_connected(before)
        if not is_noise or (*route, key) in links:
            tidied[written] = _tidy(item, before, (*route, key), links)
    return tidied
