"""A folder of tool XML as a source of tools. What is read from it is cached until one of its files changes."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import UNSET, Struct
from msgspec.structs import replace

from gxsmith.errors import GxsmithError, Location
from gxsmith.tools.cache import AnswerCache
from gxsmith.tools.definition import EDITION, Definition, Match, ShedRepository
from gxsmith.tools.servers import ToolSource
from gxsmith.tools.shed_yml import SHED_YML, published_id
from gxsmith.tools.xml import from_xml, load_file, reading
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["FolderSource"]

_Stamps = dict[str, tuple[int, int] | None]


class _ToolFile(Struct):
    path: str
    version: str
    name: str
    description: str
    stamps: _Stamps  # of the file and its macros
    id: ToolId  # bare, unless a .shed.yml tells its repository


class _FolderIndex(Struct):
    stamps: _Stamps
    tools: dict[str, list[_ToolFile]] = {}
    broken: dict[str, str] = {}  # by path, why a tool's file cannot be read


class FolderSource(ToolSource):
    """Tools are found at any depth by the id in their XML. One with no ``.shed.yml`` answers for any repository."""

    def __init__(self, folder: Path, cache: Path) -> None:
        if not folder.is_dir():
            raise GxsmithError("this is not a folder", Location(str(folder)), "give --tool-dir a folder of tool XML")
        self._folder = folder.resolve()
        self._cache = AnswerCache.of(cache, "folder", str(self._folder))
        self._lock = threading.Lock()
        self._kept: _FolderIndex | None = None

    def versions(self, tool: ToolId) -> list[str] | None:
        self._raise_if_unreadable(tool)
        return [entry.version for entry in self._files_of(tool)] or None

    def definition(self, tool: ToolId, version: str) -> Definition | None:
        entry = next((entry for entry in self._files_of(tool) if entry.version == version), None)
        if not entry:
            self._raise_if_unreadable(tool)
            return None
        kept = self._cache.get(("definition", entry.path), tuple[_Stamps, Definition])
        if kept is UNSET or kept[0] != entry.stamps or kept[1].edition != EDITION:
            with reading(entry.path):
                kept = entry.stamps, from_xml(ToolId(tool.tool), version, load_file(entry.path))
            self._cache.put(("definition", entry.path), kept)
        definition: Definition = kept[1]
        repository = ShedRepository(None, tool.repository, tool.owner, tool.shed) if tool.shed else None
        return replace(definition, id=tool.at(version), repository=repository)

    def search(self, text: str) -> list[Match]:
        files = [entry for entries in self._index().tools.values() for entry in entries]
        published = {entry.id.tool for entry in files if entry.id.shed}
        named = (entry for entry in files if entry.id.shed or entry.id.tool not in published)
        every = (Match(entry.id.unversioned, entry.name, entry.description) for entry in named)
        return [match for match in every if match.mentions(text)]

    def _files_of(self, tool: ToolId) -> list[_ToolFile]:
        """The files with this id, without those that are published in another repository."""
        return [
            entry
            for entry in self._index().tools.get(tool.tool, ())
            if not (tool.shed and entry.id.shed)
            or (entry.id.owner, entry.id.repository) == (tool.owner, tool.repository)
        ]

    def _raise_if_unreadable(self, tool: ToolId) -> None:
        """A file that cannot be read, and that has this id in it, may be the very version that is wanted."""
        for path, fault in self._index().broken.items():
            with suppress(OSError):
                if any(f"id={mark}{tool.tool}{mark}".encode() in Path(path).read_bytes() for mark in "'\""):
                    raise GxsmithError(fault, Location(path))

    def _index(self) -> _FolderIndex:
        with self._lock:
            if self._kept is None:
                stamps = _stamps(_source_files(self._folder))
                index = self._cache.get(("index",), _FolderIndex)
                if index is UNSET or not _is_current(index, stamps):
                    index = _read_index(stamps)
                    self._cache.put(("index",), index)
                self._kept = index
            return self._kept


def _source_files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "test-data")
        yield from (parent + os.sep + name for name in sorted(names) if name.endswith(".xml") or name == SHED_YML)


def _stamps(paths: Iterable[str]) -> _Stamps:
    stamps: _Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = Path(path).stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def _is_current(index: _FolderIndex, stamps: _Stamps) -> bool:
    used = {
        path: stamp for entries in index.tools.values() for entry in entries for path, stamp in entry.stamps.items()
    }
    outside = {path: stamp for path, stamp in used.items() if path not in stamps}
    return index.stamps == stamps and _stamps(outside) == outside


def _read_index(stamps: _Stamps) -> _FolderIndex:
    index = _FolderIndex(stamps)
    shed_files = {Path(path).parent: Path(path) for path in stamps if path.endswith(SHED_YML)}
    for path in stamps:
        try:
            if entry := _tool_file(path):
                nearest = next((shed_files[folder] for folder in Path(path).parents if folder in shed_files), None)
                if nearest:
                    entry.id = published_id(nearest, Path(path), entry.id.tool, entry.name)
                index.tools.setdefault(entry.id.tool, []).append(entry)
        except GxsmithError as error:
            is_elsewhere = error.at is not None and error.at.file != path
            index.broken[path] = f"{error.at}: {error.message}" if is_elsewhere else error.message
    return index


def _tool_file(path: str) -> _ToolFile | None:
    """None for a file that holds no tool."""
    with reading(path):
        if not path.endswith(".xml") or b"<tool" not in Path(path).read_bytes().replace(b"\0", b""):
            return None
        source = load_file(path)
        if source.root.tag != "tool":
            return None
        version = source.parse_version() or "1.0.0"  # as in Galaxy
        stamps = _stamps([path, *map(str, source.macro_paths or ())])
        name, description = source.parse_name() or "", source.parse_description() or ""
        return _ToolFile(path, version, name, description, stamps, ToolId(source.parse_id() or ""))
