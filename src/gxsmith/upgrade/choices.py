"""Which version and revision each step should run, and the records of what became of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from gxsmith.document.workspace import Workspace
from gxsmith.phrases import first_few
from gxsmith.tools.pins import revision_of
from gxsmith.tools.toolbox import Toolbox
from gxsmith.tools.versions import newest_version
from gxsmith.workflow import Step
from gxsmith.workflow.tool_ids import ToolId

if TYPE_CHECKING:
    from gxsmith.edit.changeset.model import ChangeSet

__all__ = ["Choice", "FolderUpgrade", "ParameterChange", "WorkflowUpgrade", "check_revision", "choose"]

_MOST_VERSIONS = 6


class ParameterChange(Struct, frozen=True, omit_defaults=True):
    """How a parameter of a step differs in the new version. ``old`` and ``new`` are values, and ``to`` is a path.

    A "new" one has its ``new`` value. For another "default", ``kept`` says that the step has a value of its own.
    A value that is now in several instances of a repeat has "moved" once for each.
    """

    kind: Literal["new", "moved", "gone", "default"]
    path: str
    to: str | None = None
    old: Any = None
    new: Any = None
    kept: bool = False


class Choice(Struct):
    """What becomes of one step.

    "by hand" means that the new version has no place for something of the author's. "repinned" means that the step
    has the newest version, and got the revision that provides it today.
    """

    step: Step
    tool: ToolId
    current: str | None
    status: Literal["upgraded", "repinned", "by hand", "current", "held", "not found", "could not check"]
    version: str | None = None
    notes: list[str] = []
    revision: str | None = None
    """The revision that is written, if one is. A step that waits for a person may be repinned too."""
    parameters: list[ParameterChange] = []
    needs: list[str] = []
    """What a person must do before the step can be published, beyond what its status says."""

    @property
    def is_edit(self) -> bool:
        """Whether the step gets another version or another revision."""
        return self.status == "upgraded" or bool(self.revision)

    @property
    def needs_person(self) -> bool:
        """Whether the step is left unfinished or unchecked."""
        return bool(self.needs) or self.status in ("by hand", "could not check")


class WorkflowUpgrade(Struct):
    """One workflow's steps. ``by_hand`` is the start of the change-set for those that could not be moved.

    ``notes`` say what follows for its tests, and ``needs`` what a person must give them.
    """

    path: Path
    choices: list[Choice]
    by_hand: "ChangeSet | None" = None
    notes: list[str] = []
    needs: list[str] = []


class FolderUpgrade(Struct):
    """The workflows that share a release, and so a pull request. Without a change there is no ``release``."""

    folder: Path
    workflows: list[WorkflowUpgrade]
    patch: Workspace
    release: str | None = None
    changelog: list[str] = []
    """What this run changes, as lines of a changelog."""

    @property
    def needs_person(self) -> bool:
        """Whether a step or a test is left unfinished or unchecked."""
        return any(each.needs or any(choice.needs_person for choice in each.choices) for each in self.workflows)


def choose(step: Step, tool: ToolId, toolbox: Toolbox) -> Choice:
    """The newest version that can be ordered above the present one. "current" needs a source that has that one."""
    current = tool.version
    known = toolbox.versions(tool.unversioned)
    if known.value is None:
        is_absent = known.status == "not found"
        return Choice(step, tool, current, "not found" if is_absent else "could not check", notes=[known.reason])
    if current is None:
        return Choice(step, tool, None, "current", notes=["it pins no version, so Galaxy runs the newest"])
    newest = newest_version(known.value, current)
    uploads = list(toolbox.revisions(tool.unversioned).value or ())
    older = uploads[: uploads.index(newest.version)] if newest.version in uploads else []
    unordered = [version for version in newest.unorderable if version not in older]
    choice = Choice(step, tool, current, "upgraded", newest.version)
    for version in unordered:
        if version in uploads and newest.version in uploads:
            choice.needs.append(
                f"the version {version} came later, and cannot be ordered; move to it, or hold the tool"
            )
        else:
            choice.notes.append(f"the version {version} cannot be ordered")
    if newest.version != current:
        return choice
    if current not in known.value:
        choice.status = "not found"
        choice.notes.append(f"no source has {current}, but only {first_few(known.value[::-1], _MOST_VERSIONS)}")
        in_id = step.tool and ToolId.parse(step.tool.id or "").version
        if in_id and in_id != current:
            choice.needs.append(f"its tool_id has the version {in_id} and its tool_version {current}; make them agree")
    else:
        choice.status = "could not check" if choice.needs else "current"
    return choice


def check_revision(choice: Choice, toolbox: Toolbox) -> None:
    """For a step that keeps its version: choose another revision if its own does not provide that version today."""
    pinned, tool_id = revision_of(choice.step.tool), choice.tool.unversioned
    if pinned is None or not choice.tool.shed or choice.current is None:
        return
    listed = toolbox.revisions(tool_id)
    providing = (listed.value or {}).get(choice.current, [])
    if pinned in providing:
        return
    # A cached list cannot tell a stale revision from one that is newer than the cache.
    if providing and (toolbox.asks_shed(tool_id) or not pinned):
        _repin(choice, pinned, providing[-1])
    elif providing:
        _leave_unchecked(choice, f"the cache does not list its revision {pinned}; ask the Tool Shed to repin it")
    elif listed.value is not None and toolbox.asks_shed(tool_id):
        choice.needs.append(f"no installable revision provides {choice.current}, so Planemo cannot install it")
    elif not pinned:
        choice.needs.append("its changeset_revision is empty, and only a Tool Shed can tell it")
    elif listed.status == "could not check":
        _leave_unchecked(choice, f"its revision is not checked: {listed.reason}")


def _repin(choice: Choice, pinned: str, revision: str) -> None:
    choice.revision = revision
    was = f"the revision {pinned} does not provide {choice.current} today" if pinned else "it had no revision"
    choice.notes.append(f"{was}, so it is pinned to {revision}")
    if choice.status == "current":
        choice.status = "repinned"


def _leave_unchecked(choice: Choice, reason: str) -> None:
    if choice.status == "current":
        choice.status = "could not check"
        choice.notes.append(reason)
