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


def merge_lines(merge: "Merge", path: Path, *, is_in_git: bool) -> Iterator[str]:
    """What came in, each conflict with both sides, and the way to choose one."""
    yield from (f"merged    {shown(change)}" for change in merge.changes)
    for conflict in merge.conflicts:
        yield f"{'settled ' if conflict.settled else 'conflict'}  ours:   {shown(conflict.ours)}"
        yield f"          theirs: {shown(conflict.theirs)}"
    yield from map(shown, merge.notes)
    left = sum(not conflict.settled for conflict in merge.conflicts)
    if not left:
        yield f"{shown(path)}: {counted(len(merge.changes), 'change')} came in."
        return
    yield f"{shown(path)}: {counted(left, 'conflict')}. The file is valid, and has our side of each."
    if is_in_git:
        file = shown(shlex.quote(str(path)))
        yield f"  hint: keep that with git add {file}; for their side, first run gxsmith merge {file} --prefer theirs"
    else:
        yield "  hint: to choose a side, merge the same three versions with --prefer ours or --prefer theirs"
