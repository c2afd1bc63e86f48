"""The kinds of edit. Each is a subclass of ``Edit`` in a module of this package, and is found without being listed."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module
from pathlib import Path

from gxsmith.edit.kinds.base import Edit, Replacing

__all__ = ["KINDS", "Edit"]

_MOST_USED_MODULES = ("labels", "outputs", "parameters")
"""A kind is looked for in these first, since importing every module takes longer than a small edit."""


class _Kinds(Mapping[str, type[Edit]]):
    """Each kind's class, by the name that a change-set uses. A module is imported only when it is needed."""

    def __init__(self) -> None:
        self._found: dict[str, type[Edit]] = {}

    def __getitem__(self, name: str) -> type[Edit]:
        for module in _MOST_USED_MODULES:
            if name not in self._found:
                self._found |= _kinds_in(module)
        return self._found.get(name) or self._all[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    @cached_property
    def _all(self) -> dict[str, type[Edit]]:
        for path in Path(__file__).parent.glob("[a-z]*.py"):
            self._found |= _kinds_in(path.stem)
        return dict(sorted(self._found.items()))


def _kinds_in(module: str) -> dict[str, type[Edit]]:
    """The kinds that a module has. A class whose name starts with ``_`` only holds what some kinds share."""
    members = vars(import_module(f"{__name__}.{module}")).values()
    classes = [member for member in members if isinstance(member, type) and issubclass(member, Edit)]
    kinds = [kind for kind in classes if kind not in (Edit, Replacing) and not kind.__name__.startswith("_")]
    return {str(kind.__struct_config__.tag): kind for kind in kinds}


KINDS: Mapping[str, type[Edit]] = _Kinds()
