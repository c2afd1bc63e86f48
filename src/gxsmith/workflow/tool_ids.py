"""Tool ids: a bare one such as ``Cut1``, or ``HOST/repos/OWNER/REPOSITORY/TOOL/VERSION`` for a Tool Shed's tool."""

from functools import lru_cache

from msgspec import Struct

__all__ = ["TEST_SHED", "ToolId"]


TEST_SHED = "testtoolshed.g2.bx.psu.edu"
"""The host of the Tool Shed in which authors try their tools out."""


class ToolId(Struct, frozen=True):
    """The parts of an id. A bare id has only ``tool``."""

    tool: str
    shed: str = ""
    owner: str = ""
    repository: str = ""
    version: str | None = None

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(written: str) -> "ToolId":
        """Split an id into its parts. Any text that is no Tool Shed id counts as a bare one."""
        shed, _, rest = written.partition("/repos/")
        match rest.split("/"):
            case [owner, repository, tool, *version] if shed:
                return ToolId(tool, shed, owner, repository, "/".join(version) or None)
        return ToolId(written)

    @property
    def unversioned(self) -> str:
        """The id that all versions of the tool share."""
        return f"{self.shed}/repos/{self.owner}/{self.repository}/{self.tool}" if self.shed else self.tool

    @property
    def names(self) -> set[str]:
        """What a person may call the tool: its short id, its id without the version, or its repository."""
        repository = (self.repository, f"{self.owner}/{self.repository}") if self.shed else ()
        return {self.tool, self.unversioned, *repository}

    def at(self, version: str) -> str:
        """What a step that runs this version has as ``tool_id`` and ``content_id``."""
        return f"{self.unversioned}/{version}" if self.shed else self.tool
