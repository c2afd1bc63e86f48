"""Make one change-set's edits in many workflows, all or nothing, with one release for each folder."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.arguments import Paths, StrPath, as_paths
from gxsmith.changesets import is_markdown
from gxsmith.document import load
from gxsmith.document.remembering import unchanging_disk
from gxsmith.document.workspace import Workspace
from gxsmith.edit.anchors import Anchor, find_output, find_step
from gxsmith.edit.blocked import Blocked, NoMatch
from gxsmith.edit.changeset.every_match import edits_for_every_match, means_every_match
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.edit.kinds import Edit
from gxsmith.errors import GxsmithError, Location, Mistakes
from gxsmith.foundry.files.names import STAGE_WORKFLOWS
from gxsmith.parallel import rare_collections
from gxsmith.submission.discovery import find_workflows, no_workflow_error
from gxsmith.update.export import read_changeset_only
from gxsmith.update.run import Update, block, check_reach, follow_in_folder, prepare_update, release_folder
from gxsmith.validation.shared_files import SharedFiles, home_path
from gxsmith.workflow import Workflow
from gxsmith.workflow.revision import Revision

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Updates", "update_workflows"]


class Updates(Struct):
    """``updates`` has each workflow that the change-set is about. If any is blocked, ``patch`` is empty."""

    updates: list[Update]
    passed_over: list[Path]
    """The workflows in which no edit's anchor fits anything."""
    patch: Workspace
    releases: dict[Path, str] = {}
    written: list[Path] = []

    @property
    def is_complete(self) -> bool:
        """Whether some workflow fitted, every edit was made, and the tests need nothing more."""
        return bool(self.updates) and all(update.is_complete for update in self.updates)


@rare_collections()
def update_workflows(
    paths: Paths,
    changeset: StrPath | ChangeSet,
    toolbox: "Toolbox | None" = None,
    *,
    release: bool | str = False,
    dry_run: bool = False,
) -> Updates:
    """Make the edits in each workflow file, and in each workflow under a folder, as ``update_workflow`` does."""
    changeset = read_changeset_only(changeset)
    if is_markdown(changeset.name):
        raise GxsmithError("a Markdown change-set is about one workflow", Location(changeset.name), "name that file")
    result = _prepare_all(as_paths(paths), changeset, toolbox, release)
    if not dry_run:
        result.patch.write()
        result.written = result.patch.paths
    return result


@unchanging_disk()
def _prepare_all(paths: list[Path], changeset: ChangeSet, toolbox: "Toolbox | None", release: bool | str) -> Updates:
    revisions, parts = _revisions(paths, changeset)
    _require_a_match_for_each(changeset, [revision.before for revision in revisions.values()])
    shared = SharedFiles(revisions)
    importers = _importers(revisions)
    result = Updates([], [], Workspace())
    for path, revision in revisions.items():
        entries = [
            entry for entry in changeset.entries if entry.edit and not _is_for_nothing(entry.edit, revision.before)
        ]
        if any(entry.edit and _fits(entry.edit, revision.before) for entry in entries):
            edited = edit_workflow(revision, replace(changeset, entries=entries), toolbox)
            update = prepare_update(path, edited, toolbox)
            _take_in(result.patch, update)
            result.updates.append(update)
        else:
            result.passed_over.append(path)
    result.passed_over += [part for part in parts if not result.patch.is_changed(part)]
    for update in result.updates:
        users = importers.get(os.path.realpath(update.path))  # they do not follow its edits, and so must stay valid
        check_reach(update, shared.narrowed_to(revisions.keys() - users) if users else shared, result.patch)
    if any(update.edited.blocked for update in result.updates):
        result.patch = Workspace()
        return result
    for folder, updates in _changed_by_folder(result.updates).items():
        follow_in_folder(result.patch, updates, shared)
        if release:
            result.releases[folder] = release_folder(result.patch, updates, release, shared)
    return result


def _revisions(paths: list[Path], changeset: ChangeSet) -> tuple[dict[Path, Revision], list[Path]]:
    """Each workflow once, and the files that are only parts of those.

    A file that another imports is a workflow of its own if it is named, or has a part that an edit names directly.
    """
    named = set(paths)
    found = [home_path(file) for file in find_workflows(paths) if file in named or file.name not in STAGE_WORKFLOWS]
    if not found:
        raise no_workflow_error(paths)
    distinct = {os.path.realpath(file): file for file in found}
    revisions = {file: Revision(load(file), file.parent) for file in distinct.values()}
    imported = _importers(revisions).keys() - {os.path.realpath(path) for path in paths}
    edits = [entry.edit for entry in changeset.entries if entry.edit]
    direct = [edit for edit in edits if edit.parts_named() and not means_every_match(edit)]
    parts = [
        file
        for real, file in distinct.items()
        if real in imported and not any(_fits(edit, revisions[file].before) for edit in direct)
    ]
    return {file: revision for file, revision in revisions.items() if file not in parts}, parts


def _importers(revisions: dict[Path, Revision]) -> dict[str, set[Path]]:
    """For the real path of each imported file, the workflows that import it."""
    importers: dict[str, set[Path]] = {}
    for path, revision in revisions.items():
        for file in revision.imported_files:
            importers.setdefault(file, set()).add(path)
    return importers


def _require_a_match_for_each(changeset: ChangeSet, workflows: list[Workflow]) -> None:
    """An edit that fits no workflow at all, beside others that do, is likely to be misspelt."""
    unmatched = [
        entry
        for entry in changeset.entries
        if entry.edit and all(_is_for_nothing(entry.edit, workflow) for workflow in workflows)
    ]
    if unmatched and len(unmatched) < len(changeset.entries):
        hint = "gxsmith find --versions lists the tools; nothing was written"
        raise Mistakes([GxsmithError("this edit fits no step in any workflow", entry.at, hint) for entry in unmatched])


def _is_for_nothing(edit: Edit, workflow: Workflow) -> bool:
    """Whether an edit is for every match, and this workflow has none."""
    return means_every_match(edit) and not edits_for_every_match(edit, workflow)


def _fits(edit: Edit, workflow: Workflow) -> bool:
    """Whether a workflow has what an edit names. An anchor that fits several parts counts, and then blocks."""
    parts = edit.parts_named()
    for part in parts:
        finders: list[Callable[[Workflow, Anchor], object]] = [find_output] if part.noun == "output" else [find_step]
        if getattr(edit, "name", None):
            finders = [find_step, find_output]
        for find in finders:
            try:
                find(workflow, list(part.path))
            except NoMatch:
                continue
            except Blocked:
                return True
            return True
    return not parts or means_every_match(edit)


def _take_in(patch: Workspace, update: Update) -> None:
    """Two workflows may change a file that they share only in the same way."""
    for path in update.patch.paths:
        if patch.is_changed(path) and patch.read(path) != update.patch.read(path):
            message = f"another of the workflows changes {path} in another way"
            block(update, [GxsmithError(message, Location(str(path)), "give each workflow a copy of its own")])
            return
    patch.extend(update.patch)


def _changed_by_folder(updates: list[Update]) -> dict[Path, list[Update]]:
    folders: dict[Path, list[Update]] = {}
    for update in updates:
        if update.patch:
            folders.setdefault(update.path.parent, []).append(update)
    return folders
