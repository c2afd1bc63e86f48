"""Import Galaxy's code for assertions and comparisons without its tool parser.

``galaxy.tool_util.verify`` imports Galaxy's whole tool parser for five constants, one function and two type names.
That takes three quarters of the time of ``gxsmith test --recheck``. Here the module runs unchanged, but those three
imports are put off until something needs them. If Galaxy comes to import other names, they load in the ordinary way.
"""

import ast
import builtins
import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from threading import Lock
from types import ModuleType, SimpleNamespace
from typing import Any

__all__ = ["verify_module"]

_PACKAGE = "galaxy.tool_util"
_NAME = f"{_PACKAGE}.verify"
_TYPE_NAMES = ("ExpandedToolInputsJsonified", "ToolTestDescriptionDict")
_lock = Lock()


def verify_module() -> ModuleType:
    """The module ``galaxy.tool_util.verify``."""
    with _lock:
        if _NAME not in sys.modules and f"{_PACKAGE}.parser" not in sys.modules:
            _import_without_parser()
    return import_module(_NAME)


def _import_without_parser() -> None:
    spec = find_spec(_NAME)
    assert spec and spec.loader and spec.origin
    stand_ins = {
        f"{_PACKAGE}.parser.util": _constants(Path(spec.origin).parents[1] / "parser" / "util.py"),
        f"{_PACKAGE}.parser.yaml": {"to_test_assert_list": _to_test_assert_list},
        "_types": dict.fromkeys(_TYPE_NAMES),
    }

    def import_names(name: str, outer: Any = None, inner: Any = None, names: Any = (), level: int = 0) -> Any:
        if names and set(names) <= set(stand_ins.get(name, ())):
            return SimpleNamespace(**stand_ins[name])
        return builtins.__import__(name, outer, inner, names, level)

    module = sys.modules[_NAME] = module_from_spec(spec)
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_names}
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[_NAME]
        raise
    for name in _TYPE_NAMES:
        vars(module).pop(name, None)
    vars(module)["__getattr__"] = _type_named
    vars(sys.modules[_PACKAGE])["verify"] = module


def _constants(source: Path) -> dict[str, Any]:
    """The names that a module sets to a plain number, text or None."""
    found = {}
    for statement in ast.parse(source.read_bytes()).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
                found[name] = value
    return found


def _to_test_assert_list(assertions: Any) -> Any:
    return import_module(f"{_PACKAGE}.parser.yaml").to_test_assert_list(assertions)


def _type_named(name: str) -> Any:
    if name not in _TYPE_NAMES:
        raise AttributeError(name)
    return getattr(import_module(f"{_NAME}._types"), name)
