"""Find the values that an author had set, and that a move to another version of a tool has reset or dropped."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from gxsmith.diff.comparison import Damage
from gxsmith.tools.pairing import is_authored, leaves, pair_paths, slots_by_shape
from gxsmith.tools.pins import definition_of
from gxsmith.tools.state import Slot, slots
from gxsmith.tools.values import canonical_value, is_blank, marker
from gxsmith.workflow import Step
from gxsmith.workflow.state import ABSENT, means_same

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["damage_of"]

_OPTION_LIKE = re.compile(r"[\w.+-]*")
"""``nvt``, ``--fast`` or ``1e-5``, and not ``c5 + c6``."""


class _Version:
    """A step's parameters at one version. Without the definition, they are those that its state shows."""

    def __init__(self, step: Step, toolbox: "Toolbox | None") -> None:
        definition = definition_of(step, toolbox)
        self.is_defined = definition is not None
        self.connected = {name for name, link in step.connections.items() if link.sources or link.default is not None}
        if definition:
            self.slots = slots(definition, step.state, self.connected)
        else:
            self.slots = slots_by_shape(step.state, self.connected)
        self.leaves = leaves(self.slots)

    def is_default(self, slot: Slot) -> bool:
        """Whether the definition shows that a parameter is at its default."""
        return self.is_defined and not is_authored(slot, knows_default=True)


def damage_of(old: Step, new: Step, toolbox: "Toolbox | None") -> Iterator[Damage]:
    """What a step lost between two versions of its tool, as far as the files and the definitions at hand show it.

    With no definition, that is only a parameter which has moved and has another value in its new place.
    """
    before, after = _Version(old, toolbox), _Version(new, toolbox)
    places = pair_paths(before.leaves, after.leaves)
    arrived = [slot for path, slot in after.leaves.items() if path not in before.leaves]
    for path, slot in before.leaves.items():
        if path in before.connected or marker(slot.stored) or not is_authored(slot, knows_default=before.is_defined):
            continue
        if path in places:
            target = after.leaves[places[path]]
            if _is_reset(slot, target, before, after):
                is_written = not after.is_defined and path != target.path and _is_free_text(target.value)
                yield Damage(
                    "changed" if is_written else "reset", old, new, path, slot.stored, target.path, target.value
                )
        elif before.is_defined and not _went_with_its_group(path, before, after, places):
            is_renamed = any(_has_taken_over(other, slot, after) for other in arrived)
            if not is_renamed:
                yield Damage("dropped", old, new, path, slot.stored, None, ABSENT)


def _is_reset(slot: Slot, target: Slot, before: _Version, after: _Version) -> bool:
    if target.path in after.connected or marker(target.stored) or _same(slot, target):
        return False
    if after.is_defined:
        return after.is_default(target)
    if target.path != slot.path:
        return True
    return before.is_defined and means_same(target.value, slot.parameter.default)


def _is_free_text(value: Any) -> bool:
    return isinstance(value, str) and not _OPTION_LIKE.fullmatch(value)


def _same(old: Slot, new: Slot) -> bool:
    """Whether two parameters have one value, in the spelling of either version."""
    values: tuple[Any, Any] = old.value, new.value
    return means_same(*values) or any(
        canonical_value(parameter, values[0]) == canonical_value(parameter, values[1])
        for parameter in (old.parameter, new.parameter)
    )


def _went_with_its_group(path: str, before: _Version, after: _Version, places: Mapping[str, str]) -> bool:
    """Whether a value is gone because its conditional has another case now, or its repeat has fewer instances."""
    for name, slot in before.slots.items():
        if slot.selector and name != path and path.startswith(name.rpartition("|")[0] + "|"):
            if name in places and not _same(slot, after.leaves[places[name]]):
                return True
        elif slot.parameter.type == "repeat" and path.startswith(f"{name}_") and name in after.slots:
            instance = name + path.removeprefix(name).partition("|")[0] + "|"
            if not any(other.startswith(instance) for other in after.slots):
                return True
    return False


def _has_taken_over(new: Slot, lost: Slot, after: _Version) -> bool:
    """Whether a new parameter holds the lost value, as after a rename. Two booleans may be equal by chance."""
    if is_blank(new.value) or not _same(lost, new):
        return False
    return lost.parameter.type != "boolean" or not after.is_default(new) or new.parameter.label == lost.parameter.label
