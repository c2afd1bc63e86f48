"""Find, in a file's git history, the version that an export was made from."""

from collections.abc import Iterator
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
from gxsmith.diff.three_way import Sides, sides_of
from gxsmith.diff.versions import read_version
from gxsmith.errors import GxsmithError
from gxsmith.remote.git import FileVersion, history_of
from gxsmith.workflow import Step, Workflow, read_workflow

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
    """Whether there are older versions that are not at hand, as in a shallow clone."""


def likely_bases(ours: Workflow, export: Workflow, toolbox: "Toolbox | None") -> list[ExportBase]:
    """The versions that an export may come from, the likeliest first. There are none if git does not track the file.

    That is the version that it differs least from. The others are those whose next commit it would undo or overwrite,
    which can be a person's wish as well as a sign of age.
    """
    try:
        history = history_of(Path(ours.document.name), MOST_VERSIONS)
    except GxsmithError:  # git cannot be run here, so the export is treated as one with no base
        return []
    if not history.versions:
        return []
    versions = [
        ExportBase(ref, compare_export(workflow, _read_again(export), toolbox), description)
        for ref, description, workflow in _distinct_versions(ours, history.versions)
    ]
    versions[-1].is_oldest, versions[-1].is_cut_off = True, not history.is_whole
    least = min(len(version.to_export.changes) for version in versions)
    nearest = [version for version in versions if len(version.to_export.changes) == least]
    if least == 0:
        return nearest[:1]
    return [nearest[0], *_older_candidates(versions[versions.index(nearest[0]) :])]


def _distinct_versions(ours: Workflow, committed: list[FileVersion]) -> Iterator[tuple[str, str, Workflow]]:
    """The ref, description and view of the file itself, and then of each committed version that has another text."""
    path = Path(ours.document.name)
    yield str(path), "the file as it is now", ours
    seen = {ours.document.text}
    for version in committed:
        if version.text not in seen:
            seen.add(version.text)
            with suppress(GxsmithError):  # nobody has exported a version that is no workflow
                yield version.commit, version.description, read_version(version.commit, version.text, path, path.name)


def _older_candidates(versions: list[ExportBase]) -> Iterator[ExportBase]:
    """The older versions that the export may also come from, and for which the result would differ.

    Going back from the newest, a commit is in doubt if the export undoes or overwrites any of it, until some commit
    shows in the export. From then on, only a commit that the export undoes in full is.
    """
    has_seen_a_commit = False
    for newer, older in pairwise(versions):
        commit = compare(older.to_export.old, newer.to_export.old)
        made = {change for change in commit.changes if (change.kind, change.key) != ("metadata", "release")}
        sides = sides_of(commit, older.to_export)
        undone = made.intersection(sides.kept)
        shows = _shows_in_export(made, sides)
        if has_seen_a_commit:
            is_in_doubt = bool(undone) and undone == made
        else:
            is_in_doubt = bool(undone) or (not shows and _overwrites(sides))
        if is_in_doubt:
            yield older
        has_seen_a_commit = has_seen_a_commit or shows


def _shows_in_export(made: set[Change], sides: Sides) -> bool:
    """Whether the export has some part just as a commit left it, or a step of that commit by its uuid."""
    clashes = [conflict.difference for conflict in sides.conflicts if conflict.difference]
    differing = {change.part or change.key for change in sides.kept} | {one.before or one.key for one in clashes}
    uuids = {step.uuid for step in sides.direct.new.all_steps() if step.uuid}
    added = (change.after for change in made if change.before is None)
    has_added_step = any(isinstance(part, Step) and part.uuid in uuids for part in added)
    return has_added_step or any((change.part or change.key) not in differing for change in made)


def _overwrites(sides: Sides) -> bool:
    """Whether the export overwrites a commit's work. Raising a release or version further does not count."""
    return not all(conflict.difference and is_raising(conflict.difference) for conflict in sides.conflicts)


def _read_again(workflow: Workflow) -> Workflow:
    """A fresh view, as a comparison with an export changes the export's view."""
    return read_workflow(workflow.document, Path(workflow.document.name).parent)
