"""Upgrade workflows, and give each folder that changed one release."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from gxsmith.arguments import Paths, as_paths, several
from gxsmith.document import load
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.names import STAGE_WORKFLOWS
from gxsmith.submission.discovery import find_workflows
from gxsmith.submission.settings import holds_for
from gxsmith.tools.pins import revision_of, tool_steps
from gxsmith.tools.toolbox import Toolbox
from gxsmith.upgrade.choices import Choice, FolderUpgrade, WorkflowUpgrade, check_revision, choose
from gxsmith.upgrade.holds import check_holds, reason_to_hold
from gxsmith.workflow.revision import Revision

__all__ = ["FolderUpgrade", "Upgrade", "upgrade_workflows"]

_Folders = dict[Path, list[Revision]]


class Upgrade(Struct):
    """``errors`` are the files that could not be read or released. All else went ahead."""

    workflows: list[WorkflowUpgrade]
    releases: dict[Path, str]
    errors: list[GxsmithError]
    patch: Workspace
    written: list[Path] = []
    folders: list[FolderUpgrade] = []
    warnings: list[str] = []
    """A line for each hold that matches no tool."""

    @property
    def is_complete(self) -> bool:
        """Whether every step that is not held or unknown is now known to be at its newest version, and installable."""
        return not self.errors and not any(folder.needs_person for folder in self.folders)


def upgrade_workflows(
    paths: Paths,
    toolbox: Toolbox,
    *,
    holds: str | Sequence[str] = (),
    release: Literal[True] | str = True,
    dry_run: bool = False,
) -> Upgrade:
    """Move every step to its tool's newest version, unless that would lose a setting, a connection or a used output.

    A step that keeps its version gets today's revision of it. ``holds`` are added to those in ``.gxsmith.yml``.
    ``release`` is as for ``update_workflow``: by default, a release that git's main branch lacks is joined.
    """
    upgrade = Upgrade([], {}, [], Workspace())
    named = as_paths(paths)
    found = [_home(path) for path in find_workflows(named) if path in named or path.name not in STAGE_WORKFLOWS]
    folders = _by_folder(list(_read(list(found), upgrade.errors)))
    if not folders:
        raise upgrade.errors[0] if upgrade.errors else GxsmithError("no workflow was found", hint="check the path")
    choices = _choose_all(_reasons_to_hold(folders, several(holds), upgrade.warnings), toolbox)
    planned = [
        FolderUpgrade(folder, [WorkflowUpgrade(Path(each.document.name), choices[each]) for each in own], Workspace())
        for folder, own in folders.items()
    ]
    if any(choice.is_edit for own in choices.values() for choice in own):
        from gxsmith.upgrade.releasing import release_folders  # the code that edits is most of the start-up time

        results = release_folders(planned, folders, found, toolbox, release)
    else:
        results = list(planned)
    for done in results:
        if isinstance(done, GxsmithError):
            upgrade.errors.append(done)
            continue
        upgrade.folders.append(done)
        upgrade.workflows += done.workflows
        upgrade.patch.extend(done.patch)
        if done.release:
            upgrade.releases[done.folder] = done.release
    if not dry_run:
        upgrade.patch.write()
        upgrade.written = upgrade.patch.paths
    return upgrade


def _home(path: Path) -> Path:
    if not path.is_symlink():
        return path
    from gxsmith.validation.shared_files import home_path

    return home_path(path)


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


def _by_folder(revisions: list[Revision]) -> _Folders:
    """The files that share a release, a whole workflow first. An imported file goes with the one that imports it."""
    imported = {file for revision in revisions for file in revision.imported_files}
    left = {os.path.realpath(revision.document.name): revision for revision in revisions}
    folders: _Folders = {}
    for file in sorted(left, key=lambda file: file in imported):
        if revision := left.pop(file, None):
            parts = [left.pop(part) for part in sorted(revision.imported_files) if part in left]
            folders.setdefault(Path(revision.document.name).parent, []).extend([revision, *parts])
    return folders


def _reasons_to_hold(folders: _Folders, named: Sequence[str], warnings: list[str]) -> dict[Revision, dict[str, str]]:
    """For each file, the reason of each hold. Those of a workflow hold for the files that it imports too."""
    reasons = {}
    settings = []
    for revisions in folders.values():
        own = {revision: holds_for(Path(revision.document.name)) for revision in revisions}
        for revision in revisions:
            file = os.path.realpath(revision.document.name)
            users = [user for user in revisions if user is revision or (own[user] and file in user.imported_files)]
            holds = [hold for user in users for hold in own[user]]
            reasons[revision] = dict.fromkeys(named, "") | {hold.tool: hold.reason for hold in holds}
            settings += holds
    if named or settings:
        warnings += check_holds(named, settings, [revision.before for revision in reasons])
    return reasons


def _choose_all(holds: dict[Revision, dict[str, str]], toolbox: Toolbox) -> dict[Revision, list[Choice]]:
    """Decide on every step, with the questions to the servers asked side by side."""
    steps = [
        (revision, step, tool, reason_to_hold(step, tool, reasons))
        for revision, reasons in holds.items()
        for step, tool in tool_steps(revision.before)
    ]
    free = [tool.unversioned for _, _, tool, reason in steps if reason is None]
    toolbox.versions_of(free)
    toolbox.revisions_of(free)
    choices: dict[Revision, list[Choice]] = {revision: [] for revision in holds}
    for revision, step, tool, reason in steps:
        if tool.version and (pinned := revision_of(step.tool)):
            toolbox.seen_revisions.setdefault(tool.at(tool.version), pinned)
        if reason is None:
            choices[revision].append(choose(step, tool, toolbox))
        else:
            choices[revision].append(Choice(step, tool, tool.version, "held", notes=[reason] if reason else []))
    every = [choice for own in choices.values() for choice in own]
    for choice in every:
        if choice.status not in ("upgraded", "held"):
            check_revision(choice, toolbox)
    moves = [choice for choice in every if choice.status == "upgraded"]
    toolbox.definitions((move.tool.unversioned, version) for move in moves for version in (move.current, move.version))
    return choices
