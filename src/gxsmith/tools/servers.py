"""A Tool Shed and a Galaxy as sources of tools, and the cache in front of them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

from msgspec import UNSET

from gxsmith.errors import GxsmithError
from gxsmith.remote.galaxy import GalaxyServer, ListedTool
from gxsmith.remote.toolshed import ToolShed
from gxsmith.tools.cache import AnswerCache
from gxsmith.tools.convert import from_form, from_model
from gxsmith.tools.definition import Definition, Match
from gxsmith.tools.state import every_parameter
from gxsmith.tools.xml import from_xml, load_text, reading
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["NOT_CACHED", "Cached", "GalaxySource", "ShedSource", "ToolSource", "host_of"]

NOT_CACHED = "it is not in the cache, and the network is not used"


class ToolSource(Protocol):
    """Somewhere that tools are described. None means that a tool is not there, and GxsmithError that nobody knows."""

    def versions(self, tool: ToolId) -> list[str] | None: ...

    def definition(self, tool: ToolId, version: str) -> Definition | None: ...

    def search(self, text: str) -> list[Match]: ...


def host_of(url: str) -> str:
    """A shed's address as it stands at the start of a tool id."""
    return url.partition("://")[2]


class ShedSource:
    """Tool definitions from a Tool Shed."""

    def __init__(self, shed: ToolShed) -> None:
        self._shed = shed

    def versions(self, tool: ToolId) -> list[str] | None:
        return self._shed.versions(_shed_name(tool))

    def definition(self, tool: ToolId, version: str) -> Definition | None:
        model = self._shed.tool(_shed_name(tool), version)
        if not model:
            return None
        definition = from_model(tool, version, model)
        # A shed that answers from its own cache has lost the defaults of text parameters. The XML still has them.
        doubtful = any(each.type == "text" and each.default is None for _, each, _ in every_parameter(definition))
        if doubtful and (xml := self._shed.tool_xml(_shed_name(tool), version)):
            with reading(tool.at(version)):
                return from_xml(tool, version, load_text(xml), model.get("repository_revision"))
        return definition

    def search(self, text: str) -> list[Match]:
        if set(text).isdisjoint("~/.") and self._shed.versions([text]):
            return [Match(text, text)]  # the id of a stock tool, which the index leaves out
        host = host_of(self._shed.url)
        tools = ((ToolId(hit.id, host, hit.repo_owner_username, hit.repo_name), hit) for hit in self._shed.search(text))
        return [Match(tool.unversioned, hit.name or hit.id, hit.description or "") for tool, hit in tools]


class GalaxySource:
    """Definitions of the tools that a Galaxy has installed."""

    def __init__(self, galaxy: GalaxyServer) -> None:
        self._galaxy = galaxy

    def versions(self, tool: ToolId) -> list[str] | None:
        return self._galaxy.tool_versions(tool.unversioned)

    def definition(self, tool: ToolId, version: str) -> Definition | None:
        form = self._galaxy.tool(tool.at(version), version)
        return from_form(tool, version, form) if form else None

    def search(self, text: str) -> list[Match]:
        every = (Match(ToolId.parse(t.id).unversioned, t.name or t.id, t.description or "") for t in self._tools)
        return [match for match in every if match.mentions(text)]

    @cached_property
    def _tools(self) -> list[ListedTool]:
        return self._galaxy.tools()


class Cached:
    """A server with a cache in front of it. Without the server, the cache alone answers.

    A definition never changes, so it is fetched once. Versions and search results do, so each run asks again.
    """

    def __init__(self, cache: AnswerCache, server: ToolSource | None) -> None:
        self._cache = cache
        self._server = server

    def versions(self, tool: ToolId) -> list[str] | None:
        key = ("versions", tool.unversioned)
        found: list[str] | None = self._answer(key, list[str] | None, lambda server: server.versions(tool))
        return found

    def definition(self, tool: ToolId, version: str) -> Definition | None:
        key = ("definition", tool.unversioned, version)
        found: Definition | None = self._answer(key, Definition | None, lambda server: server.definition(tool, version))
        return found

    def search(self, text: str) -> list[Match]:
        found: list[Match] = self._answer(("search", text), list[Match], lambda server: server.search(text))
        return found

    def _answer(self, key: tuple[str, ...], shape: Any, fetch: Callable[[ToolSource], object]) -> Any:
        kept = self._cache.get(key, shape)
        if isinstance(kept, Definition) or (not self._server and kept is not UNSET):
            return kept
        if not self._server:
            raise GxsmithError(NOT_CACHED)
        try:
            answer = fetch(self._server)
        except (AttributeError, LookupError, TypeError) as error:
            raise GxsmithError(f"the server describes the tool in an unknown way ({error!r})") from None
        self._cache.put(key, answer)
        return answer


def _shed_name(tool: ToolId) -> list[str]:
    return [tool.owner, tool.repository, tool.tool] if tool.shed else [tool.tool]
