"""Plan the tests for a change-set, from a workflow or from a Foundry summary."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.arguments import StrPath, optional_path, require_choice
from gxsmith.document import Document, load
from gxsmith.document.backups import copies_of_replaced
from gxsmith.document.writing import write_files
from gxsmith.errors import quoted
from gxsmith.foundry.files import names
from gxsmith.workflow import is_workflow
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.edit.changeset.model import ChangeSet
    from gxsmith.edit.context import Outcome
    from gxsmith.foundry.files.test_plan import Basis, Plan
    from gxsmith.submission.tests.parser import TestFile

__all__ = ["Planned", "plan_tests"]


class Planned(Struct, frozen=True):
    """A plan, the edits that it could not cover, and its file if one was written."""

    plan: "Plan"
    blocked: "list[Outcome]"
    path: Path | None = None
    tests_path: Path | None = None
    """The finished workflow's test file, if it was written."""
    needs: list[str] = []
    """What a person must add to that file before it can pass."""
    notes: list[str] = []


def plan_tests(
    source: StrPath,
    changeset: "StrPath | ChangeSet",
    folder: StrPath | None = None,
    *,
    basis: "Basis | None" = None,
    write_tests: bool = False,
) -> Planned:
    """Plan the tests of a workflow, or of a summary, after a change-set. No tool definition is needed.

    With ``folder``, the plan is written there. ``basis`` is written as the plan's ``source.derived_from``.
    ``write_tests`` also puts the planned tests and their data there, for the workflow that ``extract_workflow`` writes.
    """
    from gxsmith.changesets import load_changeset
    from gxsmith.edit.changeset.model import ChangeSet
    from gxsmith.edit.engine.run import edit_workflow
    from gxsmith.foundry.files.test_plan import Basis
    from gxsmith.testplan.impact import Impact
    from gxsmith.testplan.plan.build import plan_of

    require_choice("basis", basis, Basis)
    source, folder = Path(source), optional_path(folder)
    document, tests = _read(source)
    edits = changeset if isinstance(changeset, ChangeSet) else load_changeset(changeset)
    edited = edit_workflow(Revision(document, Path(document.name).parent), edits, drafting=True)
    impact = Impact(edited, tests)
    plan = plan_of(impact, basis)
    if folder is None:
        return Planned(plan, edited.blocked)
    path = folder / names.TEST_PLAN
    texts = {path: plan.to_yaml()}
    copies, notes = copies_of_replaced(texts)
    if not write_tests:
        write_files(copies | texts)
        return Planned(plan, edited.blocked, path, notes=notes)
    from gxsmith.testplan.messages import needs
    from gxsmith.testplan.staged_tests import StagedTests

    staged = StagedTests(impact, source, folder)
    staged.copy_data()
    write_files({**copies, **texts, **staged.texts})
    missing = [f"the test data {quoted(name)} is missing; put it in {folder}" for name in dict.fromkeys(staged.missing)]
    return Planned(plan, edited.blocked, path, staged.path, [*needs(impact), *staged.errors, *missing], notes)


def _read(source: Path) -> "tuple[Document, TestFile | None]":
    from gxsmith.submission.tests.parser import tests_of

    document = load(source)
    if not is_workflow(document.data):
        from gxsmith.foundry.files.summary import is_summary
        from gxsmith.testplan.plan.from_summary import from_summary

        if is_summary(document.data):
            return from_summary(document)
    return document, tests_of(source)
