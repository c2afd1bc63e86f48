"""Give out labels that nothing in a workflow has yet."""

from collections.abc import Hashable

from gxsmith.phrases import letters
from gxsmith.review.heuristics.plain_words import unique
from gxsmith.submission.tests.parser import TestFile
from gxsmith.workflow import Workflow

__all__ = ["FreeLabels"]


class FreeLabels:
    """Remembers each label that it gives out. Steps and outputs have separate labels, as each subworkflow has."""

    def __init__(self, workflow: Workflow | None, tests: TestFile | None) -> None:
        self._workflow = workflow
        self._cases = tests.cases if tests else []
        self._taken: dict[tuple[Workflow, bool], set[str | None]] = {}
        self._given: dict[Hashable, str] = {}

    def claim(self, label: str, view: Workflow, *, is_output: bool, claimant: Hashable) -> str:
        """The label itself or, if it is taken, with a number after it. A claimant that asks again gets the same."""
        if claimant not in self._given:
            self._given[claimant] = self._take(label, view, is_output)
        return self._given[claimant]

    def _take(self, label: str, view: Workflow, is_output: bool) -> str:
        if (view, is_output) not in self._taken:
            parts = view.outputs if is_output else view.steps
            self._taken[view, is_output] = {name for part in parts for name in (part.label, part.key)}
            if view is self._workflow:
                self._taken[view, is_output] |= self._stale_keys({part.label for part in parts}, is_output)
        taken = self._taken[view, is_output]
        free = unique(label, taken)
        taken.add(free)
        return free

    def _stale_keys(self, labels: set[str | None], is_output: bool) -> set[str]:
        """Test keys that name nothing, and that a renamed key beside them would overwrite."""
        stale = set()
        for case in self._cases:
            entries = case.outputs if is_output else case.inputs
            keys = [entry.name for entry in entries]
            live = {letters(key) for key in keys if key in labels}
            stale |= {key for key in keys if key not in labels and letters(key) in live}
        return stale
