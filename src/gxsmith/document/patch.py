"""The change of one file as a unified diff."""

from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import count, groupby
from pathlib import Path
from typing import Any

from gxsmith.document.paths import shortened

__all__ = ["unified_diff"]

_NO_LINE_END = "\n\\ No newline at end of file\n"


def unified_diff(path: Path, old: str | None, new: str | None) -> Iterator[str]:
    """The parts of the diff, as ``git apply`` and ``patch -p1`` read them. None stands for an absent file."""
    name = shortened(path, Path.cwd()).as_posix().lstrip("/")
    if " " in name:
        name += "\t"
    yield "--- /dev/null\n" if old is None else f"--- a/{name}\n"
    yield "+++ /dev/null\n" if new is None else f"+++ b/{name}\n"
    before, after = (StringIO(text, newline="\n").readlines() for text in (old, new))
    for hunk in _hunks(before, after):
        (_, start, _, new_start, _), (_, _, end, _, new_end) = hunk[0], hunk[-1]
        yield f"@@ -{_span(start, end)} +{_span(new_start, new_end)} @@\n"
        for is_kept, runs in groupby(hunk, key=lambda run: run[0] == "equal"):
            group = list(runs)
            old_lines = before[group[0][1] : group[-1][2]]
            if is_kept:
                yield _marked(" ", old_lines)
            else:
                yield _marked("-", old_lines)
                yield _marked("+", after[group[0][3] : group[-1][4]])


def _marked(mark: str, lines: list[str]) -> str:
    text = mark.join(["", *lines])
    return text + _NO_LINE_END if lines and not text.endswith("\n") else text


def _hunks(before: list[str], after: list[str]) -> Iterator[Sequence[tuple[str, int, int, int, int]]]:
    """difflib groups the runs, but rapidfuzz finds them: difflib needs minutes for many changes in a long file."""
    from difflib import SequenceMatcher

    from rapidfuzz.distance import Levenshtein

    numbers: dict[str, int] = {}  # equal lines get equal numbers
    counter = count()
    old, new = (list(map(numbers.setdefault, lines, counter)) for lines in (before, after))
    matcher: Any = SequenceMatcher()
    matcher.opcodes = [tuple(run) for run in Levenshtein.opcodes(old, new, score_hint=64)]
    yield from matcher.get_grouped_opcodes()


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
