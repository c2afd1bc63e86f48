"""Load Galaxy's code for assertions and comparisons without its tool parser.

``galaxy.tool_util.verify`` imports the whole tool parser for five constants, and for three names that its function
``verify`` does not use. With that import, a recheck takes over twice as long, and is not ten times as fast as Planemo.
So gxsmith runs a private copy of the module, with stand-ins for those names. Whoever else imports it gets the real one.
"""

import ast
import builtins
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from threading import Lock
from types import ModuleType, SimpleNamespace
from typing import Any

__all__ = ["verify_module"]

_NAME = "galaxy.tool_util.verify"
_PARSER = "galaxy.tool_util.parser"
_UNUSED = ("to_test_assert_list", "ExpandedToolInputsJsonified", "ToolTestDescriptionDict")
_lock = Lock()


def verify_module() -> ModuleType:
    """The module ``galaxy.tool_util.verify``."""
    with _lock:
        return import_module(_NAME) if _PARSER in sys.modules else _private_copy()


@cache
def _private_copy() -> ModuleType:
    spec = find_spec(_NAME)
    assert spec and spec.loader and spec.origin
    stand_ins = _constants(Path(spec.origin).parents[1] / "parser" / "util.py") | dict.fromkeys(_UNUSED)

    def import_names(name: str, outer: Any = None, inner: Any = None, names: Any = (), level: int = 0) -> Any:
        if names and set(names) <= stand_ins.keys():
            return SimpleNamespace(**stand_ins)
        return builtins.__import__(name, outer, inner, names, level)

    module = sys.modules[_NAME] = module_from_spec(spec)  # its submodules look for it there
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_names}
    try:
        spec.loader.exec_module(module)
    finally:
        for name in [name for name in list(sys.modules) if name.startswith(_NAME)]:
            del sys.modules[name]
    return module


def _constants(source: Path) -> dict[str, Any]:
    """The names that a module sets to a plain number, text or None."""
    found = {}
    for statement in ast.parse(source.read_bytes()).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
                found[name] = value
    return found
