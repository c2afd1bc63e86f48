"""A Galaxy server's API: who it is, whether a key works, and which tools it has."""

from typing import Any
from urllib.parse import quote

from msgspec import Struct

from gxsmith.errors import GxsmithError
from gxsmith.remote.http import Server

__all__ = ["GalaxyServer", "ListedTool"]


class ListedTool(Struct, frozen=True):
    id: str
    name: str | None = None
    description: str | None = None


class _Release(Struct):
    version_major: str
    version_minor: str = ""


class _User(Struct):
    username: str | None = None
    email: str | None = None


class _Installed(Struct):
    version: str
    versions: list[str] = []


class GalaxyServer(Server):
    """The key goes to this server alone, in a header. Failures raise RemoteError; a bad key has status 401 or 403."""

    def __init__(self, url: str, key: str | None = None) -> None:
        key = (key or "").strip()
        if not (key.isascii() and key.isprintable()):  # httpx would quote it in its complaint
            raise GxsmithError("the Galaxy API key holds a character that no key has", hint="copy the key again")
        super().__init__(url, {"x-api-key": key} if key else None)

    def version(self) -> str:
        """Galaxy's release, such as "26.1.2"."""
        release = self.get("/api/version", _Release)
        return ".".join(filter(None, (release.version_major, release.version_minor)))

    def whoami(self) -> str | None:
        """The name of the key's owner, or None without a key."""
        user = self.get("/api/whoami", _User | None)
        return (user.username or user.email) if user else None

    def tools(self) -> list[ListedTool]:
        """Every installed tool."""
        listed: list[ListedTool] = self.get("/api/tools", list[ListedTool], in_panel="false")
        return listed

    def tool_versions(self, tool_id: str) -> list[str] | None:
        """The installed versions, or None when there is none. A Tool Shed id may leave its version out."""
        found = self.find(_path(tool_id), _Installed)
        return (found.versions or [found.version]) if found else None

    def has_tool(self, tool_id: str, version: str) -> bool:
        """Whether exactly this version is installed. If it is not, Galaxy runs another one and does not say so."""
        found = self.find(_path(tool_id), _Installed, tool_version=version)
        return bool(found and found.version == version)

    def tool(self, tool_id: str, version: str) -> dict[str, Any] | None:
        """The tool with its ``inputs`` and ``outputs``, or None without exactly that version."""
        found: dict[str, Any] | None = self.find(
            _path(tool_id), dict[str, Any], tool_version=version, io_details="true"
        )
        return found if found and found.get("version") == version else None


def _path(tool_id: str) -> str:
    # An id comes from a workflow, and must not lead the key to another route.
    return "/api/tools/" + "/".join(quote(part, safe="") for part in tool_id.split("/") if part.strip("."))
