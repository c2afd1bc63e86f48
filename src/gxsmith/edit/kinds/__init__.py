"""The kinds of edit. Each is one class: its fields are the change-set's keys, and ``apply`` makes the change."""

from collections.abc import Iterator

from gxsmith.edit.kinds import comments, inputs, labels, outputs, parameters, steps, tools, wiring
from gxsmith.edit.kinds.base import Edit, Replacing

__all__ = ["KINDS", "Edit", "comments", "inputs", "labels", "outputs", "parameters", "steps", "tools", "wiring"]


def _descendants(kind: type[Edit]) -> Iterator[type[Edit]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)


def _is_kind(kind: type[Edit]) -> bool:
    return kind is not Replacing and not kind.__name__.startswith("_")


KINDS = {str(kind.__struct_config__.tag): kind for kind in _descendants(Edit) if _is_kind(kind)}
