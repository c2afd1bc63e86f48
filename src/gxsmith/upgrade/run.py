"""Upgrade workflows, and give each folder that changed one new release."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document import load
from gxsmith.document.files import StrPath
from gxsmith.document.markdown import code
from gxsmith.document.workspace import Workspace
from gxsmith.edit.anchors import anchor_of
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.edit.kinds.tools import ReplaceTool
from gxsmith.errors import GxsmithError, Mistakes, quoted, suggest
from gxsmith.foundry.files.names import STAGE_WORKFLOWS
from gxsmith.submission.discovery import find_workflows
from gxsmith.tools.toolbox import Toolbox
from gxsmith.update import SharedFiles, add_edits, add_release, home_path
from gxsmith.upgrade.choices import Choice, choose, names_of, tool_steps
from gxsmith.workflow.revision import Revision

__all__ = ["Upgrade", "WorkflowUpgrade", "upgrade_workflows"]

_LIKENESS_OF_TYPO = 88
"""In percent: how like a tool's name a hold must be to count as a misspelling of it."""


class WorkflowUpgrade(Struct):
    """One workflow's steps. ``by_hand`` is the start of the change-set for those that could not be moved."""

    path: Path
    choices: list[Choice]
    by_hand: ChangeSet | None = None
    notes: list[str] = []


class Upgrade(Struct):
    """``errors`` are the files that could not be read or released. All else went ahead."""

    workflows: list[WorkflowUpgrade]
    releases: dict[Path, str]
    errors: list[GxsmithError]
    patch: Workspace
    written: list[Path] = []

    @property
    def is_complete(self) -> bool:
        """Whether every step that is not held or unknown is now known to be at its newest version."""
        statuses = {choice.status for workflow in self.workflows for choice in workflow.choices}
        return not self.errors and statuses.isdisjoint(("by hand", "could not check"))


def upgrade_workflows(
    paths: Iterable[StrPath], toolbox: Toolbox, *, holds: Sequence[str] = (), dry_run: bool = False
) -> Upgrade:
    """Move every step to its tool's newest version, unless that would lose a setting, a connection or a used output."""
    upgrade = Upgrade([], {}, [], Workspace())
    named = [Path(path) for path in paths]
    found = [home_path(path) for path in find_workflows(named) if path in named or path.name not in STAGE_WORKFLOWS]
    shared = SharedFiles(found)
    revisions = list(_read(list(found), upgrade.errors))
    if not revisions:
        raise upgrade.errors[0] if upgrade.errors else GxsmithError("no workflow was found", hint="check the path")
    steps = [pair for revision in revisions for pair in tool_steps(revision.before)]
    _check_holds(holds, {name for pair in steps for name in names_of(*pair)})
    toolbox.versions_of(tool.unversioned for step, tool in steps if names_of(step, tool).isdisjoint(holds))
    choices = {r: [choose(step, tool, holds, toolbox) for step, tool in tool_steps(r.before)] for r in revisions}
    moves = [choice for own in choices.values() for choice in own if choice.status == "upgraded"]
    toolbox.definitions((move.tool.unversioned, v) for move in moves for v in (move.current, move.version))
    for folder, members in _by_folder(revisions).items():
        patch = Workspace()  # a folder goes ahead whole or not at all
        try:
            done = [_upgrade(revision, choices[revision], patch, toolbox) for revision in members]
            reach = shared.reach_of(patch)
            if reach.objections:
                raise Mistakes(reach.objections)
            done[0].notes += reach.notes
            if lines := _changelog_lines(done):
                upgrade.releases[folder] = add_release(patch, done[0].path, lines, heading="Automatic update")
        except GxsmithError as error:
            upgrade.errors.append(error)
        else:
            upgrade.workflows += done
            upgrade.patch.extend(patch)
    if not dry_run:
        upgrade.patch.write()
        upgrade.written = upgrade.patch.paths
    return upgrade


def _read(paths: list[Path], errors: list[GxsmithError]) -> Iterator[Revision]:
    """Each file once. An imported subworkflow is upgraded as a file of its own."""
    seen = set()
    for path in paths:
        if os.path.realpath(path) not in seen:
            seen.add(os.path.realpath(path))
            try:
                revision = Revision(load(path), path.parent)
            except GxsmithError as error:
                errors.append(error)
                continue
            paths += [Path(view.document.name) for view in revision.before.walk()]
            yield revision


def _by_folder(revisions: list[Revision]) -> dict[Path, list[Revision]]:
    """The files that share a release, a whole workflow first. An imported file goes with the one that imports it."""
    imported = {file for revision in revisions for file in revision.imported_files}
    left = {os.path.realpath(revision.document.name): revision for revision in revisions}
    folders: dict[Path, list[Revision]] = {}
    for file in sorted(left, key=lambda file: file in imported):
        if revision := left.pop(file, None):
            parts = [left.pop(part) for part in sorted(revision.imported_files) if part in left]
            folders.setdefault(Path(revision.document.name).parent, []).extend([revision, *parts])
    return folders


def _check_holds(holds: Sequence[str], names: set[str]) -> None:
    """A misspelt hold would let its tool move. One that resembles no tool here may be meant for other workflows."""
    for hold in set(holds) - names:
        if hint := suggest(hold, names, least=_LIKENESS_OF_TYPO):
            raise GxsmithError(f"no tool here is called {quoted(hold)}", hint=hint)


def _upgrade(revision: Revision, choices: list[Choice], patch: Workspace, toolbox: Toolbox) -> WorkflowUpgrade:
    path = Path(revision.document.name)
    moves = [choice for choice in choices if choice.status == "upgraded"]
    if not moves:
        return WorkflowUpgrade(path, choices)
    edits = [ReplaceTool(step=anchor_of(move.step, move.step.workflow), version=move.version) for move in moves]
    edited = edit_workflow(revision, ChangeSet.of(edits, name=str(path)), toolbox)
    by_hand = []
    for move, edit, outcome in zip(moves, edits, edited.outcomes, strict=True):
        if outcome.status == "blocked":
            is_unknown = toolbox.definition(move.tool.unversioned, move.version).value is None
            move.status = "could not check" if is_unknown else "by hand"
            move.notes += [outcome.reason]
            if not is_unknown:
                by_hand.append(replace(edit, intent=outcome.reason, **outcome.proposal))
        else:
            move.notes += outcome.notes[1:]  # the first says which version it is
    tests = add_edits(patch, edited, path, toolbox)
    return WorkflowUpgrade(path, choices, ChangeSet.of(by_hand) if by_hand else None, tests.notes)


def _changelog_lines(upgrades: list[WorkflowUpgrade]) -> list[str]:
    """In the form that IWC's changelogs have."""
    moves = [choice for upgrade in upgrades for choice in upgrade.choices if choice.status == "upgraded"]
    pairs = [(f"{m.tool.unversioned}/{m.current}", f"{m.tool.unversioned}/{m.version}") for m in moves]
    return [f"{code(old)} was updated to {code(new)}" for old, new in dict.fromkeys(pairs)]
