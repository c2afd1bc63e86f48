"""Changes to several files, to show as one patch or to write as one step."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from gxsmith.document.files import read_text, write_files

__all__ = ["Patch"]

_LINES = re.compile(r"[^\n]*\n|[^\n]+")
_CONTEXT = 3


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
    from difflib import unified_diff

    name = (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix().lstrip("/")
    before, after = _LINES.findall(old or ""), _LINES.findall(new or "")
    # difflib is slow on long files, so it sees only the part from the first difference to the last.
    head = max(0, len(os.path.commonprefix([before, after])) - _CONTEXT)  # noqa: RUF071
    tail = max(0, len(os.path.commonprefix([before[head:][::-1], after[head:][::-1]])) - _CONTEXT)  # noqa: RUF071
    tail = min(tail, max(0, min(len(before), len(after)) - head - 2 * _CONTEXT))
    tab = "\t" * (" " in name)
    source, target = ("/dev/null" if text is None else f"{side}/{name}{tab}" for side, text in (("a", old), ("b", new)))
    for line in unified_diff(before[head : len(before) - tail], after[head : len(after) - tail], source, target):
        if line.startswith("@@"):
            line = re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + head), line)
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
