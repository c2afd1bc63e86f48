"""How a change-set alters what a test can see of a workflow: the labels of its inputs and outputs."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from gxsmith.errors import reads_alike
from gxsmith.workflow import Output, Step
from gxsmith.workflow.revision import Revision

__all__ = ["Interface", "Labels"]

_Part = TypeVar("_Part", Step, Output)


class Labels(Generic[_Part]):
    """The inputs, or the outputs, before and after. A label that is removed and added again is the same key."""

    def __init__(self, revision: Revision, before: Sequence[_Part], after: Sequence[_Part]) -> None:
        self.parts: dict[str, _Part] = {part.label: part for part in after if part.label}
        """Those of the edited workflow, by their labels."""
        successors = {revision.original(part): part for part in after}
        self.keys: dict[str, str | None] = {}
        """What each old label has become. None when a test can no longer name that part."""
        for old in before:
            if old.label and old in successors:
                self.keys[old.label] = successors[old].label
        taken = set(self.keys.values())
        for old in before:
            if old.label and not self.keys.get(old.label):
                self.keys[old.label] = old.label if old.label in self.parts and old.label not in taken else None
        kept = set(self.keys.values())
        self.new: dict[str, _Part] = {label: part for label, part in self.parts.items() if label not in kept}
        """The parts that no key of an existing test leads to."""
        self.moved = {old: new for old, new in self.keys.items() if old != new}
        """The old labels that change or go."""

    def key(self, old: str) -> str | None:
        """What a test's key becomes. One that named nothing stays as it is."""
        return self.keys.get(old, old)

    def find(self, label: str) -> _Part | None:
        """The part that an edit means, by its label after the change-set or else before it."""
        if label not in self.parts and label not in self.keys:
            label = next((other for other in (*self.parts, *self.keys) if reads_alike(other, label)), label)
        return self.parts.get(label) or self.parts.get(self.keys.get(label) or "")

    def is_new(self, label: str) -> bool:
        """Whether the change-set brings this label in."""
        return label in self.parts and label not in self.keys


class Interface:
    """The labels of a workflow's inputs and outputs, before and after a change-set."""

    def __init__(self, revision: Revision) -> None:
        self.inputs = Labels(revision, revision.before.inputs, revision.after.inputs)
        self.outputs = Labels(revision, revision.before.outputs, revision.after.outputs)
