"""Take the changes from a change-set, or from an export of the workflow itself."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.arguments import StrPath
from gxsmith.changesets import is_markdown, parse_changeset
from gxsmith.document import Document, parse
from gxsmith.document.files import read_text
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.context import Outcome
from gxsmith.edit.engine.run import Edited, edit_workflow
from gxsmith.errors import GxsmithError, Location, Mistakes
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Workflow, is_workflow, read_workflow
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.diff.comparison import Objection
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Changes", "make_changes", "read_changeset_only"]

_CLAIMS_TO_BE_WORKFLOW = lazy_regex(r"a_galaxy_workflow|GalaxyWorkflow")
"""``"a_galaxy_workflow": "true"`` or ``class: GalaxyWorkflow``. A file with neither is not parsed twice."""


class Changes(Struct):
    """The edits that were made. An export that cannot come in has none, and ``refused`` says why."""

    edited: Edited
    notes: list[str] = []
    refused: list[Outcome] = []


def make_changes(
    revision: Revision, changes: Path | ChangeSet, base: str | Path | None, toolbox: "Toolbox | None"
) -> Changes:
    """Make the edits of a change-set in memory or, for an export, the changes that it has had since its base."""
    if isinstance(changes, Path):
        text = read_text(changes)
        if export := _as_export(changes, text):
            return _take_in_export(revision, export, base, toolbox)
        changes = parse_changeset(text, str(changes))
    if base is not None:
        hint = "an edit says what it expects to find under `from`"
        raise GxsmithError("a base is for an export, and this is a change-set", Location(changes.name), hint)
    return Changes(edit_workflow(revision, changes, toolbox))


def read_changeset_only(changes: StrPath | ChangeSet) -> ChangeSet:
    """The change-set in a file, where an export would make no sense."""
    if isinstance(changes, ChangeSet):
        return changes
    path = Path(changes)
    text = read_text(path)
    if _as_export(path, text):
        raise GxsmithError("an export is of one workflow", Location(str(path)), "name that workflow's file")
    return parse_changeset(text, str(path))


def _as_export(path: Path, text: str) -> Document | None:
    """The document, if the text is a workflow."""
    if is_markdown(path.name) or not _CLAIMS_TO_BE_WORKFLOW.search(text):
        return None
    document = parse(text, str(path))
    return document if is_workflow(document.data) else None


def _take_in_export(
    revision: Revision, export: Document, base: str | Path | None, toolbox: "Toolbox | None"
) -> Changes:
    from gxsmith.diff.export.incoming import incoming_changes
    from gxsmith.diff.versions import load_base, require_well_formed
    from gxsmith.edit.derive.run import try_changes

    at = Location(export.name)
    at_hand = toolbox.at_hand() if toolbox else None
    ours = require_well_formed(revision.before)
    theirs = require_well_formed(read_workflow(export, Path(export.name).parent))
    comparison = incoming_changes(ours, theirs, None if base is None else load_base(base, ours), at_hand)
    if comparison.objections:
        return _refused(revision, export, comparison.objections)
    attempt, left = try_changes(comparison, revision, at_hand, name=export.name, edit_with=toolbox)
    if left:
        hint = "make this change by hand first; nothing was written"
        raise Mistakes([GxsmithError(f"no edit can express: {change.sentence}", at, hint) for change in left])
    notes = list(comparison.notes)
    edited = attempt.complete()
    if comparison.to_export and comparison.to_export.canvas_changes and not edited.blocked:
        return _with_canvas(Changes(edited, notes), comparison.to_export.old, export)
    if not comparison.changes and comparison.presentation["steps moved"]:
        notes.append("the export has steps in other places; the file keeps its own layout")
    return Changes(edited, notes)


def _with_canvas(changes: Changes, base: Workflow, export: Document) -> Changes:
    from gxsmith.diff.export.incoming import conflict_objection
    from gxsmith.diff.three_way.canvas import CanvasMerge

    revision = changes.edited.revision
    as_exported = read_workflow(export, Path(export.name).parent)  # the merge has changed the other view
    canvas = CanvasMerge(base, as_exported, revision.after).take()
    if canvas.conflicts:
        revision.restart()
        return _refused(revision, export, [conflict_objection(one, "the export's base") for one in canvas.conflicts])
    result = revision.write()
    edited = replace(changes.edited, written=result.workflow, text=result.text, texts=result.texts)
    return Changes(edited, changes.notes + canvas.changes)


def _refused(revision: Revision, export: Document, objections: "list[Objection]") -> Changes:
    at = Location(export.name)
    refused = [
        Outcome(number, each.kind, at, None, each.summary, "blocked", each.reason, each.hint, is_edit=False)
        for number, each in enumerate(objections, 1)
    ]
    return Changes(edit_workflow(revision, ChangeSet.of([], name=export.name)), refused=refused)
