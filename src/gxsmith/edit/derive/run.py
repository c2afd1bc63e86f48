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
from gxsmith.edit.engine.run import EditPass
from gxsmith.edit.kinds import Edit
from gxsmith.errors import GxsmithError
from gxsmith.workflow import Workflow
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Derived", "derive_changeset", "derive_edits", "revision_of", "try_changes"]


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
    attempt, left = try_changes(comparison, revision, toolbox)
    trial = attempt.complete()
    pairs = zip(_edits_of(attempt), trial.outcomes, strict=True)
    edits = [replace(edit, new=outcome.has_new_names) for edit, outcome in pairs]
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
    """The edits of ``try_changes`` and the changes that are left, with ``revision`` unedited."""
    attempt, left = try_changes(comparison, revision, toolbox)
    revision.restart()
    return _edits_of(attempt), left


def try_changes(
    comparison: Comparison,
    revision: Revision,
    toolbox: "Toolbox | None",
    *,
    name: str = "change-set",
    edit_with: "Toolbox | None" = None,
) -> tuple[EditPass, list[Change]]:
    """Make a comparison's changes in the view of ``revision``, by edits that say ``new: true``.

    Returns the pass, for the caller to complete, and the changes that no edit can express. ``toolbox`` serves to
    compare, and ``edit_with`` to check the edits. Reports and actions often follow from other edits, so they come last,
    and only where a first pass shows a need. In an export, a report that nobody edited is left to follow, even where
    Galaxy did not let it.
    """

    def attempt_with(edits: list[Edit]) -> EditPass:
        revision.restart()
        return EditPass(revision, ChangeSet.of(edits, name=name), edit_with)

    report_follows = comparison.is_export and not any(change.is_report for change in comparison.changes)
    edits: list[Edit] = []
    attempt = None
    remaining = comparison
    for with_consequences in (False, True):
        more = edits_for(remaining, comparison.old, with_consequences=with_consequences)
        if not more:
            continue
        edits += [replace(edit, new=True) for edit in more]
        attempt = attempt_with(edits)
        if not attempt.is_whole:
            return attempt, []  # completing it says what is blocked
        remaining = compare(revision.after, comparison.new, toolbox)
        remaining.changes = [change for change in remaining.changes if not (report_follows and change.is_report)]
    return attempt or attempt_with([]), remaining.changes


def _edits_of(attempt: EditPass) -> list[Edit]:
    return [entry.edit for entry in attempt.changeset.entries if entry.edit]


def _with_identities(edits: list[Edit], revision: Revision) -> Iterator[Edit]:
    """Let each edit say which steps and outputs its labels and numbers meant."""
    from gxsmith.edit.engine.identities import Identities

    revision.restart()
    rehearsal, identities = Rehearsal(revision, Path()), Identities(revision)
    for edit in edits:
        yield replace(edit, written_for=identities.of(edit))
        rehearsal.make([replace(edit, new=True)])
