"""Take the changes from a change-set, or from an export of the workflow itself."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.changesets import parse_changeset
from gxsmith.document import parse
from gxsmith.document.files import StrPath, read_text
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.context import Outcome
from gxsmith.errors import GxsmithError, Location, Mistakes
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import is_workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Changes", "read_changes", "read_changeset_only"]

_CLAIMS_TO_BE_WORKFLOW = lazy_regex(r"a_galaxy_workflow|GalaxyWorkflow")
"""``"a_galaxy_workflow": "true"`` or ``class: GalaxyWorkflow``. A file with neither is not parsed twice."""


class Changes(Struct):
    """The edits to make. An export that cannot come in has none, and ``refused`` says why."""

    changeset: ChangeSet
    notes: list[str] = []
    refused: list[Outcome] = []


def read_changes(
    workflow: Path, changes: Path | ChangeSet, base: str | Path | None, toolbox: "Toolbox | None"
) -> Changes:
    """The change-set in a file. If the file is an export, it is the edits for what has changed there since its base."""
    if isinstance(changes, Path):
        text = read_text(changes)
        if _is_export(changes, text):
            return _read_export(workflow, changes, base, toolbox.at_hand() if toolbox else None)
        changes = parse_changeset(text, str(changes))
    if base is not None:
        hint = "an edit says what it expects to find under `from`"
        raise GxsmithError("a base is for an export, and this is a change-set", Location(changes.name), hint)
    return Changes(changes)


def read_changeset_only(changes: StrPath | ChangeSet) -> ChangeSet:
    """The change-set in a file, where an export would make no sense."""
    if isinstance(changes, ChangeSet):
        return changes
    path = Path(changes)
    text = read_text(path)
    if _is_export(path, text):
        raise GxsmithError("an export is of one workflow", Location(str(path)), "name that workflow's file")
    return parse_changeset(text, str(path))


def _is_export(path: Path, text: str) -> bool:
    if path.suffix.lower() in (".md", ".markdown") or not _CLAIMS_TO_BE_WORKFLOW.search(text):
        return False
    return is_workflow(parse(text, str(path)).data)


def _read_export(workflow: Path, export: Path, base: str | Path | None, toolbox: "Toolbox | None") -> Changes:
    from gxsmith.diff import diff_workflows
    from gxsmith.edit.derive.run import make_changes

    at = Location(str(export))
    comparison = diff_workflows(workflow, export, toolbox, export=True, base=base)
    if comparison.objections:
        refused = [
            Outcome(number, objection.kind, at, None, objection.summary, "blocked", objection.reason, objection.hint)
            for number, objection in enumerate(comparison.objections, 1)
        ]
        return Changes(ChangeSet.of([], name=str(export)), refused=refused)
    trial, left = make_changes(comparison, toolbox)
    if left and not trial.blocked:
        hint = "make this change by hand first; nothing was written"
        raise Mistakes([GxsmithError(f"no edit can express: {change.sentence}", at, hint) for change in left])
    edits = (entry.edit for entry in trial.changeset.entries if entry.edit)
    return Changes(ChangeSet.of(edits, name=str(export)), comparison.notes)
