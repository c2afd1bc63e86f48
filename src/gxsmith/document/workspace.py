"""The files as a job sees them: what is stored, plus the changes that the job has not yet written."""

import os
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from gxsmith.document.base import Document
from gxsmith.document.files import read_text
from gxsmith.document.reading import parse
from gxsmith.document.remembering import remembered
from gxsmith.errors import GxsmithError, Location

__all__ = ["Workspace"]

T = TypeVar("T")


class Workspace:
    """Reads files with the pending changes applied, shows those as a patch, and writes them all or none.

    The files are those on the disk, unless ``stored`` gives their text from elsewhere, such as a git commit. A text of
    None stands for a file that is not there. A workspace is true when it has a pending change.
    """

    def __init__(self, stored: Callable[[Path], str | None] | None = None) -> None:
        self._stored = stored
        self._files: dict[Path, tuple[str | None, str | None]] = {}
        """The stored and the present text of each file that was read or changed."""
        self._names: dict[str, Path] = {}
        """The first name that each file was met under, by every spelling. A link and its target are one file."""
        self._real_folders: dict[str, str] = {}
        self._documents: dict[Path, Document] = {}
        self._order: dict[Path, str] = {}
        """The files that were read for editing, or changed, each with its folder. A patch lists them in this order."""

    def __bool__(self) -> bool:
        return any(map(self._is_changed, self._order))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_documents": {}}

    @property
    def is_on_disk(self) -> bool:
        """Whether the stored files are those on the disk."""
        return self._stored is None

    @property
    def paths(self) -> list[Path]:
        """The files that change."""
        return [path for path in self._order if self._is_changed(path)]

    def paths_in(self, folder: Path) -> list[Path]:
        """The files of this very folder that change."""
        wanted = str(folder)
        return [path for path, parent in self._order.items() if parent == wanted and self._is_changed(path)]

    @property
    def parsed_paths(self) -> list[Path]:
        """The files that were read as documents."""
        return list(self._documents)

    def exists(self, path: Path) -> bool:
        """Whether there is such a file."""
        if self._stored is None and self._name(path) not in self._files:
            return os.path.isfile(path)  # noqa: PTH113 (no name is too long for it)
        return self._current(path) is not None

    def is_changed(self, path: Path) -> bool:
        """Whether a file has a pending change, under this name or another."""
        return self._is_changed(self._name(path))

    def read(self, path: Path) -> str | None:
        """A file's text for editing, or None if there is no such file."""
        self._list(self._name(path))
        return self._current(path)

    def _current(self, path: Path) -> str | None:
        name = self._name(path)
        if name not in self._files:
            text = self._read_stored(path)
            self._files[name] = text, text
        return self._files[name][1]

    def text(self, path: Path) -> str:
        """The text of a file that has to be there."""
        text = self._current(path)
        if text is None and self.is_on_disk and not self.is_changed(path):
            return read_text(path)  # which says why it cannot be read
        if text is None:
            raise GxsmithError("there is no such file", Location(str(path)))
        return text

    def document(self, path: Path) -> Document:
        """A JSON or YAML file. It is parsed again only when its text has changed."""
        text = self.text(path)
        if path not in self._documents or self._documents[path].text != text:
            self._documents[path] = parse(text, str(path))
        return self._documents[path]

    def fact(self, find: "Callable[..., T]", path: Path, *details: Hashable) -> T:
        """``find(workspace, path, *details)``, which may read only that file. It is ``remembered`` for each text."""
        find_now = partial(find, self, path, *details)
        if not self.is_on_disk:
            return find_now()
        pending = [self._current(path)] if self._order and self.is_changed(path) else []
        return remembered((find, str(path), details, *pending), find_now)

    def keep_parsed(self, documents: Iterable[Document]) -> None:
        """Take documents that were parsed elsewhere. Each is used for as long as its file has that text."""
        self._documents |= {Path(document.name): document for document in documents}

    def afresh(self) -> "Workspace":
        """A workspace on the disk with no pending change, which need not parse again what this one has parsed."""
        other = Workspace()
        other._documents = dict(self._documents)
        return other

    def holds(self, documents: Iterable[Document]) -> bool:
        """Whether these are the very documents that ``document`` gives now for their files."""
        return all(self._is_present(document, Path(document.name)) for document in documents)

    def _is_present(self, document: Document, path: Path) -> bool:
        return self._documents.get(path) is document and self._current(path) == document.text

    def put(self, path: Path, text: str | None, was: str | None = None) -> None:
        """Give a file a new text, or remove it. ``was`` is the text that it was made from, if that was read earlier."""
        name = self._name(path)
        if name in self._files:
            was = self._files[name][0]
        elif was is None:
            was = self._read_stored(path)
        self._list(name)
        self._files[name] = was, text

    def extend(self, other: "Workspace") -> None:
        """Take in the pending changes of another workspace."""
        for path in other.paths:
            old, new = other._files[path]
            self.put(path, new, old)

    def copy(self) -> "Workspace":
        """A workspace with the same pending changes, in which to try more."""
        other = Workspace(self._stored)
        other._files, other._names = dict(self._files), dict(self._names)
        other._documents, other._order = dict(self._documents), dict(self._order)
        other._real_folders = self._real_folders
        return other

    def changes_only(self) -> "Workspace":
        """The pending changes without the files that were only read, to keep or to send to another process."""
        other = Workspace(self._stored)
        other.extend(self)
        return other

    def write(self, others: dict[Path, str] | None = None) -> None:
        """Write all files or none, with ``others``. A file that has changed since it was read stops it."""
        from gxsmith.document.writing import write_files

        expected = {path: old for path in self.paths if (old := self._files[path][0]) is not None}
        write_files({path: self._files[path][1] for path in self.paths} | (others or {}), expected=expected)

    def unified(self) -> str:
        """The pending changes as a patch, which ``git apply`` and ``patch -p1`` read."""
        from gxsmith.document.patch import unified_diff

        return "".join(line for path in self.paths for line in unified_diff(path, *self._files[path]))

    def real_folder(self, folder: str) -> str:
        """A folder's path on the disk, with links followed."""
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return self._real_folders[folder]

    def _list(self, name: Path) -> None:
        if name not in self._order:
            self._order[name] = str(name.parent)

    def _is_changed(self, name: Path) -> bool:
        old, new = self._files.get(name, (None, None))
        return old != new

    def _read_stored(self, path: Path) -> str | None:
        if self._stored is not None:
            return self._stored(path)
        return read_text(path) if os.path.exists(path) else None  # noqa: PTH110 (no name is too long for it)

    def _real_path(self, path: Path) -> str:
        """Like ``os.path.realpath``, but each folder is resolved once."""
        if os.path.islink(path):  # noqa: PTH114 (no name is too long for it)
            return os.path.realpath(path)
        folder, name = os.path.split(path)
        return os.path.normpath(os.path.join(self.real_folder(folder), name))  # noqa: PTH118 (it is quicker)

    def _name(self, path: Path) -> Path:
        spelling = str(path)
        if spelling not in self._names:
            try:
                self._names[spelling] = self._names.setdefault(self._real_path(path), path)
            except ValueError:  # no file can have this name
                return path
        return self._names[spelling]
