"""Take the changes from a change-set, or from a newer export of the workflow itself."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.document import parse
from gxsmith.document.files import read_text
from gxsmith.edit.changeset import ChangeSet, parse_changeset
from gxsmith.errors import GxsmithError, Location, Mistakes
from gxsmith.workflow import is_workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["read_changes"]

_CLAIMS_TO_BE_WORKFLOW = re.compile(r"a_galaxy_workflow|GalaxyWorkflow")


def read_changes(workflow: Path, changes: Path, toolbox: "Toolbox | None", notes: list[str]) -> ChangeSet:
    """The change-set in a file. If the file is a workflow, it is the change-set that leads to it."""
    text = read_text(changes)
    is_export = (
        changes.suffix.lower() not in (".md", ".markdown")
        and _CLAIMS_TO_BE_WORKFLOW.search(text)
        and is_workflow(parse(text, str(changes)).data)
    )
    if not is_export:
        return parse_changeset(text, str(changes))
    from gxsmith.diff import diff_workflows
    from gxsmith.edit.from_diff import derive_changeset

    at_hand = toolbox.at_hand() if toolbox else None
    comparison = diff_workflows(workflow, changes, at_hand, export=True)
    notes += comparison.notes
    derived = derive_changeset(comparison, at_hand)
    if derived.left and not derived.blocked:
        hint = "make this change by hand first; nothing was written"
        at = Location(str(changes))
        raise Mistakes([GxsmithError(f"no edit can express: {change.sentence}", at, hint) for change in derived.left])
    return ChangeSet.of((entry.edit for entry in derived.changeset.entries if entry.edit), name=str(changes))
