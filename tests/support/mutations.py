"""Damage one value of a file at a time."""

import copy

__all__ = ["GONE", "WRONG_VALUES", "mutated", "routes"]

GONE = "<gone>"
WRONG_VALUES = (GONE, None, 7, "odd", ["odd"], {"odd": "odd"})


def routes(value, route=()):
    """The route of every value inside this one."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*route, key)
        yield from routes(item, (*route, key))


def mutated(data, route, value):
    """A copy with another value at a route, or without that entry."""
    data = holder = copy.deepcopy(data)
    for key in route[:-1]:
        holder = holder[key]
    if value == GONE:
        del holder[route[-1]]
    else:
        holder[route[-1]] = value
    return data
