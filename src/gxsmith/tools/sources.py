"""The sources of tool definitions that one run has, and which of them to ask about a tool."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex
from gxsmith.tools.cache import AnswerCache
from gxsmith.tools.definition import MAIN_SHED
from gxsmith.workflow.tool_ids import TEST_SHED, ToolId

# Most reviews have no source of tools at all, so each kind of source is imported when it is first needed.
if TYPE_CHECKING:
    from gxsmith.remote.http import Server
    from gxsmith.tools.source import ToolSource

__all__ = ["Sources"]

_PORT_NUMBER = lazy_regex(r":\d+")
"""The ``:9009`` of ``localhost:9009``."""


class Sources:
    """Tool Sheds, a Galaxy and folders. Offline and with none of them named, every server's cache takes their place."""

    def __init__(
        self,
        tool_sheds: Sequence[str],
        galaxy_url: str | None,
        galaxy_key: str | None,
        tool_dirs: Sequence[Path],
        cache: Path,
        *,
        offline: bool,
    ) -> None:
        self.cache = cache
        self._offline = offline
        self.clients: list[Server] = []
        """The servers that may be contacted."""
        self._server_caches: list[AnswerCache] = []
        self._sheds = dict(map(self._shed, tool_sheds))
        self._galaxies = [self._galaxy(galaxy_url, galaxy_key)] if galaxy_url else []
        self.folders = [self.folder_source(folder) for folder in tool_dirs]
        self.cached_servers: list[ToolSource] = []
        if not self:
            self.cached_servers = self._all_cached_servers()

    def __bool__(self) -> bool:
        return bool(self._sheds or self._galaxies or self.folders or self.cached_servers)

    def require_cached(self) -> None:
        """Raise if a server's answer could not be written to the cache."""
        for cache in self._server_caches:
            if cache.failure:
                message = f"cannot write to the cache: {cache.failure.strerror}"
                raise GxsmithError(message, Location(str(self.cache)), "set XDG_CACHE_HOME to a writable folder")

    def cached_sheds_of(self, tool: ToolId) -> "list[ToolSource]":
        """The caches in which a tool's own Tool Shed may have left answers."""
        from gxsmith.tools.servers import Cached

        urls = [f"{scheme}://{tool.shed}" for scheme in ("https", "http")]
        return self.cached_servers or [Cached(AnswerCache.of(self.cache, "shed", url), None) for url in urls]

    def of(self, tool: ToolId) -> "list[ToolSource]":
        """The sources to ask about a tool, in order. For a shed's tool servers come first: they know the revision."""
        if not tool.shed:
            return [*self.folders, *self._galaxies, *self._sheds.values(), *self.cached_servers]
        return [*self.sheds_of(tool), *self._galaxies, *self.folders, *self.cached_servers]

    def sheds_of(self, tool: ToolId) -> "list[ToolSource]":
        """The named Tool Sheds that may have a tool."""
        host = tool.shed.lower()
        sheds = [shed for name, shed in self._sheds.items() if host in (name, _PORT_NUMBER.sub("", name))]
        if not sheds and host == MAIN_SHED:  # a named shed stands in for it, as a mirror would
            sheds = [shed for name, shed in self._sheds.items() if name != TEST_SHED]
        return sheds

    def folder_source(self, folder: Path) -> "ToolSource":
        """A folder of tool XML as a source."""
        from gxsmith.tools.folder import FolderSource

        return FolderSource(folder, self.cache)

    def _shed(self, url: str) -> "tuple[str, ToolSource]":
        """A Tool Shed's host, and the shed as a source."""
        from gxsmith.remote.toolshed import ToolShed
        from gxsmith.tools.servers import ShedSource, host_of

        client = ToolShed(url)
        return host_of(client.url).lower(), self._cached("shed", client, ShedSource(client))

    def _galaxy(self, url: str, key: str | None) -> "ToolSource":
        from gxsmith.remote.galaxy import GalaxyServer
        from gxsmith.tools.servers import GalaxySource

        client = GalaxyServer(url, key)
        return self._cached("galaxy", client, GalaxySource(client))

    def _cached(self, kind: str, client: "Server", source: "ToolSource") -> "ToolSource":
        from gxsmith.tools.servers import Cached

        if not self._offline:
            self.clients.append(client)
        cache = AnswerCache.of(self.cache, kind, client.url)
        self._server_caches.append(cache)
        return Cached(cache, None if self._offline else source)

    def _all_cached_servers(self) -> "list[ToolSource]":
        """Every server's cache, the main Tool Shed's first."""
        folders = [*sorted(self.cache.glob("shed-*")), *sorted(self.cache.glob("galaxy-*"))]
        if not folders:
            return []
        from gxsmith.tools.servers import Cached

        main = AnswerCache.of(self.cache, "shed", f"https://{MAIN_SHED}").folder
        return [Cached(AnswerCache(folder), None) for folder in sorted(folders, key=lambda folder: folder != main)]
