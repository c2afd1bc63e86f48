"""The kinds of edit. Each is a subclass of ``Edit`` in a module of this package, and is found without being listed."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from gxsmith.edit.kinds.base import Edit, Replacing

__all__ = ["KINDS", "Edit"]


def _find_kinds() -> dict[str, type[Edit]]:
    """Import every module of this package. A class whose name starts with ``_`` only holds what some kinds share."""
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        import_module(f"{__name__}.{path.stem}")
    kinds = [kind for kind in _subclasses(Edit) if kind is not Replacing and not kind.__name__.startswith("_")]
    return {str(kind.__struct_config__.tag): kind for kind in kinds}


def _subclasses(kind: type[Edit]) -> Iterator[type[Edit]]:
    for child in kind.__subclasses__():
        yield child
        yield from _subclasses(child)


KINDS = _find_kinds()
"""Each kind's class, by the name that a change-set uses."""
