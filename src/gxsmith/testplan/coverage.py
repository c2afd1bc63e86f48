"""For one test: which edits reach each output, and which outputs have a new or revised check."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from gxsmith.edit.context import Outcome
from gxsmith.testplan.reach import OutputSet, Reach
from gxsmith.workflow import Workflow

if TYPE_CHECKING:
    from gxsmith.testplan.changes import Addition, CaseChange

__all__ = ["Coverage", "Reached"]


class Reached(Mapping[str, list[Outcome]]):
    """The edits that can change each output, by label. The lists can be long, and are made only if one is read."""

    def __init__(self, reach: Reach, by_edit: dict[Outcome, OutputSet]) -> None:
        self._reach = reach
        self._by_edit = by_edit
        self._labels: dict[str, None] = {}
        self.outputs = reach.labelled(())
        """Those that any edit can change."""
        for outputs in by_edit.values():
            if fresh := outputs - self.outputs:
                self._labels |= dict.fromkeys(str(output.label) for output in fresh)
                self.outputs |= fresh

    @classmethod
    def nothing(cls) -> "Reached":
        """What a test has until the edits are traced."""
        return cls(Reach(Workflow("ga")), {})

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)

    def __contains__(self, label: object) -> bool:
        return label in self._labels

    def __getitem__(self, label: str) -> list[Outcome]:
        return self._by_label[label]

    def by(self, outcome: Outcome) -> OutputSet:
        """The outputs that one edit can change."""
        return self._by_edit[outcome]

    def is_by(self, outcome: Outcome, label: str | None) -> bool:
        """Whether an edit can change an output."""
        return bool(self._by_edit[outcome] & self._reach.labelled([label]))

    @cached_property
    def _by_label(self) -> dict[str, list[Outcome]]:
        edits: dict[str, list[Outcome]] = {label: [] for label in self._labels}
        for outcome, outputs in self._by_edit.items():
            for output in outputs:
                edits[str(output.label)].append(outcome)
        return edits


class Coverage:
    """An index of a test's checks, so that thousands of edits do not each search them all.

    Once it is made, new checks go in through ``add``, and newly revised outputs into ``revised``.
    """

    def __init__(self, reach: Reach, change: "CaseChange") -> None:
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

    def share(self, outcome: Outcome, outputs: OutputSet) -> bool:
        """Let the first new check of any of the outputs serve one more edit. False if none of them has one."""
        positions = [self._positions[output.label] for output in outputs & self._added]
        if not positions:
            return False
        addition = self._additions[min(positions)]
        if (addition, outcome) not in self._served:
            self._served.add((addition, outcome))
            addition.outcomes.append(outcome)
        return True

    def add(self, addition: "Addition") -> None:
        """Give an output its first new check."""
        self._positions[addition.label] = len(self._additions)
        self._additions.append(addition)
        self._added |= self._reach.labelled([addition.label])
        self._served.update((addition, outcome) for outcome in addition.outcomes)
