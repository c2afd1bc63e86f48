"""The Foundry's stage: a change-set and a workflow give a draft and a ledger. The input is never touched."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.arguments import StrPath, optional_path
from gxsmith.changesets import is_markdown, load_changeset
from gxsmith.document import load, parse
from gxsmith.document.backups import copies_of_replaced
from gxsmith.document.paths import is_same_file
from gxsmith.document.writing import write_files
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.edit.result import EditResult
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files import names
from gxsmith.foundry.files.requirements import RequirementsLedger
from gxsmith.foundry.stages.ledger import enter_outcomes
from gxsmith.workflow import Workflow
from gxsmith.workflow.graph import counterparts
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Applied", "apply_changeset", "find_ledger"]


class Applied(Struct, frozen=True):
    """The texts of the draft and the ledger, what became of each edit, and the files that were written."""

    edited: EditResult
    draft: str
    ledger: str
    notes: list[str]
    written: list[Path]


def apply_changeset(
    workflow: StrPath, changeset: StrPath | ChangeSet, folder: StrPath | None = None, toolbox: "Toolbox | None" = None
) -> Applied:
    """Make the edits in a gxformat2 draft. With ``folder``, write the draft and the ledger there.

    Tool edits stay drafty. An edit that cannot be done whole becomes a ledger entry, and the others proceed.
    The questions about a Markdown change-set go to a file. A draft that would be replaced is kept beside the new one.
    """
    workflow, folder = Path(workflow), optional_path(folder)
    changeset = changeset if isinstance(changeset, ChangeSet) else load_changeset(changeset)
    revision, notes = _revision(workflow)
    edited = edit_workflow(revision, changeset, toolbox, drafting=True)
    ledger = find_ledger(folder, workflow.parent, Path(changeset.name).parent)
    enter_outcomes(ledger, edited.outcomes, edited)
    notes += edited.changeset.notes
    if undeclared := _undeclared_ports(edited.written):
        notes.append(
            f"{undeclared} used ports are not listed under `out:`, and were left so. `gxwf draft-validate` wants "
            "them: start from the workflow that `gxsmith summarize` writes"
        )
    applied = Applied(edited.result(), edited.text, ledger.text(), notes, [])
    if folder is not None:
        _write(applied, workflow, folder, ledger)
    return applied


def _write(applied: Applied, workflow: Path, folder: Path, ledger: RequirementsLedger) -> None:
    if is_same_file(folder / names.DRAFT, workflow):
        raise GxsmithError("the draft would replace its own input", Location(str(workflow)), "choose a folder with -o")
    texts = {folder / names.DRAFT: applied.draft}
    source = Path(applied.edited.changeset.name)
    if applied.edited.blocked and is_markdown(source.name):
        from gxsmith.foundry.markdown.questions import question_file

        path = folder / names.CHANGESET_QUESTIONS
        texts[path] = question_file(
            applied.edited, Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix()
        )
        applied.notes.append(f"answer the questions in {path}, and give that file in the place of {source}")
    copies, notes = copies_of_replaced(texts)
    texts[folder / names.REQUIREMENTS_LEDGER] = applied.ledger
    read = Path(ledger.document.name)
    write_files(copies | texts, expected={read: ledger.document.text} if read in texts and read.exists() else None)
    applied.notes.extend(notes)
    applied.written.extend(texts)


def find_ledger(*folders: Path | None) -> RequirementsLedger:
    """The first ledger that one of these folders has, or an empty one."""
    paths = [folder / names.REQUIREMENTS_LEDGER for folder in folders if folder is not None]
    return RequirementsLedger.load(next((path for path in paths if path.exists()), paths[0]))


def _revision(path: Path) -> tuple[Revision, list[str]]:
    revision = Revision(load(path), path.parent)
    native = revision.before
    if native.format != "ga":
        return revision, []
    from gxsmith.summary import starting_workflow

    starting = starting_workflow(native)
    notes = [": ".join(filter(None, (warning.path, warning.message))) for warning in starting.warnings]
    converted = parse(starting.text, f"{path} (as gxformat2)")
    return Revision(converted, prepare=lambda view: _recall(view, native)), notes


def _recall(view: Workflow, native: Workflow) -> None:
    """Let anchors mean what they mean in the .ga file, and keep what it knows about each tool's ports."""
    for output in (output for level in view.walk() for output in level.outputs):
        output.numbered_name = None if output.label else output.name
    for step, original in counterparts(view, native):
        step.index, step.uuid = original.index, original.uuid
        step.tool_ports = original.ports if original.lists_all_ports else None


def _undeclared_ports(workflow: Workflow) -> int:
    used = {(source.step, source.port) for view in workflow.walk() if view.is_draft for source in view.sources()}
    return sum(step is not None and not step.is_input and port not in step.ports for step, port in used)
