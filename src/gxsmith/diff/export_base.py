"""Find, in a file's git history, the version that an export was made from."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.diff.changes import Comparison, compare
from gxsmith.diff.export import compare_export
from gxsmith.diff.export_guards import is_raising
from gxsmith.diff.three_way import sides_of
from gxsmith.diff.versions import read_version
from gxsmith.errors import GxsmithError
from gxsmith.remote.git import history_of
from gxsmith.workflow import Workflow, read_workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Base", "likely_bases"]

MOST_VERSIONS = 60
"""How far back a history is searched."""


class Base(Struct, eq=False):
    """A version that an export may come from. ``ref`` is what ``--base`` takes: a commit, or the file's own path."""

    ref: str
    to_export: Comparison
    is_oldest: bool = False
    is_cut_off: bool = False
    """Whether there are older versions that are not at hand, as in a shallow clone."""


def likely_bases(ours: Workflow, export: Workflow, toolbox: "Toolbox | None") -> list[Base]:
    """The versions that an export may come from, the likeliest first. There are none if git does not track the file.

    They are the versions that it differs least from, and those whose next commit it would undo. That can be a
    person's wish as well as a sign of age, and the files cannot tell which.
    """
    try:
        history = history_of(Path(ours.document.name), MOST_VERSIONS)
    except GxsmithError:  # git cannot be run here, so the export is treated as one with no base
        return []
    if not history.versions:
        return []
    versions = [
        Base(ref, compare_export(workflow, _read_again(export), toolbox))
        for ref, workflow in _distinct_versions(ours, history.versions)
    ]
    versions[-1].is_oldest, versions[-1].is_cut_off = True, not history.is_whole
    least = min(len(version.to_export.changes) for version in versions)
    nearest = [version for version in versions if len(version.to_export.changes) == least]
    if least == 0:
        return nearest[:1]
    likeliest = nearest[0]
    rivals = [version for version in nearest[1:] if _would_lose_work(version, likeliest)]
    return list(dict.fromkeys([likeliest, *rivals, *_undone(versions[versions.index(likeliest) :])]))


def _would_lose_work(older: Base, newer: Base) -> bool:
    """Whether an export of the older version, if taken for one of the newer, would undo or overwrite anything.

    To raise a release or a tool's version once more loses nothing.
    """
    sides = sides_of(compare(older.to_export.old, newer.to_export.old), older.to_export)
    is_harmless = (conflict.difference and is_raising(conflict.difference) for conflict in sides.conflicts)
    return bool(sides.kept) or not all(is_harmless)


def _distinct_versions(ours: Workflow, committed: list[tuple[str, str]]) -> Iterator[tuple[str, Workflow]]:
    """The file itself, and then each committed version that has another text."""
    path = Path(ours.document.name)
    yield str(path), ours
    seen = {ours.document.text}
    for commit, text in committed:
        if text not in seen:
            seen.add(text)
            with suppress(GxsmithError):  # nobody has exported a version that is no workflow
                yield commit, read_version(commit, text, path, path.name)


def _undone(versions: list[Base]) -> Iterator[Base]:
    """The older versions to which the export goes back: in any part of the last commit, or in all of an earlier one."""
    for age, (newer, older) in enumerate(pairwise(versions)):
        commit = compare(older.to_export.old, newer.to_export.old)
        made = {change for change in commit.changes if (change.kind, change.key) != ("metadata", "release")}
        lacking = made.intersection(sides_of(commit, older.to_export).kept)
        if lacking and (age == 0 or lacking == made):
            yield older


def _read_again(workflow: Workflow) -> Workflow:
    """A fresh view, as a comparison with an export changes the export's view."""
    return read_workflow(workflow.document, Path(workflow.document.name).parent)
