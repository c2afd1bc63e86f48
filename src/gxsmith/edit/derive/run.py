"""Write the change-set that turns one workflow into another."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.diff import Change, Comparison, compare
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.context import Outcome
from gxsmith.edit.derive.diff_to_edits import edits_for
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.edit.kinds import Edit
from gxsmith.errors import GxsmithError
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Derived", "derive_changeset"]


class Derived(Struct, frozen=True):
    """A derived change-set.

    ``blocked`` are the edits that failed in a trial, and ``left`` the changes still missing.
    """

    changeset: ChangeSet
    blocked: list[Outcome]
    left: list[Change]


def derive_changeset(comparison: Comparison, toolbox: "Toolbox | None" = None) -> Derived:
    """Edits for every change, tried out on the old workflow.

    Reports and actions often follow from other edits. They come last, and only where the trial shows a need. In an
    export, a report that nobody edited is left to follow, even where Galaxy did not let it. An edit says
    ``new: true`` only where the trial shows that it needs to.
    """
    document = comparison.old.document
    if "subworkflow" in comparison.old.at().route or "run" in comparison.old.at().route:
        hint = "to bring an embedded copy up to date, use the edit replace-subworkflow"
        raise GxsmithError("a change-set is for a whole workflow", comparison.old.location, hint)
    edits: list[Edit] = []
    current = comparison
    outcomes: list[Outcome] = []
    blocked: list[Outcome] = []
    report_follows = comparison.is_export and not any(change.is_report for change in comparison.changes)
    for with_consequences in (False, True):
        more = edits_for(current, comparison.old, with_consequences=with_consequences)
        if more:
            edits += [replace(edit, new=True) for edit in more]
            edited = edit_workflow(Revision(document, Path(document.name).parent), ChangeSet.of(edits))
            outcomes = edited.outcomes
            blocked, current = edited.blocked, compare(edited.revision.after, comparison.new, toolbox)
            current.changes = [change for change in current.changes if not (report_follows and change.is_report)]
        if blocked:
            break
    edits = [replace(edit, new=outcome.has_new_names) for edit, outcome in zip(edits, outcomes, strict=True)]
    return Derived(ChangeSet.of(edits), blocked, current.changes)
