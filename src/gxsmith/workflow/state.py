"""A step's parameters: Galaxy's markers and bookkeeping, flat names such as ``queries_0|input2``, and spelling."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gxsmith.document import Route
from gxsmith.document.values import too_deep

__all__ = [
    "ABSENT",
    "CONNECTED",
    "RUNTIME",
    "TRUTH",
    "decode_state",
    "is_bookkeeping",
    "is_connected",
    "is_encoded_twice",
    "is_runtime",
    "is_selector",
    "lookup",
    "meaning",
    "parameters",
    "route_of",
    "spelt_like",
    "store",
]

ABSENT: Any = object()
CONNECTED = {"__class__": "ConnectedValue"}
RUNTIME = {"__class__": "RuntimeValue"}

TRUTH = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)

_BOOKKEEPING = frozenset(
    (
        *("__page__", "__rerun_remap_job_id__", "__current_case__", "__index__", "__input_ext", "chromInfo"),
        *("__workflow_invocation_uuid__", "__job_resource"),
    )
)
_REPEAT_ITEM = re.compile(r"(.+)_(\d{1,6})")


def is_bookkeeping(key: object) -> bool:
    """Whether Galaxy keeps this key for itself."""
    return key in _BOOKKEEPING or (isinstance(key, str) and key.endswith("|__identifier__"))


def is_connected(value: object) -> bool:
    """Whether a value is the marker for "comes from a connection"."""
    return value == CONNECTED


def is_runtime(value: object) -> bool:
    """Whether a value is the marker for "asked for when the workflow runs"."""
    return value == RUNTIME


def is_selector(state: dict[str, Any], route: Route) -> bool:
    """Whether the state shows that a parameter chooses a case. Galaxy writes it just before ``__current_case__``."""
    group = lookup(state, route[:-1])
    return isinstance(group, dict) and list(group)[:2] == [route[-1], "__current_case__"]


def is_encoded_twice(stored: dict[str, Any]) -> bool:
    """Old exports hold each top-level value as JSON text of its own."""
    texts = []
    for key, value in stored.items():
        if not is_bookkeeping(key) and value is not None:
            if not isinstance(value, str) or _loads(value) is ABSENT:
                return False
            texts.append(value)
    return any(text[0] in '"[{' for text in texts)


def decode_state(stored: Any) -> dict[str, Any] | None:
    """The parameters in a ``tool_state``, however it is encoded, or None when it holds no mapping."""
    state = _loads(stored or "{}") if isinstance(stored, str | None) else stored
    if not isinstance(state, dict):
        return None
    if is_encoded_twice(state):
        decoded = {key: _loads(value) if isinstance(value, str) else value for key, value in state.items()}
        return {key: state[key] if value is ABSENT else value for key, value in decoded.items()}
    return state


def _loads(text: str) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return ABSENT
    return ABSENT if len(text) > 200 and too_deep(value) else value


def parameters(state: dict[str, Any], prefix: str = "", route: Route = ()) -> Iterator[tuple[str, Route, Any]]:
    """Each parameter's flat name, its route in the state, and its value. Bookkeeping is left out."""
    for key, value in state.items():
        if is_bookkeeping(key):
            continue
        if type(value) is dict and "__class__" not in value:
            yield from parameters(value, f"{prefix}{key}|", (*route, key))
        elif type(value) is list and value and all(type(item) is dict and "__class__" not in item for item in value):
            for index, item in enumerate(value):
                yield from parameters(item, f"{prefix}{key}_{index}|", (*route, key, index))
        else:
            yield f"{prefix}{key}", (*route, key), value


def route_of(state: dict[str, Any], name: str) -> Route:
    """The route that a flat name has in a state, or would have once its sections and repeats were made."""
    route: list[Any] = []
    node: Any = state
    parts = name.split("|")
    for position, part in enumerate(parts):
        node = node if isinstance(node, dict) else {}
        item = None if part in node else _REPEAT_ITEM.fullmatch(part)
        starts_repeat = item and item[1] not in node and item[2] == "0" and position < len(parts) - 1
        if item and (starts_repeat or isinstance(node.get(item[1]), list)):
            route += [item[1], int(item[2])]
            node = lookup(node, (item[1], int(item[2])))
        else:
            route.append(part)
            node = node.get(part)
    return tuple(route)


def lookup(state: Any, route: Route) -> Any:
    """The value at a route, or ``ABSENT``."""
    for part in route:
        if part not in (state if isinstance(state, dict) else range(len(state)) if isinstance(state, list) else ()):
            return ABSENT
        state = state[part]
    return state


def store(state: dict[str, Any], route: Route, value: Any) -> dict[str, Any]:
    """A copy of a state with one value set, or removed for ``ABSENT``. Sections and repeats are made on the way.

    Raises LookupError when the route leads through a plain value, or skips an item of a repeat.
    """

    def changed(node: Any, rest: Route) -> Any:
        if not rest:
            return value
        part = rest[0]
        node = ([] if isinstance(part, int) else {}) if node is ABSENT or node is None else node
        if not isinstance(node, list if isinstance(part, int) else dict) or "__class__" in node:
            raise LookupError(part)
        copy, child = node.copy(), lookup(node, (part,))
        if isinstance(copy, list) and part == len(copy):
            copy.append(None)
            child = {"__index__": part} if "__page__" in state else {}
        copy[part] = changed(child, rest[1:])
        if copy[part] is ABSENT:
            del copy[part]
        return copy

    return dict(changed(state, route))


def meaning(value: Any) -> Any:
    """A value without its spelling: ``5`` and ``"5"`` are one value to Galaxy, as are ``true`` and ``"true"``."""
    if isinstance(value, str):
        return {"True": "true", "False": "false"}.get(value, value)
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    if isinstance(value, list):
        return [meaning(item) for item in value]
    if isinstance(value, dict):
        return {key: meaning(item) for key, item in value.items() if not is_bookkeeping(key)}
    return value


def spelt_like(old: Any, new: Any) -> Any:
    """A new value in the spelling of the one that it replaces, at every depth."""
    if old is ABSENT or meaning(old) == meaning(new):
        return new if old is ABSENT else old
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: spelt_like(old.get(key, ABSENT), item) for key, item in new.items()}
    if isinstance(old, list) and isinstance(new, list) and old:
        models = [*old, *[ABSENT if isinstance(old[-1], dict) else old[-1]] * len(new)]
        return [spelt_like(model, item) for model, item in zip(models, new, strict=False)]
    if isinstance(old, int | float) and isinstance(new, str):
        typed = _loads(new)
        return typed if isinstance(typed, int | float) and meaning(typed) == new else new
    return meaning(new) if isinstance(old, str) and isinstance(new, bool | int | float) else new
