"""The change of one file as a unified diff."""

import os
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import compress, count
from operator import ne
from pathlib import Path
from typing import Any

from gxsmith.document.paths import shortened

__all__ = ["unified_diff"]

_Run = tuple[str, int, int, int, int]
"""As in difflib: "equal" or a word for a change, and the start and end of some lines in the old and the new text."""
_USUAL_DISTANCE = 64
_NO_LINE_END = "\n\\ No newline at end of file\n"


def unified_diff(path: Path, old: str | None, new: str | None) -> Iterator[str]:
    """The parts of the diff, as ``git apply`` and ``patch -p1`` read them. None stands for an absent file."""
    real, here = Path(os.path.realpath(path)), Path.cwd()  # git applies no patch through a link
    is_here = real.is_relative_to(here) and ".git" not in real.parts
    name = shortened(real if is_here else path, here).as_posix().lstrip("/")
    if " " in name:
        name += "\t"
    yield "--- /dev/null\n" if old is None else f"--- a/{name}\n"
    yield "+++ /dev/null\n" if new is None else f"+++ b/{name}\n"
    before, after = _lines(old or ""), _lines(new or "")
    for hunk in _hunks(before, after):
        (_, start, _, new_start, _), (_, _, end, _, new_end) = hunk[0], hunk[-1]
        yield f"@@ -{_span(start, end)} +{_span(new_start, new_end)} @@\n"
        for word, start, end, new_start, new_end in hunk:
            if word == "equal":
                yield _marked(" ", before[start:end])
            else:
                yield _marked("-", before[start:end]) + _marked("+", after[new_start:new_end])


def _lines(text: str) -> list[str]:
    """The lines with their ends. Only a line feed ends one, though the quicker ``splitlines`` knows other ends too."""
    lines = text.splitlines(keepends=True)
    is_right = len(lines) == text.count("\n") + (not text.endswith("\n"))
    return lines if is_right else StringIO(text, newline="\n").readlines()


def _marked(mark: str, lines: list[str]) -> str:
    text = mark.join(["", *lines])
    return text + _NO_LINE_END if lines and not text.endswith("\n") else text


def _hunks(before: list[str], after: list[str]) -> Iterator[Sequence[_Run]]:
    """difflib groups the runs, but does not find them: it needs minutes for many changes in a long file."""
    from difflib import SequenceMatcher

    matcher: Any = SequenceMatcher()
    matcher.opcodes = _joined(_evident_runs(before, after) or _searched_runs(before, after))
    yield from matcher.get_grouped_opcodes()


def _joined(runs: list[_Run]) -> list[_Run]:
    """The runs, with each series of changes as one."""
    joined: list[_Run] = []
    for run in runs:
        if joined and run[0] != "equal" != joined[-1][0]:
            joined[-1] = ("replace", joined[-1][1], run[2], joined[-1][3], run[4])
        else:
            joined.append(run)
    return joined


def _evident_runs(before: list[str], after: list[str]) -> list[_Run] | None:
    """The runs where lines were only replaced by new ones, or only added in one place. Most edits do just that."""
    changed = list(compress(count(), map(ne, before, after)))
    if len(after) > len(before):
        at = changed[0] if changed else len(before)
        end = at + len(after) - len(before)
        if before[at:] != after[end:]:
            return None
        return [("equal", 0, at, 0, at), ("insert", at, at, at, end), ("equal", at, len(before), end, len(after))]
    if len(after) < len(before) or {before[at] for at in changed} & {after[at] for at in changed}:
        return None
    runs, start = [], 0
    for at in changed:
        if at > start:
            runs.append(("equal", start, at, start, at))
        runs.append(("replace", at, at + 1, at, at + 1))
        start = at + 1
    return [*runs, ("equal", start, len(before), start, len(before))]


def _searched_runs(before: list[str], after: list[str]) -> list[_Run]:
    from rapidfuzz.distance import Levenshtein  # its import takes longer than a small edit

    numbers: dict[str, int] = {}  # equal lines get equal numbers
    counter = count()
    old, new = (list(map(numbers.setdefault, lines, counter)) for lines in (before, after))
    runs = Levenshtein.opcodes(old, new, score_hint=_USUAL_DISTANCE)
    return [(run.tag, run.src_start, run.src_end, run.dest_start, run.dest_end) for run in runs]


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
