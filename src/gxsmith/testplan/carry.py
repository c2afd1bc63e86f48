"""The tests' part of an update."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.testplan.interface import Interface

if TYPE_CHECKING:
    from gxsmith.edit.engine.run import Edited
    from gxsmith.foundry.files.test_plan import Plan
    from gxsmith.testplan.impact import Impact
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["CarriedTests", "carry_tests"]


class CarriedTests:
    """What becomes of a workflow's tests. Nothing has been written."""

    def __init__(self, edited: "Edited", workflow_path: Path, toolbox: "Toolbox | None") -> None:
        self.texts: dict[Path, str] = {}
        """The new text of the test file and of its job files, for those that change."""
        self.expected: dict[Path, str] = {}
        """Their text as it was read."""
        self.notes: list[str] = []
        self.needs: list[str] = []
        """What a person must supply before the tests can pass."""
        self._edited = edited
        self._workflow_path = workflow_path
        self._toolbox = toolbox

    @cached_property
    def _impact(self) -> "Impact":
        """The decisions behind the texts and the plan."""
        from gxsmith.submission.tests.parser import tests_of
        from gxsmith.testplan.impact import Impact

        return Impact(self._edited, tests_of(self._workflow_path), self._toolbox)

    @cached_property
    def plan(self) -> "Plan":
        """The test plan, which is made only when it is asked for. ``to_yaml`` gives its text."""
        from gxsmith.testplan.plan.build import plan_of

        return plan_of(self._impact)


def carry_tests(edited: "Edited", workflow_path: Path, toolbox: "Toolbox | None" = None) -> CarriedTests:
    """Carry the tests beside a workflow through the edits that were made. They are read only if an edit can matter.

    Definitions that ``toolbox`` has at hand tell whether a new output is a dataset or a collection.
    """
    carried = CarriedTests(edited, workflow_path, toolbox)
    if _can_matter(edited) and (tests := carried._impact.tests):
        from gxsmith.testplan.rewriting import rewritten
        from gxsmith.testplan.wording import needs, notes

        for document, text in rewritten(carried._impact, tests).items():
            carried.texts[Path(document.name)], carried.expected[Path(document.name)] = text, document.text
        carried.notes, carried.needs = list(notes(carried._impact)), list(needs(carried._impact))
    return carried


def _can_matter(edited: "Edited") -> bool:
    for outcome in edited.outcomes:
        claims = outcome.edit and (outcome.edit.changes or outcome.edit.expect or outcome.edit.acceptance)
        if outcome.status != "unchanged" and (
            outcome.reaches or outcome.added or claims or outcome.kind == "set-input"
        ):
            return True
    interface = Interface(edited.revision)
    return bool(interface.inputs.moved or interface.outputs.moved)
