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
_IMPORTED = re.compile(r"\A(?:imported: |Copy of )+|(?: \(imported from [^()]*\))+\Z")


def read_changes(workflow: Path, changes: Path, toolbox: "Toolbox | None", notes: list[str]) -> ChangeSet:
    """The change-set in a file. If the file is a workflow, it is the change-set that leads to it."""
    text = read_text(changes)
    is_export = (
        changes.suffix != ".md" and _CLAIMS_TO_BE_WORKFLOW.search(text) and is_workflow(parse(text, str(changes)).data)
    )
    if not is_export:
        return parse_changeset(text, str(changes))
    from gxsmith.diff import compare, load_version
    from gxsmith.edit.from_diff import derive_changeset

    old, new = load_version(workflow), load_version(changes)
    # A trip through Galaxy drops the release and marks the name. Neither is a change that the user made.
    if "release" in old.metadata and "release" not in new.metadata:
        new.metadata["release"] = old.metadata["release"]
    if new.name != old.name and (name := _IMPORTED.sub("", new.name)) and name != new.name:
        new.metadata["name"] = name
        notes.append("what Galaxy added to the name on import was left out")
    at_hand = toolbox.at_hand() if toolbox else None
    derived = derive_changeset(compare(old, new, at_hand), at_hand)
    if derived.left and not derived.blocked:
        hint = "make this change by hand first; nothing was written"
        at = Location(str(changes))
        raise Mistakes([GxsmithError(f"no edit can express: {change.sentence}", at, hint) for change in derived.left])
    return ChangeSet.of((entry.edit for entry in derived.changeset.entries if entry.edit), name=str(changes))
