"""Find, in a file's git history, the version that an export was made from."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.diff.change import Change
from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison
from gxsmith.diff.export.guards import is_raising
from gxsmith.diff.export.round_trip import compare_export
from gxsmith.diff.three_way import Conflict, Sides, sides_of
from gxsmith.diff.versions import read_version
from gxsmith.errors import GxsmithError
from gxsmith.remote.git import FileVersion, history_of
from gxsmith.workflow import Comment, Step, Workflow, read_workflow
from gxsmith.workflow.state import ABSENT

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["ExportBase", "likely_bases"]

MOST_VERSIONS = 60
"""How far back a history is searched."""


class ExportBase(Struct, eq=False):
    """A version that an export may come from. ``ref`` is what ``--base`` takes: a commit, or the file's own path."""

    ref: str
    to_export: Comparison
    description: str = ""
    is_oldest: bool = False
    is_cut_off: bool = False
    """Whether git has older versions that are not at hand, as in a shallow clone."""
    is_untracked: bool = False


def likely_bases(ours: Workflow, export: Workflow, toolbox: "Toolbox | None") -> list[ExportBase]:
    """The versions that an export may come from, the likeliest first. There are none if git does not track the file.

    That is the version that it differs least from. The others are the newer ones of which it has some change, and the
    older ones whose next commit it would undo or overwrite, which can be a person's wish as well as a sign of age.
    The version before it is another, if the export still has a change of a commit that was reverted.
    """
    try:
        history = history_of(Path(ours.document.name), MOST_VERSIONS)
    except GxsmithError:  # git cannot be run here, so the export is treated as one with no base
        return []
    if not history.versions:
        return []
    versions = []
    for ref, description, workflow in _distinct_versions(ours, history.versions):
        versions.append(ExportBase(ref, compare_export(workflow, _read_again(export), toolbox), description))
        if not _distance(versions[0]):
            return versions
    versions[-1].is_oldest, versions[-1].is_cut_off = True, not history.is_whole
    nearest = min(versions, key=_distance)
    position = versions.index(nearest)
    before_revert = list(_before_reverted_commit(versions[position:], ours)) if position else []
    if not nearest.to_export.changes:  # either nothing was edited, or the edits lead back to that version
        has_moved_on = bool(_gists_between(nearest.to_export.old, ours))
        return [nearest, *(before_revert or versions[:1])] if has_moved_on else [nearest]
    newer, older = _newer_candidates(versions[:position], nearest), _older_candidates(versions[position:])
    return list(dict.fromkeys([nearest, *newer, *before_revert, *older]))


def _distance(version: ExportBase) -> int:
    return len(version.to_export.changes) + len(version.to_export.canvas_changes)


def _distinct_versions(ours: Workflow, committed: list[FileVersion]) -> Iterator[tuple[str, str, Workflow]]:
    """The ref, description and view of the file itself, and then of each commit that gave it another text."""
    path = Path(ours.document.name)
    yield str(path), "the file as it is now", ours
    newer_text = ours.document.text
    for version in committed:
        if version.text != newer_text:
            newer_text = version.text
            with suppress(GxsmithError):  # nobody has exported a version that is no workflow
                yield version.commit, version.description, read_version(version.commit, version.text, path, path.name)


def _newer_candidates(versions: list[ExportBase], nearest: ExportBase) -> Iterator[ExportBase]:
    """The newer versions that share a change with the export. It may come from one, and undo the rest on purpose."""
    exported = {_gist(change) for change in nearest.to_export.changes}
    for version in versions:
        if exported & _gists_between(nearest.to_export.old, version.to_export.old):
            yield version


def _before_reverted_commit(versions: list[ExportBase], ours: Workflow) -> Iterator[ExportBase]:
    """The version before the first one's commit, if the file has since taken all of that commit back.

    What the export still has of it may come from the commit, or be brought again on purpose.
    """
    nearest = versions[0].to_export
    exported = {_gist(change) for change in nearest.changes}
    for older in versions[1:]:
        if undoing := _gists_between(nearest.old, older.to_export.old):
            if undoing - exported and undoing <= _gists_between(nearest.old, ours):
                yield older
            return


def _gists_between(old: Workflow, new: Workflow) -> set[Hashable]:
    return {_gist(change) for change in compare(old, new).changes if _reaches_an_export(change)}


def _gist(change: Change) -> Hashable:
    """What is equal in two changes of one version that do the same."""
    if change.before is None and change.after is not None:
        added = change.after
        name = added.text if isinstance(added, Comment) else added.label or added.uuid
        return change.kind, change.views[0], name or change.sentence
    new = change.new
    if change.kind == "tool" and new is not ABSENT:
        new = new.get("id"), new.get("version")
    return change.kind, change.views[0], change.before, change.key, repr(new)


def _older_candidates(versions: list[ExportBase]) -> Iterator[ExportBase]:
    """The older versions that the export may also come from, and for which the result would differ.

    Going back from the newest, a commit is in doubt if the export undoes or overwrites any of it, until some commit
    shows in the export. From then on, only a commit that the export undoes in full is.
    """
    nearest = versions[0].to_export.old
    has_seen_a_commit = False
    for newer, older in pairwise(versions):
        commit = compare(older.to_export.old, newer.to_export.old)
        commit.changes = [change for change in commit.changes if _reaches_an_export(change)]
        made = set(commit.changes)
        sides = sides_of(commit, older.to_export)
        undone = made.intersection(sides.kept)
        shows = _shows_in_export(made, sides) or _has_layout_of(commit, sides)
        undoes_enough = bool(undone) and (undone == made or not has_seen_a_commit)
        is_undoing = undoes_enough and not _is_undone_in(nearest, commit, undone)
        if is_undoing or (not has_seen_a_commit and not shows and _overwrites(sides)):
            yield older
        has_seen_a_commit = has_seen_a_commit or shows


def _is_undone_in(version: Workflow, commit: Comparison, changes: set[Change]) -> bool:
    """Whether later commits have already undone these changes of a commit, so that it was not the export that did."""
    return changes.issubset(sides_of(commit, compare(commit.old, version)).kept)


def _reaches_an_export(change: Change) -> bool:
    """Galaxy drops the release and writes its own Tool Shed revisions, so these tell nothing about a base."""
    if change.kind == "tool" and change.old is not ABSENT and change.new is not ABSENT:
        return bool(change.old | {"revision": None} != change.new | {"revision": None})
    return (change.kind, change.key) != ("metadata", "release")


def _shows_in_export(made: set[Change], sides: Sides) -> bool:
    """Whether the export has some part just as a commit left it, or a step of that commit by its uuid."""
    clashes = [conflict.difference for conflict in _conflicts(sides) if conflict.difference]
    differing = {change.part or change.key for change in sides.kept} | {one.before or one.key for one in clashes}
    uuids = {step.uuid for step in sides.direct.new.all_steps() if step.uuid}
    added = (change.after for change in made if change.before is None)
    has_added_step = any(isinstance(part, Step) and part.uuid in uuids for part in added)
    return has_added_step or any((change.part or change.key) not in differing for change in made)


def _has_layout_of(commit: Comparison, sides: Sides) -> bool:
    """Whether the export has a step at the very place on the canvas to which a commit moved it."""
    for exported, committed in sides.direct.pairs.items():
        earlier = commit.pairs.get(committed)
        if earlier and committed.position and earlier.position != committed.position == exported.position:
            return True
    return False


def _overwrites(sides: Sides) -> bool:
    """Whether the export overwrites a commit's work. Raising a tool's version further does not count."""
    return not all(conflict.difference and is_raising(conflict.difference) for conflict in _conflicts(sides))


def _conflicts(sides: Sides) -> list[Conflict]:
    return [one for one in sides.conflicts if one.difference is None or _reaches_an_export(one.difference)]


def _read_again(workflow: Workflow) -> Workflow:
    """A fresh view, as a comparison with an export changes the export's view."""
    return read_workflow(workflow.document, Path(workflow.document.name).parent)
