"""Tool ids: a bare one such as ``Cut1``, or ``HOST/repos/OWNER/REPOSITORY/TOOL/VERSION`` for a Tool Shed's tool."""

from msgspec import Struct

__all__ = ["ToolId"]


class ToolId(Struct, frozen=True):
    """The parts of an id. A bare id has only ``tool``."""

    tool: str
    shed: str = ""
    owner: str = ""
    repository: str = ""
    version: str | None = None

    @classmethod
    def parse(cls, written: str) -> "ToolId":
        shed, _, rest = written.partition("/repos/")
        parts = rest.split("/", 3)
        if not shed or len(parts) < 3:
            return cls(written)
        return cls(parts[2], shed, parts[0], parts[1], (parts[3] or None) if len(parts) > 3 else None)

    @property
    def unversioned(self) -> str:
        """The id that all versions of the tool share."""
        return f"{self.shed}/repos/{self.owner}/{self.repository}/{self.tool}" if self.shed else self.tool

    def at(self, version: str) -> str:
        """What a step that runs this version has as ``tool_id`` and ``content_id``."""
        return f"{self.unversioned}/{version}" if self.shed else self.tool
