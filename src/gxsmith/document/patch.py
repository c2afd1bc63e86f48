"""Changes to several files, to show as one patch or to write as one step."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from gxsmith.document.files import read_text
from gxsmith.document.paths import shortened
from gxsmith.document.writing import write_files

__all__ = ["Patch"]

_LINES = re.compile(r"[^\n]*\n|[^\n]+")
_NO_LINE_END = "\n\\ No newline at end of file\n"


class Patch:
    """Each file's text before and after. None stands for a file that is not there."""

    def __init__(self) -> None:
        self._files: dict[Path, tuple[str | None, str | None]] = {}
        self._names: dict[str, Path] = {}

    def __bool__(self) -> bool:
        return bool(self.paths)

    @property
    def paths(self) -> list[Path]:
        """The files that change."""
        return [path for path, (old, new) in self._files.items() if old != new]

    def read(self, path: Path) -> str | None:
        """A file's text with this patch applied."""
        path = self._name(path)
        if path not in self._files:
            text = read_text(path) if path.exists() else None
            self._files[path] = text, text
        return self._files[path][1]

    def put(self, path: Path, text: str | None, was: str | None = None) -> None:
        """Give a file a new text, or remove it. ``was`` is the text that it was made from, if that was read earlier."""
        path = self._name(path)
        if path not in self._files:
            self._files[path] = (self.read(path) if was is None else was), text
        self._files[path] = self._files[path][0], text

    def extend(self, other: "Patch") -> None:
        """Take in the changes of another patch."""
        for path in other.paths:
            old, new = other._files[path]
            self.put(path, new, old)

    def write(self, others: dict[Path, str] | None = None) -> None:
        """Write all files or none, with ``others``. A file that has changed since it was read stops it."""
        expected = {path: old for path in self.paths if (old := self._files[path][0]) is not None}
        write_files({path: self._files[path][1] for path in self.paths} | (others or {}), expected=expected)

    def unified(self) -> str:
        """The patch, as ``git apply`` and ``patch -p1`` read it."""
        return "".join(line for path in self.paths for line in _unified(path, *self._files[path]))

    def _name(self, path: Path) -> Path:
        return self._names.setdefault(os.path.realpath(path), path)


def _unified(path: Path, old: str | None, new: str | None) -> Iterator[str]:
    name = shortened(path, Path.cwd()).as_posix().lstrip("/")
    tab = "\t" * (" " in name)
    for mark, side, text in (("---", "a", old), ("+++", "b", new)):
        yield f"{mark} /dev/null\n" if text is None else f"{mark} {side}/{name}{tab}\n"
    before, after = _LINES.findall(old or ""), _LINES.findall(new or "")
    for hunk in _hunks(before, after):
        (_, start, _, new_start, _), (_, _, end, _, new_end) = hunk[0], hunk[-1]
        yield f"@@ -{_span(start, end)} +{_span(new_start, new_end)} @@\n"
        for is_kept, runs in groupby(hunk, key=lambda run: run[0] == "equal"):
            group = list(runs)
            gone, come = before[group[0][1] : group[-1][2]], after[group[0][3] : group[-1][4]]
            for mark, lines in [(" ", gone)] if is_kept else [("-", gone), ("+", come)]:
                yield from (mark + line + _NO_LINE_END * (line[-1] != "\n") for line in lines)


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
