"""One way to ask about tools, whether the answer is in a Tool Shed, a Galaxy, a folder of XML or the cache."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.arguments import Paths, StrPath, as_paths, several
from gxsmith.errors import GxsmithError
from gxsmith.patterns import lazy_regex
from gxsmith.tools.cache import NOT_CACHED, cache_folder
from gxsmith.tools.definition import MAIN_SHED, Definition, Match, PartialDefinition, Revisions
from gxsmith.tools.sources import Sources
from gxsmith.workflow.tool_ids import ToolId

if TYPE_CHECKING:
    from gxsmith.tools.source import ToolSource

__all__ = ["Lookup", "Progress", "Toolbox", "with_tool_dirs"]

T = TypeVar("T")
Key = TypeVar("Key")
Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and how much there is."""

_AT_ONCE = 4
"""How many requests run at a time."""
_WORD_GAP = lazy_regex(r"[\s_-]+")
"""What differs between ``Trim Galore``, ``trim_galore`` and ``trim-galore``."""


class Lookup(Struct, Generic[T], frozen=True):
    """The answer to a question about a tool. ``value`` is None unless it is "found"; ``reason`` then says why.

    "could not check" must never be taken for "current", "valid" or "not found". Beside a value, ``reason`` says what
    the value lacks, if anything.
    """

    status: Literal["found", "not found", "could not check"]
    value: T | None = None
    reason: str = ""


class Toolbox:
    """Tool definitions from the sources that the user named, or else from the main Tool Shed.

    With ``offline``, servers answer from the cache alone; ``Toolbox(offline=True)`` is all that any server has left
    there, and costs next to nothing. Each question is asked once, and a failure is an answer, not an exception.
    ``has_sources`` is false when no answer can be "found". Use it in a ``with`` block to close its connections.
    """

    def __init__(
        self,
        tool_sheds: str | Sequence[str] = (),
        galaxy_url: str | None = None,
        tool_dirs: Paths = (),
        *,
        galaxy_key: str | None = None,
        offline: bool = False,
        cache: StrPath | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.offline = offline
        self.demands_revisions = not offline
        """Whether an edit is blocked if it cannot tell the revision of a Tool Shed's tool."""
        sheds, folders = several(tool_sheds), as_paths(tool_dirs)
        self._asks_main_shed = not (sheds or galaxy_url or folders or offline)
        if self._asks_main_shed:
            sheds = [MAIN_SHED]
        self._sources = Sources(sheds, galaxy_url, galaxy_key, folders, Path(cache or cache_folder()), offline=offline)
        self.has_sources = bool(self._sources)
        self._progress = progress
        self._answers: dict[tuple[object, ...], Lookup[Any]] = {}
        self._extended: dict[tuple[Path, ...], Toolbox] = {}
        self.seen_revisions: dict[str, str] = {}
        """By versioned tool id, a revision that some workflow pins. It serves where no source tells one."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._sources.clients:
            client.close()

    @property
    def contacts_servers(self) -> bool:
        """Whether a question may go to a server, so that it pays to ask many at once."""
        return bool(self._sources.clients)

    def at_hand(self) -> "Toolbox":
        """A toolbox that never contacts the main Tool Shed unasked: it has the named sources, or else the cache."""
        if not self._asks_main_shed:
            return self
        return Toolbox(offline=True, cache=self._sources.cache)._with_sources(self._sources.folders)

    def with_folders(self, folders: Iterable[Path]) -> "Toolbox":
        """The same sources, and these folders of tool XML too. It shares this toolbox's connections."""
        key = tuple(folders)
        if key not in self._extended:
            self._extended[key] = self._with_sources([self._sources.folder_source(folder) for folder in key])
        return self._extended[key]

    def definition(self, tool_id: str, version: str | None = None) -> Lookup[Definition]:
        """Exactly this version: by default the one in the id, and without that the newest."""
        tool = ToolId.parse(tool_id)
        wanted = version or tool.version
        if not wanted:
            known = self.versions(tool_id)
            if not known.value:
                return Lookup(known.status, None, known.reason)
            from gxsmith.tools.versions import newest_version

            wanted = newest_version(known.value).version
            if not wanted:
                return Lookup("could not check", None, f"its versions cannot be ordered: {', '.join(known.value)}")
        key = ("definition", tool.unversioned, wanted)
        return self._once(key, lambda: self._definition(tool, wanted))

    def revisions(self, tool_id: str) -> Lookup[Revisions]:
        """The installable revisions that provide each version. They are "not found" when no Tool Shed tells them.

        They are today's only if ``asks_shed``. Otherwise they are as the tool's shed last told them, in any run.
        """
        tool = ToolId.parse(tool_id)
        return self._once(("revisions", tool.unversioned), lambda: self._revisions(tool))

    def asks_shed(self, tool_id: str) -> bool:
        """Whether a Tool Shed is asked about this tool in this run."""
        return not self.offline and bool(self._sources.sheds_of(ToolId.parse(tool_id)))

    def require_cached(self) -> None:
        """Raise if a server's answer could not be written to the cache."""
        self._sources.require_cached()

    def versions(self, tool_id: str) -> Lookup[list[str]]:
        """The versions in all sources, oldest first. Offline, they are as the servers last told them."""
        tool = ToolId.parse(tool_id)
        return self._once(("versions", tool.unversioned), lambda: self._versions(tool))

    def search(self, text: str) -> Lookup[list[Match]]:
        """The tools that a name or id may mean, the ``exact`` ones first. One exact match is a clear choice.

        An id as it is written outranks the rest: "cat1" is exact for that tool alone, whatever others are called.
        """
        text = text.strip()
        tool = ToolId.parse(text)
        if tool.shed:
            known = self.versions(text)
            itself = [Match(tool.unversioned, tool.tool, exact=True)] if known.value else None
            return Lookup(known.status, itself, known.reason)
        if not text:
            return Lookup("not found", None, "there is no name to look for")
        found = self._once(("search", text), lambda: self._all(tool, lambda source: source.search(text)))
        return replace(found, value=_ranked(text, found.value)) if found.value else found

    def definitions(self, pins: Iterable[tuple[str, str | None]]) -> dict[tuple[str, str | None], Lookup[Definition]]:
        """``definition`` for many pairs of id and version, a few at a time and with progress."""
        plain = {}
        for tool_id, version in pins:
            tool = ToolId.parse(tool_id)
            plain[tool_id, version] = tool.unversioned, version or tool.version
        self.versions_of(tool_id for tool_id, version in plain.values() if not version)
        found = self._each("Reading tool definitions", plain.values(), lambda pin: self.definition(*pin))
        return {pin: found[key] for pin, key in plain.items()}

    def versions_of(self, tool_ids: Iterable[str]) -> dict[str, Lookup[list[str]]]:
        """``versions`` for many tools, a few at a time and with progress."""
        return self._each_tool("Looking up tool versions", tool_ids, self.versions)

    def revisions_of(self, tool_ids: Iterable[str]) -> dict[str, Lookup[Revisions]]:
        """``revisions`` for many tools, a few at a time and with progress."""
        return self._each_tool("Looking up revisions", tool_ids, self.revisions)

    def _with_sources(self, folders: "list[ToolSource]") -> "Toolbox":
        if not folders:
            return self
        from copy import copy

        other = copy(self)
        other._sources = copy(self._sources)
        other._sources.folders = [*self._sources.folders, *folders]
        other._answers, other._extended = {}, {}
        other.has_sources = True
        return other

    def _definition(self, tool: ToolId, version: str) -> Lookup[Definition]:
        found = self._first(tool, lambda source: source.definition(tool, version))
        return replace(found, reason=found.value.caveat) if isinstance(found.value, PartialDefinition) else found

    def _versions(self, tool: ToolId) -> Lookup[list[str]]:
        found = self._all(tool, lambda source: source.versions(tool))
        if not found.value:
            return found
        from gxsmith.tools.versions import sort_versions

        return replace(found, value=sort_versions(found.value))

    def _revisions(self, tool: ToolId) -> Lookup[Revisions]:
        unknown: Lookup[Revisions] = Lookup("not found", None, "no Tool Shed lists its revisions")
        if not (tool.shed and self.has_sources):
            return unknown
        named = self._sources.sheds_of(tool)
        for source in named or self._sources.cached_sheds_of(tool):
            try:
                if (found := source.revisions(tool)) is not None:
                    return Lookup("found", found)
            except GxsmithError as error:
                if named:
                    unknown = Lookup("could not check", None, _reason(error))
        return unknown

    def _each_tool(self, doing: str, tool_ids: Iterable[str], ask: Callable[[str], T]) -> dict[str, T]:
        plain = {tool_id: ToolId.parse(tool_id).unversioned for tool_id in tool_ids}
        found = self._each(doing, plain.values(), ask)
        return {tool_id: found[name] for tool_id, name in plain.items()}

    def _each(self, doing: str, keys: Iterable[Key], ask: Callable[[Key], T]) -> dict[Key, T]:
        """Ask about each distinct key, side by side where servers answer."""
        distinct = list(dict.fromkeys(keys))
        if not self.contacts_servers or not distinct:
            return self._gather(doing, distinct, map(ask, distinct))
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            return self._gather(doing, distinct, pool.map(ask, distinct))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _gather(self, doing: str, keys: list[Key], answers: Iterable[T]) -> dict[Key, T]:
        report = self._progress if self._progress and keys else lambda *_: None
        found: dict[Key, T] = {}
        report(doing, 0, len(keys))
        for key, answer in zip(keys, answers, strict=True):
            found[key] = answer
            report(doing, len(found), len(keys))
        return found

    def _once(self, key: tuple[object, ...], ask: Callable[[], Lookup[T]]) -> Lookup[T]:
        """Ask a question, unless this run has its answer already."""
        if key not in self._answers:
            self._answers[key] = ask()
        return self._answers[key]

    def _first(self, tool: ToolId, ask: Callable[["ToolSource"], T | None]) -> Lookup[T]:
        """The answer of the first source that has one."""
        failures = []
        for source in self._sources.of(tool):
            try:
                if found := ask(source):
                    return Lookup("found", found)
            except GxsmithError as error:
                failures.append(_reason(error))
        return self._nothing(tool, failures)

    def _all(self, tool: ToolId, ask: Callable[["ToolSource"], list[T] | None]) -> Lookup[list[T]]:
        """What all sources have. If one of them cannot tell, the whole is not known."""
        if self._sources.cached_servers:  # unrelated servers, of which most were never asked
            return self._first(tool, ask)
        found: list[T] = []
        for source in self._sources.of(tool):
            try:
                found += ask(source) or ()
            except GxsmithError as error:
                return Lookup("could not check", None, _reason(error))
        return Lookup("found", list(dict.fromkeys(found))) if found else self._nothing(tool, [])

    def _nothing(self, tool: ToolId, failures: list[str]) -> Lookup[Any]:
        """The answer when no source has given one."""
        if not failures and not self._sources.of(tool):
            unnamed = f"it is from {tool.shed}, which is contacted only when it is named with --tool-shed"
            failures = [unnamed if self.has_sources else NOT_CACHED]
        if failures:
            return Lookup("could not check", None, failures[0])
        return Lookup("not found", None, "no source has it")


def _reason(error: GxsmithError) -> str:
    reason = f"{error.at}: {error.message}" if error.at else error.message
    return f"{reason}; {error.hint}" if error.hint else reason


def _ranked(text: str, matches: list[Match]) -> list[Match]:
    """Each tool once, the exact matches first."""
    distinct = list({match.id: match for match in matches}.values())
    exact = {match.id for match in distinct if match.id == text} or {
        match.id for match in matches if _plain(text) in (_plain(match.name), _plain(ToolId.parse(match.id).tool))
    }
    return sorted((replace(match, exact=match.id in exact) for match in distinct), key=lambda match: not match.exact)


def _plain(name: str) -> str:
    return _WORD_GAP.sub("", name.casefold())


def with_tool_dirs(given: Toolbox | None, folders: Sequence[Path]) -> Toolbox:
    """The user's toolbox with these folders of tool XML too or, without one, an offline toolbox of the folders."""
    return given.with_folders(folders) if given else Toolbox(tool_dirs=folders, offline=True)
