"""The change of one file as a unified diff."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from gxsmith.document.paths import shortened
from gxsmith.patterns import lazy_regex

__all__ = ["unified_diff"]

_LINES = lazy_regex(r"[^\n]*\n|[^\n]+")  # "one\n", or a last line without an end
_NO_LINE_END = "\n\\ No newline at end of file\n"


def unified_diff(path: Path, old: str | None, new: str | None) -> Iterator[str]:
    """The lines of the diff, as ``git apply`` and ``patch -p1`` read them. None stands for an absent file."""
    name = shortened(path, Path.cwd()).as_posix().lstrip("/")
    if " " in name:
        name += "\t"
    yield "--- /dev/null\n" if old is None else f"--- a/{name}\n"
    yield "+++ /dev/null\n" if new is None else f"+++ b/{name}\n"
    before, after = _LINES.findall(old or ""), _LINES.findall(new or "")
    for hunk in _hunks(before, after):
        (_, start, _, new_start, _), (_, _, end, _, new_end) = hunk[0], hunk[-1]
        yield f"@@ -{_span(start, end)} +{_span(new_start, new_end)} @@\n"
        for is_kept, runs in groupby(hunk, key=lambda run: run[0] == "equal"):
            group = list(runs)
            old_lines = before[group[0][1] : group[-1][2]]
            if is_kept:
                yield from _marked(" ", old_lines)
            else:
                yield from _marked("-", old_lines)
                yield from _marked("+", after[group[0][3] : group[-1][4]])


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line if line.endswith("\n") else mark + line + _NO_LINE_END


def _hunks(before: list[str], after: list[str]) -> Iterator[Sequence[tuple[str, int, int, int, int]]]:
    """difflib groups the runs, but rapidfuzz finds them: difflib needs minutes for many changes in a long file."""
    from difflib import SequenceMatcher

    from rapidfuzz.distance import Levenshtein

    numbers: dict[str, int] = {}
    old, new = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (before, after))
    matcher: Any = SequenceMatcher()
    matcher.opcodes = [tuple(run) for run in Levenshtein.opcodes(old, new, score_hint=64)]
    yield from matcher.get_grouped_opcodes()


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
