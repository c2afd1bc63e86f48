"""Block the edits that use a label which a blocked edit was to give.

Another part may hold that label at present, and the later edit would then change the wrong one.
"""

from collections.abc import Iterator

from gxsmith.document.values import as_list
from gxsmith.edit.anchors import PartName, Port, Selector, Sources, anchor_path
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.kinds import Edit
from gxsmith.errors import quoted

__all__ = ["BlockedLabels", "names_used"]


class BlockedLabels:
    """The labels that blocked edits were to give, during one pass over a change-set."""

    def __init__(self) -> None:
        self._edit_numbers: dict[PartName, int] = {}

    def check(self, edit: Edit) -> None:
        """Raise ``Blocked`` if an edit uses one of these labels."""
        if not self._edit_numbers:
            return
        for name in names_used(edit):
            if number := self._edit_numbers.get(name):
                reason = f"it needs {quoted(name.path[-1])} from edit {number}, which is blocked"
                raise Blocked(reason, f"edit {number} gives that label, so mend that one first")

    def record_blocked(self, edit: Edit, number: int) -> None:
        """Remember the label that a blocked edit was to give."""
        if name := edit.new_label():
            self._edit_numbers.setdefault(name, number)

    def record_applied(self, edit: Edit) -> None:
        """Free a label that a later edit has given after all."""
        if self._edit_numbers and (name := edit.new_label()):
            self._edit_numbers.pop(name, None)


def names_used(edit: Edit) -> Iterator[PartName]:
    """The subworkflow steps that an edit works in, the parts that it names, and the steps that it connects."""
    scope = edit.scope()
    for depth in range(1, len(scope) + 1):
        yield PartName("step", scope[:depth])
    yield from edit.parts_named()
    for sources in edit.sources_used():
        for name in _step_names(sources):
            yield PartName("step", (*scope, name))


def _step_names(sources: Sources) -> Iterator[str | Selector]:
    """The steps that sources may name. ``a/b`` can be a label, or the port ``b`` of the step ``a``."""
    for source in as_list(sources):
        if isinstance(source, Port):
            yield from anchor_path(source.step or source.input)[-1:]
        elif source:
            yield source
            yield source.rpartition("/")[0]
