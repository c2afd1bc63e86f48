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
from gxsmith.edit.engine.run import Edited, edit_workflow
from gxsmith.edit.kinds import Edit
from gxsmith.errors import GxsmithError
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Derived", "derive_changeset", "make_changes"]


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
    trial, left = make_changes(comparison, toolbox)
    edits = [
        replace(entry.edit, new=outcome.has_new_names)
        for entry, outcome in zip(trial.changeset.entries, trial.outcomes, strict=True)
        if entry.edit
    ]
    return Derived(ChangeSet.of(_with_identities(edits, trial.revision)), trial.blocked, left)


def make_changes(comparison: Comparison, toolbox: "Toolbox | None" = None) -> tuple[Edited, list[Change]]:
    """Make a comparison's changes in its old workflow, in memory. Returns the result, and the changes still missing.

    Reports and actions often follow from other edits. They come last, and only where a first round shows a need. In an
    export, a report that nobody edited is left to follow, even where Galaxy did not let it.
    """
    old = comparison.old
    if "subworkflow" in old.at().route or "run" in old.at().route:
        hint = "to bring an embedded copy up to date, use the edit replace-subworkflow"
        raise GxsmithError("a change-set is for a whole workflow", old.location, hint)
    report_follows = comparison.is_export and not any(change.is_report for change in comparison.changes)

    def attempt(edits: list[Edit]) -> tuple[Edited, Comparison]:
        changeset = ChangeSet.of(replace(edit, new=True) for edit in edits)
        edited = edit_workflow(Revision(old.document, Path(old.document.name).parent), changeset)
        left = compare(edited.revision.after, comparison.new, toolbox)
        left.changes = [change for change in left.changes if not (report_follows and change.is_report)]
        return edited, left

    edits = edits_for(comparison, old, with_consequences=False)
    edited, left = attempt(edits)
    if not edited.blocked and (more := edits_for(left if edits else comparison, old, with_consequences=True)):
        edited, left = attempt(edits + more)
    return edited, left.changes


def _with_identities(edits: list[Edit], revision: Revision) -> Iterator[Edit]:
    """Let each edit say which steps and outputs its labels and numbers meant."""
    from gxsmith.edit.engine.identities import Identities

    revision.restart()
    rehearsal, identities = Rehearsal(revision, Path()), Identities(revision)
    for edit in edits:
        yield replace(edit, written_for=identities.of(edit))
        rehearsal.make([replace(edit, new=True)])
