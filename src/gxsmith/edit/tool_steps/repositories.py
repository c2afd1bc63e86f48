"""A step's ``tool_shed_repository``, where neither the edit nor the tool's definition gives the revision."""

from gxsmith.edit.context import EditContext
from gxsmith.workflow import Tool
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["lacks_revision", "with_repository"]

_UNKNOWN = ""
"""gxformat2's schema refuses a missing or null revision, and the old one would install the old tool."""


def lacks_revision(tool: Tool) -> bool:
    """Whether a tool names its repository, but no revision of it."""
    return bool(tool.repository and not tool.repository.get("changeset_revision"))


def with_repository(context: EditContext, tool: Tool) -> Tool:
    """The tool with the repository that its id names. A step that already ran this version gives the revision."""
    parts = ToolId.parse(tool.id or "")
    if not parts.shed:
        return tool
    for step in context.revision.before.all_steps():
        known = step.tool
        is_same_version = known and (known.id, known.version) == (tool.id, tool.version)
        if is_same_version and known and known.repository and not lacks_revision(known):
            return Tool(tool.id, tool.version, dict(known.repository), tool.embedded)
    context.note(
        "the Tool Shed revision is unknown, so changeset_revision is empty; "
        "Planemo needs it to install the tool, so repeat this edit with --tool-shed or --galaxy-url"
    )
    place = {"name": parts.repository, "owner": parts.owner, "tool_shed": parts.shed}
    return Tool(tool.id, tool.version, {"changeset_revision": _UNKNOWN, **place}, tool.embedded)
