"""Follow a conditional that one side has given another case, and that the other side's tool update has moved."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gxsmith.diff.comparison import Comparison
from gxsmith.diff.three_way.repeats import ShiftedItem, contents_of, keeps_its_sources
from gxsmith.diff.three_way.side_changes import SideChanges, is_under
from gxsmith.workflow import Step

if TYPE_CHECKING:
    from gxsmith.tools.definition import Definition
    from gxsmith.tools.state import Scope

__all__ = ["moved_conditionals"]


def moved_conditionals(
    editing: Comparison, edits: SideChanges, updating: Comparison, updates: SideChanges
) -> Iterator[ShiftedItem]:
    """The switched conditionals that the update has moved whole, and whose chosen case it has left as it was.

    Only the definitions of both versions can tell that, since the updated step holds another case.
    """
    successors = {was: now for now, was in updating.pairs.items()}
    for edited, base in editing.pairs.items():
        changes = edits.state_changes(base)
        if not (changes and updates.changes_tool(base)) or edits.changes_tool(base):
            continue
        updated = successors[base]
        old, new = updates.definition(base.tool), updates.definition(updated.tool)
        if not (old and new and base.tool and updated.tool) or base.tool.lineage != updated.tool.lineage:
            continue
        for scope in edits.switched_conditionals(edited):
            if any(isinstance(part, int) for part in scope.route):
                continue  # its item may have another number by now
            name, new_name = scope.prefix.removesuffix("|"), _new_name(scope, old, new, base, updated)
            if new_name is None or contents_of(base, name, {}) != contents_of(updated, new_name, updating.pairs):
                continue
            item = ShiftedItem(edited, updated, name, new_name, [one for one in changes if is_under(one.key, name)])
            if keeps_its_sources(item, editing.pairs, successors):
                yield item


def _new_name(scope: "Scope", old: "Definition", new: "Definition", base: Step, updated: Step) -> str | None:
    """The one other place where the new version has a conditional, if the chosen case is the same there."""
    from gxsmith.tools.pairing import Pairing
    from gxsmith.tools.state import case_index, slots

    pairing, selector = Pairing(old, new, base.state, base.connections), scope.slots()[0].path
    targets = pairing.targets(selector) if selector in pairing.places else []
    if len(targets) != 1 or not targets[0].selector or targets[0].path == selector:
        return None
    name = targets[0].path.rpartition("|")[0]
    slot = slots(new, updated.state, updated.connections).get(name)
    if not (slot and scope.conditional) or scope.case is None or case_index(slot.parameter, scope.stored) != scope.case:
        return None
    return name if slot.parameter.cases[scope.case] == scope.conditional.cases[scope.case] else None
