"""A Tool Shed and a Galaxy as sources of tools, and the cache in front of them."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import UNSET
from msgspec.structs import asdict

from gxsmith.errors import GxsmithError
from gxsmith.tools.cache import NOT_CACHED, AnswerCache
from gxsmith.tools.definition import EDITION, Definition, Match, PartialDefinition, Revisions
from gxsmith.tools.source import ToolSource
from gxsmith.workflow.tool_ids import ToolId

if TYPE_CHECKING:
    from gxsmith.remote.galaxy import GalaxyServer, ListedTool
    from gxsmith.remote.toolshed import ShedRevision, ToolShed

__all__ = ["Cached", "GalaxySource", "ShedSource", "host_of"]


def host_of(url: str) -> str:
    """A shed's address as it stands at the start of a tool id."""
    return url.partition("://")[2]


class ShedSource(ToolSource):
    """Tool definitions from a Tool Shed."""

    def __init__(self, shed: "ToolShed") -> None:
        self._shed = shed
        self._repositories: dict[tuple[str, str], list[ShedRevision] | None] = {}
        self._locks: dict[tuple[str, str], threading.Lock] = {}

    def versions(self, tool: ToolId) -> list[str] | None:
        return self._shed.versions(_shed_name(tool))

    def definition(self, tool: ToolId, version: str) -> Definition | None:
        from gxsmith.remote.http import RemoteError
        from gxsmith.tools.convert import from_model
        from gxsmith.tools.xml import from_xml, load_text, reading

        model = self._shed.tool(_shed_name(tool), version)
        if not model:
            return None
        # Only the XML has the conditions of outputs and, once the shed has cached the model, the defaults of text.
        cause, has_failed = "the shed does not serve it", False
        try:
            if xml := self._shed.tool_xml(_shed_name(tool), version):
                with reading(tool.at(version)):
                    return from_xml(tool, version, load_text(xml), model.get("repository_revision"))
        except GxsmithError as error:
            cause, has_failed = error.message, isinstance(error, RemoteError)
        caveat = f"the defaults of text parameters and the conditions of outputs are unknown without its XML: {cause}"
        return PartialDefinition(**asdict(from_model(tool, version, model)), caveat=caveat, is_worth_a_retry=has_failed)

    def revisions(self, tool: ToolId) -> Revisions | None:
        listed = self._repository(tool.owner, tool.repository)
        if listed is None:
            return None
        found: Revisions = {}
        for revision in listed:
            for provided in revision.tools or ():
                if provided.id == tool.tool:
                    found.setdefault(provided.version, []).append(revision.changeset_revision)
        return found

    def _repository(self, owner: str, name: str) -> "list[ShedRevision] | None":
        """Asked for once, however many of the repository's tools are in use."""
        with self._locks.setdefault((owner, name), threading.Lock()):
            if (owner, name) not in self._repositories:
                self._repositories[owner, name] = self._shed.revisions(owner, name)
            return self._repositories[owner, name]

    def search(self, text: str) -> list[Match]:
        if set(text).isdisjoint("~/.") and self._shed.versions([text]):
            return [Match(text, text)]  # the id of a stock tool, which the index leaves out
        host = host_of(self._shed.url)
        tools = ((ToolId(hit.id, host, hit.repo_owner_username, hit.repo_name), hit) for hit in self._shed.search(text))
        return [Match(tool.unversioned, hit.name or hit.id, hit.description or "") for tool, hit in tools]


class GalaxySource(ToolSource):
    """Definitions of the tools that a Galaxy has installed."""

    def __init__(self, galaxy: "GalaxyServer") -> None:
        self._galaxy = galaxy

    def versions(self, tool: ToolId) -> list[str] | None:
        return self._galaxy.tool_versions(tool.unversioned)

    def definition(self, tool: ToolId, version: str) -> Definition | None:
        from gxsmith.tools.convert import from_form

        form = self._galaxy.tool(tool.at(version), version)
        return from_form(tool, version, form) if form else None

    def search(self, text: str) -> list[Match]:
        every = (Match(ToolId.parse(t.id).unversioned, t.name or t.id, t.description or "") for t in self._tools)
        return [match for match in every if match.mentions(text)]

    @cached_property
    def _tools(self) -> "list[ListedTool]":
        return self._galaxy.tools()


class Cached(ToolSource):
    """A server with a cache in front of it. Without the server, the cache alone answers.

    A whole definition is fetched once. Versions, revisions and search results change, so each run asks again.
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
        partial_key = ("partial", tool.unversioned, version)
        kept = self._cache.get(key, Definition | None)
        if not _is_final(kept) and (partial := self._cache.get(partial_key, PartialDefinition)):
            kept = partial
        if self._server and not _is_final(kept):
            kept = _fetch(self._server, lambda server: server.definition(tool, version))
            self._cache.put(partial_key if isinstance(kept, PartialDefinition) else key, kept)
        if kept is UNSET:
            raise GxsmithError(NOT_CACHED)
        found: Definition | None = kept
        return found

    def revisions(self, tool: ToolId) -> Revisions | None:
        key = ("revisions", tool.unversioned)
        found: Revisions | None = self._answer(key, Revisions | None, lambda server: server.revisions(tool))
        return found

    def search(self, text: str) -> list[Match]:
        found: list[Match] = self._answer(("search", text), list[Match], lambda server: server.search(text))
        return found

    def _answer(self, key: tuple[str, ...], shape: Any, fetch: Callable[[ToolSource], object]) -> Any:
        if self._server:
            answer = _fetch(self._server, fetch)
            self._cache.put(key, answer)
            return answer
        kept = self._cache.get(key, shape)
        if kept is UNSET:
            raise GxsmithError(NOT_CACHED)
        return kept


def _is_final(kept: object) -> bool:
    """Whether a cached answer is a definition that no request could improve."""
    if isinstance(kept, PartialDefinition) and kept.is_worth_a_retry:
        return False
    return isinstance(kept, Definition) and kept.edition == EDITION


def _fetch(server: ToolSource, ask: Callable[[ToolSource], object]) -> Any:
    try:
        return ask(server)
    except (AttributeError, LookupError, TypeError) as error:
        raise GxsmithError(f"the server describes the tool in an unknown way ({error!r})") from None


def _shed_name(tool: ToolId) -> list[str]:
    return [tool.owner, tool.repository, tool.tool] if tool.shed else [tool.tool]
