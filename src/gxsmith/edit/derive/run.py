"""Write the change-set that turns one workflow into another."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.diff import Change, Comparison, compare
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.changeset.rehearsal import Rehearsal
from gxsmith.edit.context import Outcome
from gxsmith.edit.derive.diff_to_edits import edits_for
from gxsmith.edit.engine.run import edit_view, edit_workflow
from gxsmith.edit.kinds import Edit
from gxsmith.errors import GxsmithError
from gxsmith.workflow import Workflow
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Derived", "derive_changeset", "derive_edits", "revision_of"]


class Derived(Struct, frozen=True):
    """A derived change-set.

    ``blocked`` are the edits that failed in a trial, and ``left`` the changes still missing.
    """

    changeset: ChangeSet
    blocked: list[Outcome]
    left: list[Change]


def derive_changeset(comparison: Comparison, toolbox: "Toolbox | None" = None) -> Derived:
    """Edits for every change, tried out on the old workflow, in a form that is safe to apply to a later version.

    An edit says ``new: true`` only where the trial shows that it needs to.
    """
    revision = revision_of(comparison.old)
    edits, left = derive_edits(comparison, revision, toolbox)
    trial = edit_workflow(revision, ChangeSet.of(edits))
    edits = [replace(edit, new=outcome.has_new_names) for edit, outcome in zip(edits, trial.outcomes, strict=True)]
    return Derived(ChangeSet.of(_with_identities(edits, revision)), trial.blocked, left)


def revision_of(workflow: Workflow) -> Revision:
    """A revision of the file that a view was read from."""
    if "subworkflow" in workflow.at().route or "run" in workflow.at().route:
        hint = "to bring an embedded copy up to date, use the edit replace-subworkflow"
        raise GxsmithError("a change-set is for a whole workflow", workflow.location, hint)
    return Revision(workflow.document, Path(workflow.document.name).parent)


def derive_edits(
    comparison: Comparison, revision: Revision, toolbox: "Toolbox | None" = None
) -> tuple[list[Edit], list[Change]]:
    """The edits for a comparison's changes, each with ``new: true``, and the changes that no edit can express.

    The edits are tried on the view of ``revision``, which is then left unedited. Reports and actions often follow from
    other edits, so they come last, and only where that trial shows a need. In an export, a report that nobody edited
    is left to follow, even where Galaxy did not let it.
    """
    report_follows = comparison.is_export and not any(change.is_report for change in comparison.changes)
    edits: list[Edit] = []
    remaining = comparison
    for with_consequences in (False, True):
        more = edits_for(remaining, comparison.old, with_consequences=with_consequences)
        if not more:
            continue
        edits += [replace(edit, new=True) for edit in more]
        is_made = edit_view(revision, ChangeSet.of(edits))
        remaining = compare(revision.after, comparison.new, toolbox)
        remaining.changes = [change for change in remaining.changes if not (report_follows and change.is_report)]
        revision.restart()
        if not is_made:
            return edits, []  # the engine will say what is blocked
    return edits, remaining.changes


def _with_identities(edits: list[Edit], revision: Revision) -> Iterator[Edit]:
    """Let each edit say which steps and outputs its labels and numbers meant."""
    from gxsmith.edit.engine.identities import Identities

    revision.restart()
    rehearsal, identities = Rehearsal(revision, Path()), Identities(revision)
    for edit in edits:
        yield replace(edit, written_for=identities.of(edit))
        rehearsal.make([replace(edit, new=True)])
