"""Follow the annotations of the library's public names to every type that a caller can meet."""

import ast
import inspect
import sys
from functools import cache, cached_property
from typing import get_args, get_origin, get_type_hints


@cache
def _names_of(module_name):
    """A module's names, with those that it imports only for the type checker."""
    module = sys.modules[module_name]
    names = dict(vars(module))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(compile(ast.Module(node.body, []), module_name, "exec"), names)
    return names


def hints_of(function):
    return get_type_hints(function, _names_of(function.__module__))


def attributes_of(record):
    """The type of each public field and property of a class."""
    found = {}
    for base in reversed(record.__mro__):
        if is_ours(base):
            holder = type("Holder", (), {"__annotations__": inspect.get_annotations(base)})
            found |= get_type_hints(holder, _names_of(base.__module__), {})
            for name, member in vars(base).items():
                if isinstance(member, property):
                    found[name] = hints_of(member.fget)["return"]
                elif isinstance(member, cached_property):
                    found[name] = hints_of(member.func)["return"]
    return {name: hint for name, hint in found.items() if not name.startswith("_")}


def is_ours(value):
    return isinstance(value, type) and value.__module__.startswith("gxsmith.")


def parts_of(hint):
    """A hint and all that it is made of: ``list[Step]`` and ``Step``."""
    yield hint
    for part in hint if isinstance(hint, list) else get_args(hint):
        yield from parts_of(part)


def reachable(hints):
    """Each of our classes that these hints lead to, with the name of one attribute that leads there."""
    found = {}
    waiting = list(hints.items())
    while waiting:
        way, hint = waiting.pop(0)
        for part in parts_of(hint):
            record = get_origin(part) or part
            if is_ours(record) and record not in found:
                found[record] = way
                waiting += [(f"{record.__name__}.{name}", each) for name, each in attributes_of(record).items()]
    return found
