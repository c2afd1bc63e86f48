"""Review, change and test Galaxy workflows.

Each command is one function here, and each type that a result holds is here too. ``__init__.pyi`` lists the names.
A name is imported when it is first used, so ``import gxsmith`` costs nothing.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module


def _imported_on_use(module: str, names: list[str]) -> Callable[[str], object]:
    """A ``__getattr__`` for one of our packages: it takes these names from a module that is slow to import."""

    def get(name: str) -> object:
        if name not in names:
            raise AttributeError(f"module {module.rpartition('.')[0]!r} has no attribute {name!r}")
        return getattr(import_module(module), name)

    return get


@cache
def _homes() -> dict[str, str]:
    """The module of each public name."""
    import ast
    from pathlib import Path

    stub = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    return {alias.name: str(node.module) for node in imports for alias in node.names if alias.asname}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name not in _homes():
        raise AttributeError(f"module 'gxsmith' has no attribute {name!r}")
    return getattr(import_module(_homes()[name]), name)


def __dir__() -> list[str]:
    return sorted(_homes())
