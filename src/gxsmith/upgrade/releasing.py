"""Edit the workflows of each folder that has a step to change, and give the folder one release."""

from collections.abc import Mapping
from copy import copy
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.remembering import unchanging_disk
from gxsmith.errors import GxsmithError, Mistakes
from gxsmith.parallel import parallel_map
from gxsmith.tools.toolbox import Toolbox
from gxsmith.update.notes import DefaultNote, ReleaseNotes, ToolNote
from gxsmith.update.release import release_changes
from gxsmith.upgrade.choices import Choice, FolderUpgrade
from gxsmith.upgrade.moves import make_moves
from gxsmith.validation.shared_files import SharedFiles
from gxsmith.workflow.revision import Revision

__all__ = ["release_folders"]


@unchanging_disk()
def release_folders(
    planned: list[FolderUpgrade],
    revisions: Mapping[Path, list[Revision]],
    named: list[Path],
    toolbox: Toolbox,
    wanted: bool | str,
) -> list[FolderUpgrade | GxsmithError]:
    """What becomes of each folder. A folder goes ahead whole, or has an error in its place."""
    shared = SharedFiles(named)
    toolbox = copy(toolbox)
    toolbox.demands_revisions = False  # a step without one "needs a person", and the next run fills it in

    def release(plan: FolderUpgrade) -> FolderUpgrade | GxsmithError:
        try:
            return _without_steps(_release(plan, revisions[plan.folder], shared, toolbox, wanted))
        except GxsmithError as error:
            return error

    active = [plan for plan in planned if any(choice.is_edit for choice in _choices(plan))]
    if toolbox.contacts_servers:  # processes cannot share a connection
        results = list(map(release, active))
    else:
        results = parallel_map(release, active, size=lambda plan: len(_choices(plan)))
    done = {}
    for plan, result in zip(active, results, strict=True):
        if isinstance(result, FolderUpgrade):
            for choice, original in zip(_choices(result), _choices(plan), strict=True):
                choice.step = original.step
        done[plan.folder] = result
    return [done.get(plan.folder, plan) for plan in planned]


def _choices(folder: FolderUpgrade) -> list[Choice]:
    return [choice for workflow in folder.workflows for choice in workflow.choices]


def _without_steps(folder: FolderUpgrade) -> FolderUpgrade:
    """A copy that is quick to send to another process. A step would take its whole workflow along."""
    workflows = [
        replace(workflow, choices=[replace(choice, step=None) for choice in workflow.choices])
        for workflow in folder.workflows
    ]
    return replace(folder, workflows=workflows)


def _release(
    plan: FolderUpgrade, revisions: list[Revision], shared: SharedFiles, toolbox: Toolbox, wanted: bool | str
) -> FolderUpgrade:
    workflows, patch = plan.workflows, plan.patch
    for workflow, revision in zip(workflows, revisions, strict=True):
        make_moves(workflow, revision, patch, toolbox)
    reach = shared.reach_of(patch)
    if reach.objections:
        raise Mistakes(reach.objections)
    workflows[0].notes += reach.notes
    notes = _notes(_choices(plan))
    lines = [note.line for note in notes.tools]
    release = release_changes(patch, workflows[0].path, notes, wanted, shared) if lines else None
    return FolderUpgrade(plan.folder, workflows, patch.changes_only(), release, lines)


def _notes(choices: list[Choice]) -> ReleaseNotes:
    notes = ReleaseNotes()
    for choice in choices:
        tool = choice.tool.unversioned
        if choice.status == "upgraded":
            notes.tools.append(ToolNote(tool, choice.current, choice.version))
            followed = [one for one in choice.parameters if one.kind == "default" and not one.kept]
            notes.defaults += [DefaultNote.of(choice.tool.tool, one.path, one.old, one.new) for one in followed]
            continue
        notes.kept_versions.add((tool, choice.current))
        if choice.revision:
            notes.tools.append(ToolNote(tool, choice.current, revision=choice.revision))
    notes.tools = list(dict.fromkeys(notes.tools))
    return notes
