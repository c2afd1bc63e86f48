"""A step's parameters: Galaxy's markers and bookkeeping, flat names such as ``queries_0|input2``, and spelling."""

import json
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

from gxsmith.document import Route
from gxsmith.document.json.text import loads
from gxsmith.document.limits import MAX_DEPTH
from gxsmith.document.values import too_deep
from gxsmith.patterns import lazy_regex

__all__ = [
    "ABSENT",
    "CONNECTED",
    "RUNTIME",
    "TRUTH",
    "decode_state",
    "encoded_keys",
    "flat_name",
    "is_bookkeeping",
    "is_connected",
    "is_runtime",
    "is_selector",
    "lookup",
    "meaning",
    "means_same",
    "parameters",
    "route_of",
    "spelt_like",
    "store",
    "unwrapped",
]

ABSENT: Any = object()
CONNECTED = {"__class__": "ConnectedValue"}
RUNTIME = {"__class__": "RuntimeValue"}

TRUTH = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)

_BOOKKEEPING = frozenset(
    (
        *("__page__", "__rerun_remap_job_id__", "__workflow_invocation_uuid__"),
        *("__current_case__", "__index__", "__input_ext", "chromInfo"),
    )
)
_JOB_RESOURCES = "__job_resource"
"""A group that a Galaxy server may add to any tool, to ask for memory, cores or a GPU."""
_STRUCTURE_MARKS = ('"__class__"', '"__current_case__"', '"__index__"')
_PLAIN_TYPES = frozenset((str, bool, int, float, type(None)))
_JSON_OPENINGS = ('"', "[", "{")
_REPEAT_ITEM = lazy_regex(r"(.+)_(\d{1,6})")
"""``queries_0``: a repeat's name and the number of an item."""
_REPEAT_NUMBER = lazy_regex(r"_\d")
"""The ``_0`` of ``queries_0|input2``. A flat name without one leads through no repeat."""
_SHORTEST_TOO_DEEP = 2 * MAX_DEPTH
"""Each level of JSON takes two brackets, so a shorter text need not be measured."""


@lru_cache(maxsize=4096)
def is_bookkeeping(key: object) -> bool:
    """Whether Galaxy keeps this key for itself."""
    return key in _BOOKKEEPING or (isinstance(key, str) and key.endswith("|__identifier__"))


def _says_nothing(key: object, value: Any) -> bool:
    """Whether an entry of a state is bookkeeping, or job resources that are switched off."""
    if key != _JOB_RESOURCES:
        return is_bookkeeping(key)
    return not isinstance(value, dict) or value.get("__job_resource__select", "no") in ("no", False)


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


def encoded_keys(stored: dict[str, Any]) -> set[str]:
    """The top-level keys whose values are JSON text of their own.

    In old exports that is all of them. Once such a file has been edited by hand, it may be only Galaxy's own groups.
    """
    if not any(type(value) is str and value.startswith(_JSON_OPENINGS) for value in stored.values()):
        return set()
    values = {key: value for key, value in stored.items() if not is_bookkeeping(key) and value is not None}
    may_be_old = all(isinstance(value, str) for value in values.values()) and any(
        text.startswith(_JSON_OPENINGS) for text in values.values()
    )
    if may_be_old and all(_loads(text) is not ABSENT for text in values.values()):
        return set(stored)
    return {key for key, value in values.items() if type(value) is str and _is_encoded_group(value)}


def _is_encoded_group(text: str) -> bool:
    return text[:1] in "[{" and any(mark in text for mark in _STRUCTURE_MARKS) and _loads(text) is not ABSENT


def decode_state(stored: Any) -> dict[str, Any] | None:
    """The parameters in a ``tool_state``, however it is encoded, or None when it holds no mapping."""
    state = _loads(stored or "{}") if isinstance(stored, str | None) else stored
    if not isinstance(state, dict):
        return {} if state is None else None
    decoded = {key: _loads(state[key]) for key in encoded_keys(state) if isinstance(state[key], str)}
    return state | {key: value for key, value in decoded.items() if value is not ABSENT}


def _loads(text: str) -> Any:
    try:
        value = loads(text)
    except (ValueError, RecursionError):
        return ABSENT
    return ABSENT if len(text) > _SHORTEST_TOO_DEEP and too_deep(value) else value


def parameters(state: dict[str, Any]) -> list[tuple[str, Route, Any]]:
    """Each parameter's flat name, its route in the state, and its value. Bookkeeping is left out."""
    return _add_parameters([], state, "", ())


def _add_parameters(found: list[Any], group: dict[str, Any], prefix: str, route: Route) -> list[Any]:
    for key, value in group.items():
        if is_bookkeeping(key) or (key == _JOB_RESOURCES and _says_nothing(key, value)):
            continue
        if type(value) in _PLAIN_TYPES:  # most values are, and need no further look
            found.append((f"{prefix}{key}", (*route, key), value))
        elif type(value) is dict and "__class__" not in value:
            _add_parameters(found, value, f"{prefix}{key}|", (*route, key))
        elif type(value) is list and value and all(type(item) is dict and "__class__" not in item for item in value):
            for index, item in enumerate(value):
                _add_parameters(found, item, f"{prefix}{key}_{index}|", (*route, key, index))
        else:
            found.append((f"{prefix}{key}", (*route, key), unwrapped(value)))
    return found


def unwrapped(value: Any) -> Any:
    """A value without the ``UnvalidatedValue`` that old exports put around a choice from a dynamic list."""
    is_wrapped = type(value) is dict and value.get("__class__") == "UnvalidatedValue"
    return value.get("value") if is_wrapped else value


def route_of(state: dict[str, Any], name: str) -> Route:
    """The route that a flat name has in a state, or would have once its sections and repeats were made."""
    route: list[Any] = []
    node: Any = state
    parts = name.split("|")
    if not _REPEAT_NUMBER.search(name):
        return tuple(parts)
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


def flat_name(route: Route) -> str:
    """The flat name of a route in a state: ``("queries", 0, "input2")`` is ``queries_0|input2``."""
    return "".join(f"_{part}" if isinstance(part, int) else f"|{part}" for part in route)[1:]


def lookup(state: Any, route: Route) -> Any:
    """The value at a route, or ``ABSENT``."""
    for part in route:
        is_key = isinstance(state, dict) and part in state
        if not is_key and not (isinstance(state, list) and part in range(len(state))):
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
        if node is ABSENT or node is None:
            node = [] if isinstance(part, int) else {}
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
    """Normalise a value for comparison: ``5`` and ``"5"`` are one value to Galaxy, as are ``true`` and ``"true"``.

    Text stays as it is: ``"True"`` and ``"true"`` differ in a Python expression.
    """
    if type(value) is str:
        return value
    value = unwrapped(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return json.dumps(value)
    if isinstance(value, list):
        return [meaning(item) for item in value]
    if isinstance(value, dict):
        return {key: meaning(item) for key, item in value.items() if not _says_nothing(key, item)}
    return value


def means_same(one: Any, other: Any) -> bool:
    """Whether two stored values have one ``meaning``. A truth value also equals ``"True"``, as old exports write it."""
    one, other = unwrapped(one), unwrapped(other)
    if isinstance(one, bool) or isinstance(other, bool):
        return str(one).lower() == str(other).lower()
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(means_same, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        keys = meaning(one).keys()
        return keys == meaning(other).keys() and all(means_same(one[key], other[key]) for key in keys)
    return bool(meaning(one) == meaning(other))


def spelt_like(old: Any, new: Any) -> Any:
    """Convert a new value to the types of the one that it replaces, at every depth: 6 becomes "6" after "5"."""
    if old is ABSENT:
        return new
    if meaning(old) == meaning(new):
        return old
    old = unwrapped(old)
    if isinstance(old, bool) and isinstance(new, str) and new.lower() in TRUTH:
        return TRUTH[new.lower()]
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: spelt_like(old.get(key, ABSENT), item) for key, item in new.items()}
    if isinstance(old, list) and isinstance(new, list) and old:
        model_for_extra_items = ABSENT if isinstance(old[-1], dict) else old[-1]
        models = chain(old, repeat(model_for_extra_items))
        return [spelt_like(model, item) for model, item in zip(models, new, strict=False)]
    if isinstance(old, int | float) and isinstance(new, str):
        typed = _loads(new)
        return typed if isinstance(typed, int | float) and meaning(typed) == new else new
    return meaning(new) if isinstance(old, str) and isinstance(new, bool | int | float) else new
