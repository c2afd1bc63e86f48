"""Which outputs of one test have a new or revised check."""

from gxsmith.edit.context import Outcome
from gxsmith.testplan.changes import Addition, CaseChange
from gxsmith.testplan.reach import OutputSet, Reach

__all__ = ["Coverage"]


class Coverage:
    """An index of a test's checks, so that thousands of edits do not each search them all.

    Once it is made, new checks go in through ``add``, and newly revised outputs into ``revised``.
    """

    def __init__(self, reach: Reach, change: CaseChange) -> None:
        self._reach = reach
        self._additions = change.additions
        self._positions: dict[str | None, int] = {}
        """Where each output's first new check stands."""
        for position, addition in enumerate(change.additions):
            self._positions.setdefault(addition.label, position)
        self._added = reach.labelled(self._positions)
        self._served = {(addition, outcome) for addition in change.additions for outcome in addition.outcomes}
        self.tested = reach.labelled(change.outputs)
        self.revised = reach.labelled(revised.label for revised in change.revised.values())

    def share(self, outcome: Outcome, outputs: OutputSet) -> Addition | None:
        """Let the first new check of any of the outputs serve one more edit, and return it, if there is one."""
        positions = [self._positions[output.label] for output in outputs & self._added]
        if not positions:
            return None
        addition = self._additions[min(positions)]
        if (addition, outcome) not in self._served:
            self._served.add((addition, outcome))
            addition.outcomes.append(outcome)
        return addition

    def add(self, addition: Addition) -> None:
        """Give an output its first new check."""
        self._positions[addition.label] = len(self._additions)
        self._additions.append(addition)
        self._added |= self._reach.labelled([addition.label])
        self._served.update((addition, outcome) for outcome in addition.outcomes)
