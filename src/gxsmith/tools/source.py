"""What a Tool Shed, a Galaxy and a folder of XML all answer."""

from typing import Protocol

from gxsmith.tools.definition import Definition, Match, Revisions
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["ToolSource"]


class ToolSource(Protocol):
    """Somewhere that tools are described. None means that a tool is not there, and GxsmithError that nobody knows."""

    def versions(self, tool: ToolId) -> list[str] | None: ...

    def definition(self, tool: ToolId, version: str) -> Definition | None: ...

    def revisions(self, tool: ToolId) -> Revisions | None:
        """Only a Tool Shed knows them."""
        return None

    def search(self, text: str) -> list[Match]: ...
