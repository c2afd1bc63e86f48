"""A merge, for the terminal."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.phrases import counted
from gxsmith.render.terminal import shown

if TYPE_CHECKING:
    from gxsmith.merge import Merge

__all__ = ["merge_lines"]


def merge_lines(merge: "Merge", path: Path, *, is_in_git: bool, has_preferred: bool) -> Iterator[str]:
    """What came in, each conflict with both sides, the way to choose one, and then the notes."""
    yield from (f"merged    {shown(change)}" for change in merge.changes)
    for conflict in merge.conflicts:
        yield f"{'settled ' if conflict.settled else 'conflict'}  ours:   {shown(conflict.ours)}"
        yield f"          theirs: {shown(conflict.theirs)}"
    if left := sum(not conflict.settled for conflict in merge.conflicts):
        yield f"{shown(path)}: {counted(left, 'conflict')}. The file is valid, and has our side of each."
        yield f"  hint: {_way_out(path, is_in_git=is_in_git, has_preferred=has_preferred)}"
    else:
        yield f"{shown(path)}: {counted(len(merge.changes), 'change')} came in."
    yield from map(shown, merge.notes)


def _way_out(path: Path, *, is_in_git: bool, has_preferred: bool) -> str:
    if has_preferred:
        return "--prefer cannot settle these; if you want their changes, make them with gxsmith edit or in Galaxy"
    if is_in_git:
        file = shown(shlex.quote(str(path)))
        return f"keep that with git add {file}; for their side, first run gxsmith merge {file} --prefer theirs"
    return "to choose a side, merge the same three versions with --prefer ours or --prefer theirs"
