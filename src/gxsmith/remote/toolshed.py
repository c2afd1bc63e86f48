"""The Tool Shed's API: search, the versions of a tool, its parameters, and the revisions of a repository."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from gxsmith.patterns import lazy_regex
from gxsmith.remote.http import RemoteError, Server

__all__ = ["ShedHit", "ShedRevision", "ToolShed"]

_PAGE_SIZE = 100
_MOST_PAGES = 5
_WORD = lazy_regex(r"\w+(?:[.-]\w+)*")
"""``fastp``, ``bwa-mem2`` or ``mothur.align``."""


class ShedHit(Struct, frozen=True):
    id: str
    repo_owner_username: str
    repo_name: str
    name: str | None = None
    description: str | None = None


class _Hit(Struct):
    tool: ShedHit


class _SearchPage(Struct):
    hits: list[_Hit]


class _Repository(Struct):
    name: str
    owner: str
    id: str = ""
    deprecated: bool = False


class _ToolVersion(Struct):
    id: str


class _ShedTool(Struct):
    id: str
    version: str


class ShedRevision(Struct):
    """A revision of a repository that can be installed, and the tool versions that it provides."""

    changeset_revision: str
    tools: list[_ShedTool] | None = None


class ToolShed(Server):
    """A tool is named by ``(owner, repository, id)``, and a stock tool by ``(id,)``. Failures raise RemoteError."""

    def search(self, text: str) -> list[ShedHit]:
        """The tools that mention the words, best first. Stock tools are not in the index."""
        # Lower case and plain words keep the text from being read as the index's query language.
        words = " ".join(_WORD.findall(text.lower()))
        if not words:
            return []
        # The index holds names and not ids, so an id is also tried as words, and as the name of a repository.
        hits = [hit for query in dict.fromkeys([words, words.replace("_", " ")]) for hit in self._indexed(query)]
        if " " not in words and not any(hit.id.lower() == words for hit in hits):
            named = self.find("/api/repositories", list[_Repository], name=words) or ()
            owners = [each.owner for each in named if each.name == words and not each.deprecated]
            hits += [ShedHit(text, owner, words) for owner in owners if self.versions([owner, words, text])]
        return list(dict.fromkeys(hits))

    def versions(self, tool: Sequence[str]) -> list[str] | None:
        """The tool's versions in upload order, or None when the shed does not have it."""
        found = self._about(tool, f"/api/ga4gh/trs/v2/tools/{_segment(tool)}/versions", list[_ToolVersion])
        return [version.id for version in found] if found else None

    def tool(self, tool: Sequence[str], version: str) -> dict[str, Any] | None:
        """The parsed tool (``inputs``, ``outputs``, ``repository_revision``), or None without exactly that version."""
        found: dict[str, Any] | None = self._about(tool, _version_path(tool, version), dict[str, Any])
        # For some old versions of stock tools, the shed answers with a newer one.
        return found if found and found.get("version", version) == version else None

    def tool_xml(self, tool: Sequence[str], version: str) -> str | None:
        """The tool's XML with its macros expanded. None from a shed that is too old to serve it."""
        body = self.find(f"{_version_path(tool, version)}/tool_source", bytes) or b""
        text = body.decode(errors="replace")
        return text if "<tool" in text and text.lstrip().startswith("<") else None

    def revisions(self, owner: str, name: str) -> list[ShedRevision] | None:
        """A repository's installable revisions as they are today, oldest first. None without that repository.

        A commit that keeps the tools' versions takes the place of the revision before it. The revision in a tool's
        model is no substitute, because the shed caches the model.
        """
        listed = self.find("/api/repositories", list[_Repository], owner=owner, name=name) or []
        repository = next((each for each in listed if (each.owner, each.name) == (owner, name)), None)
        if repository is None:
            return None
        found = self.get(f"/api/repositories/{quote(repository.id, safe='')}/metadata", dict[str, ShedRevision])
        return [found[key] for key in sorted(found, key=_commit_number)]

    def _indexed(self, words: str) -> Iterator[ShedHit]:
        if not words.strip():
            return
        for page in range(1, _MOST_PAGES + 1):
            found = self.find("/api/tools", _SearchPage, q=words, page=page, page_size=_PAGE_SIZE)
            hits = found.hits if found else []
            yield from (hit.tool for hit in hits)
            if len(hits) < _PAGE_SIZE:
                return

    def _about(self, tool: Sequence[str], path: str, shape: Any) -> Any:
        try:
            return self.find(path, shape)
        except RemoteError as error:
            # An unknown repository gives the same status as a broken server.
            if error.status == 500 and len(tool) > 1 and self._lacks_repository(tool[0], tool[1]):
                return None
            raise

    def _lacks_repository(self, owner: str, name: str) -> bool:
        return not self.get("/api/repositories", list[Any], owner=owner, name=name)


def _commit_number(key: str) -> int:
    """The 12 of ``12:0a1b2c3d4e5f``."""
    number = key.partition(":")[0]
    return int(number) if number.isdecimal() else 0


def _version_path(tool: Sequence[str], version: str) -> str:
    return f"/api/tools/{_segment(tool)}/versions/{quote(version, safe='')}"


def _segment(tool: Sequence[str]) -> str:
    return quote("~".join(tool), safe="")
