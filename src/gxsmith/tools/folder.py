"""A folder of tool XML as a source of tools.

Only the first tag of each file is read to learn its id. A file is read whole when its tool is asked for, and what was
read is cached until the file, its macros or its ``.shed.yml`` change.
"""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex
from gxsmith.tools.cache import AnswerCache
from gxsmith.tools.definition import EDITION, Definition, Match, ShedRepository
from gxsmith.tools.source import ToolSource
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["FolderSource"]

_SHED_YML = ".shed.yml"
_PLAIN_ID = lazy_regex(r"[\w .:+-]+")
"""``bwa_mem`` or ``Show beginning1``, and not ``@PREFIX@_view``, which only the macros can complete."""
_CHUNK_BYTES = 512

_Stamps = dict[str, tuple[int, int] | None]
"""The time and size of each file, or None for one that is not there."""
_Faults = dict[str, tuple[str, int | None]]
"""For each file that cannot be read, the reason and its line."""


class _ToolFile(Struct):
    path: str
    version: str
    name: str
    description: str
    stamps: _Stamps  # of the file and its macros
    id: ToolId  # bare, unless a .shed.yml tells its repository


class _ToolFiles(Struct):
    """The files that have one id, read whole. ``stamps`` are those of these files and their ``.shed.yml``."""

    stamps: _Stamps
    files: list[_ToolFile] = []
    faults: _Faults = {}


class _FolderIndex(Struct):
    """The paths of the files that have each id. ``faults`` are the files whose id cannot be told."""

    stamps: _Stamps
    macro_stamps: _Stamps = {}
    paths: dict[str, list[str]] = {}
    faults: _Faults = {}


class FolderSource(ToolSource):
    """Tools are found at any depth by the id in their XML. One with no ``.shed.yml`` answers for any repository."""

    def __init__(self, folder: Path, cache: Path) -> None:
        if not folder.is_dir():
            raise GxsmithError("this is not a folder", Location(str(folder)), "give --tool-dir a folder of tool XML")
        self._folder = folder.resolve()
        self._cache = AnswerCache.of(cache, "folder", str(self._folder))
        self._lock = threading.RLock()
        self._kept_index: _FolderIndex | None = None
        self._kept_files: dict[str, _ToolFiles] = {}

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
            from gxsmith.tools.xml import from_xml, load_file, reading

            with self._lock, reading(entry.path):
                kept = entry.stamps, from_xml(ToolId(tool.tool), version, load_file(entry.path)[0])
            self._cache.put(("definition", entry.path), kept)
        definition: Definition = kept[1]
        repository = ShedRepository(None, tool.repository, tool.owner, tool.shed) if tool.shed else None
        return replace(definition, id=tool.at(version), repository=repository)

    def search(self, text: str) -> list[Match]:
        files = [entry for name in self._index().paths for entry in self._with_id(name).files]
        published = {entry.id.tool for entry in files if entry.id.shed}
        named = (entry for entry in files if entry.id.shed or entry.id.tool not in published)
        every = (Match(entry.id.unversioned, entry.name, entry.description) for entry in named)
        return [match for match in every if match.mentions(text)]

    def _files_of(self, tool: ToolId) -> list[_ToolFile]:
        """The files with this id, without those that are published in another repository."""
        return [
            entry
            for entry in self._with_id(tool.tool).files
            if not (tool.shed and entry.id.shed)
            or (entry.id.owner, entry.id.repository) == (tool.owner, tool.repository)
        ]

    def _raise_if_unreadable(self, tool: ToolId) -> None:
        """A file that cannot be read, and that has this id in it, may be the very version that is wanted."""
        suspects = {path: fault for path, fault in self._index().faults.items() if _mentions_id(path, tool.tool)}
        if faults := self._with_id(tool.tool).faults | suspects:
            path, (reason, line) = next(iter(faults.items()))
            raise GxsmithError(reason, Location(path, line))

    def _index(self) -> _FolderIndex:
        with self._lock:
            if self._kept_index is None:
                stamps = _stamps(_source_files(str(self._folder), []))
                index = self._cache.get(("ids",), _FolderIndex)
                if index is UNSET or index.stamps != stamps or not _are_current(index.macro_stamps):
                    index = _read_index(stamps)
                    self._cache.put(("ids",), index)
                self._kept_index = index
            return self._kept_index

    def _with_id(self, name: str) -> _ToolFiles:
        with self._lock:
            if name not in self._kept_files:
                self._kept_files[name] = self._current_files(name)
            return self._kept_files[name]

    def _current_files(self, name: str) -> _ToolFiles:
        """From the cache if nothing has changed. A fault is not cached, since its cause may lie in any file."""
        index = self._index()
        shed_files = {path: _nearest_shed_yml(path, index.stamps) for path in index.paths.get(name, ())}
        if not shed_files:
            return _ToolFiles({})
        stamps = {path: index.stamps[path] for path in (*shed_files, *shed_files.values()) if path}
        kept: _ToolFiles = self._cache.get(("files", name), _ToolFiles)
        if kept and kept.stamps == stamps and all(_are_current(entry.stamps) for entry in kept.files):
            return kept
        found = _ToolFiles(stamps)
        for path, shed_yml in shed_files.items():
            try:
                found.files.append(_read_file(path, shed_yml))
            except GxsmithError as error:
                found.faults[path] = _fault(error, path)
        if not found.faults:
            self._cache.put(("files", name), found)
        return found


def _source_files(folder: str, found: list[str]) -> list[str]:
    """Add the XML and ``.shed.yml`` files under a folder. ``os.walk`` takes twice as long, in every run."""
    try:
        entries = sorted(os.scandir(folder), key=attrgetter("name"))
    except OSError:
        return found
    found += [
        each.path for each in entries if (each.name.endswith(".xml") or each.name == _SHED_YML) and _is_file(each)
    ]
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and not entry.name.startswith(".") and entry.name != "test-data":
            _source_files(entry.path, found)
    return found


def _is_file(entry: os.DirEntry[str]) -> bool:
    """A link that leads nowhere counts, so that it is reported as unreadable."""
    return not (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir())  # noqa: PTH112 (it never raises)


def _stamps(paths: Iterable[str]) -> _Stamps:
    stamps: _Stamps = dict.fromkeys(paths)
    for path in stamps:
        try:
            status = os.stat(path)  # noqa: PTH116 (making a Path takes longer than the call)
        except OSError:
            continue
        stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def _are_current(stamps: _Stamps) -> bool:
    return _stamps(stamps) == stamps


def _nearest_shed_yml(path: str, present: _Stamps) -> str | None:
    while path := path.rpartition(os.sep)[0]:
        if (shed_yml := path + os.sep + _SHED_YML) in present:
            return shed_yml
    return None


def _read_index(stamps: _Stamps) -> _FolderIndex:
    index = _FolderIndex(stamps)
    for path in stamps:
        try:
            name = _written_id(path) if path.endswith(".xml") else None
            if name is not None and not _PLAIN_ID.fullmatch(name):
                entry = _read_file(path, None)
                name = entry.id.tool
                index.macro_stamps |= entry.stamps
        except GxsmithError as error:
            index.faults[path] = _fault(error, path)
        else:
            if name:
                index.paths.setdefault(name, []).append(path)
    return index


def _written_id(path: str) -> str | None:
    """The id as it stands in a file's first tag. None for a file that holds no tool."""
    from xml.etree.ElementTree import XMLPullParser

    from gxsmith.tools.xml import reading

    with reading(path), Path(path).open("rb") as file:
        parser: Any = XMLPullParser(["start"])
        while chunk := file.read(_CHUNK_BYTES):
            parser.feed(chunk)
            for _, root in parser.read_events():
                return str(root.get("id", "")) if root.tag == "tool" else None
        parser.close()  # it raises, as the file has ended before its first tag did
    return None


def _read_file(path: str, shed_yml: str | None) -> _ToolFile:
    from gxsmith.tools.xml import load_file, reading, text_of

    with reading(path):
        root, macro_paths = load_file(path)
    tool = ToolId(root.get("id", ""))
    name = root.get("name") or tool.tool
    if shed_yml:
        from gxsmith.tools.shed_yml import published_id

        tool = published_id(Path(shed_yml), Path(path), tool.tool, name)
    version = root.get("version") or "1.0.0"  # as in Galaxy
    return _ToolFile(path, version, name, text_of(root, "description"), _stamps([path, *macro_paths]), tool)


def _fault(error: GxsmithError, path: str) -> tuple[str, int | None]:
    reason = f"{error.message}; {error.hint}" if error.hint else error.message
    if error.at is None or error.at.file == path:
        return reason, error.at.line if error.at else None
    return f"{error.at}: {reason}", None


def _mentions_id(path: str, name: str) -> bool:
    with suppress(OSError):
        return any(f"id={mark}{name}{mark}".encode() in Path(path).read_bytes() for mark in "'\"")
    return False
