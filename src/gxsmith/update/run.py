"""Update a workflow and its tests in place, all or nothing."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.document import load
from gxsmith.document.files import StrPath, optional_path
from gxsmith.document.workspace import Workspace
from gxsmith.document.writing import locked
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.context import Outcome
from gxsmith.edit.engine.run import Edited, edit_workflow
from gxsmith.edit.result import EditResult
from gxsmith.errors import Location
from gxsmith.testplan import CarriedTests, carry_tests
from gxsmith.update.export import read_changes
from gxsmith.update.release import add_release, changelog_lines
from gxsmith.update.shared_files import SharedFiles, home_path
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Update", "add_edits", "update_workflow"]


class Update(Struct):
    """What an update does. With a blocked edit, ``patch`` has nothing from it and there are no ``tests``."""

    path: Path
    edited: EditResult
    patch: Workspace
    tests: CarriedTests | None = None
    release: str | None = None
    notes: list[str] = []
    written: list[Path] = []

    @property
    def is_complete(self) -> bool:
        """Whether every edit was made, and the tests need nothing more."""
        return not self.edited.blocked and not (self.tests and self.tests.needs)


def update_workflow(
    workflow: StrPath,
    changeset: StrPath | ChangeSet,
    folder: StrPath | None = None,
    toolbox: "Toolbox | None" = None,
    *,
    base: StrPath | None = None,
    release: bool | str = False,
    dry_run: bool = False,
) -> Update:
    """Make the edits in the workflow's own file. ``changeset`` may also be an export of the workflow.

    Of an export, only what has changed since ``base`` comes in. That is a file or a git ref, and by default the
    version in the file's history that the export fits.

    ``release`` raises the release of every workflow in the folder, to the next or the given version, and adds one
    changelog entry. ``folder`` also gets the files of the Foundry's stages.
    """
    workflow, folder = home_path(Path(workflow)), optional_path(folder)
    source = changeset if isinstance(changeset, ChangeSet) else Path(changeset)
    # Another update of this folder waits here, and then works on the result of this one.
    with nullcontext() if dry_run or not workflow.is_file() else locked(workflow.resolve().parent):
        changes = read_changes(workflow, source, base if isinstance(base, str | None) else Path(base), toolbox)
        edited = edit_workflow(Revision(load(workflow), workflow.parent), changes.changeset, toolbox)
        edited.outcomes += changes.refused
        update = Update(workflow, edited.result(), Workspace(), notes=changes.notes)
        if not edited.blocked:
            update.tests = add_edits(update.patch, edited, workflow, toolbox)
            _spare_other_workflows(update)
        if release:
            _release(update, release)
        if not dry_run:
            stages: dict[Path, str] = {}
            if folder is not None:
                from gxsmith.foundry.stages.update_files import stage_files

                plan = update.tests.plan if update.tests else None
                stages, notes = stage_files(workflow, edited, plan, update.patch, folder, toolbox)
                update.notes += notes
            update.patch.write(stages)
            update.written = [*update.patch.paths, *stages]
    return update


def _spare_other_workflows(update: Update) -> None:
    """Block the whole update if it would change a file under another workflow that uses it."""
    reach = SharedFiles([update.path]).reach_of(update.patch)
    outcomes = update.edited.outcomes
    for error in reach.objections:
        at = error.at or Location(str(update.path))
        outcomes.append(
            Outcome(len(outcomes) + 1, "shared file", at, None, at.file, "blocked", error.message, error.hint)
        )
    if reach.objections:
        update.patch, update.tests = Workspace(), None
    else:
        update.notes += reach.notes


def _release(update: Update, release: bool | str) -> None:
    if update.patch:
        before, after = update.edited.before, update.edited.written
        old, new = before.metadata.get("release"), after.metadata.get("release")
        set_by_edit = new if new != old else None
        version = release if isinstance(release, str) else set_by_edit
        update.release = add_release(update.patch, update.path, changelog_lines(before, after), version)
    elif not update.edited.blocked:
        update.notes.append("nothing changed, so the release stays")


def add_edits(patch: Workspace, edited: Edited, workflow: Path, toolbox: "Toolbox | None" = None) -> CarriedTests:
    """Add the edits that were made to a patch, with what follows for the tests."""
    tests = carry_tests(edited, workflow, toolbox, patch)
    for document, text in edited.texts.items():
        patch.put(Path(document.name), text, document.text)
    for path, text in tests.texts.items():
        patch.put(path, text, tests.expected.get(path))
    return tests
