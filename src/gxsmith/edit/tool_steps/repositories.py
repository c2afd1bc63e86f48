"""A step's ``tool_shed_repository``: which revision of which repository installs its tool."""

from functools import lru_cache
from typing import TYPE_CHECKING

from gxsmith.edit.blocked import Blocked
from gxsmith.edit.context import EditContext
from gxsmith.edit.tool_steps.stock_tools import stock_tools
from gxsmith.tools.definition import Definition
from gxsmith.tools.pins import revision_of
from gxsmith.workflow import Step, Tool, Workflow
from gxsmith.workflow.tool_ids import ToolId

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["REVISION_UNKNOWN", "lacks_revision", "pinned_tool", "with_repository"]

REVISION_UNKNOWN = (
    "the Tool Shed revision is unknown, so changeset_revision is empty and Planemo cannot install the tool; "
    "once the Tool Shed has this version, gxsmith upgrade fills it in, as does this edit with --tool-shed"
)
_UNKNOWN = ""
"""gxformat2's schema refuses a missing or null revision. Null would install the newest version and the old revision
the old one, and Galaxy runs either without a word. An empty revision makes the installation fail."""


def lacks_revision(tool: Tool) -> bool:
    """Whether a tool names its repository, but no revision of it."""
    return bool(tool.repository and not revision_of(tool))


def pinned_tool(context: EditContext, step: Step, definition: Definition) -> Tool:
    """What a step that is to run this definition says about its tool."""
    tool = Tool(definition.id, definition.version)
    original = context.revision.original(step)
    if definition.repository is None:
        is_new_tool = not (original and original.tool and original.tool.id == tool.id)
        if is_new_tool and definition.id not in stock_tools():
            context.note("the tool has only a bare id and no Tool Shed repository, so a Galaxy must have it already")
        return tool
    revision = _revision(context, context.toolbox, tool, definition.repository.changeset_revision)
    had_repository = bool(original and original.tool and original.tool.repository)
    if revision or had_repository or step.workflow.format == "ga":
        return _at_revision(context, tool, revision)
    context.note("the Tool Shed revision is unknown, so the step names none")
    return tool


def with_repository(context: EditContext, tool: Tool) -> Tool:
    """A pin's tool with the repository that its id names, and the revision if that can be had."""
    if not ToolId.parse(tool.id or "").shed:
        return tool
    return _at_revision(context, tool, _revision(context, context.local_toolbox, tool, None))


def _revision(context: EditContext, toolbox: "Toolbox | None", tool: Tool, of_definition: str | None) -> str | None:
    """The best evidence wins: the shed's list of revisions, the definition, and last another step's pin."""
    tool_id = str(tool.id)
    pinned = _pinned_elsewhere(context, tool)
    if toolbox is None:
        return pinned
    listed = toolbox.revisions(tool_id)
    providing = (listed.value or {}).get(tool.version or "")
    if providing and toolbox.asks_shed(tool_id):
        return pinned if pinned in providing else providing[-1]
    if listed.value is not None and toolbox.asks_shed(tool_id):  # the shed lacks this version, so no pin of it holds
        return None
    if providing:
        context.note("the revision is from the cache, and the Tool Shed was not asked whether it still stands")
        return pinned or providing[-1]
    revision = of_definition or pinned or toolbox.seen_revisions.get(tool_id)
    if revision and listed.status == "could not check":
        context.note(f"the Tool Shed has not confirmed the revision {revision}: {listed.reason}")
    elif revision and revision not in (of_definition, pinned):
        context.note(f"the revision {revision} is from another workflow, and the Tool Shed has not confirmed it")
    return revision


def _pinned_elsewhere(context: EditContext, tool: Tool) -> str | None:
    """The revision of a step of this workflow that already ran this version."""
    return _pins(context.revision.before).get((tool.id, tool.version))


@lru_cache(maxsize=1)  # it is asked for by every step that moves
def _pins(workflow: Workflow) -> dict[tuple[str | None, str | None], str | None]:
    tools = [step.tool for step in workflow.all_steps() if step.tool]
    return {(tool.id, tool.version): revision_of(tool) for tool in reversed(tools) if revision_of(tool)}


def _refuse_empty_revision(context: EditContext, tool: Tool) -> None:
    """Galaxy installs no tool without its revision. Only a user who has ruled out every server gets such a step."""
    if context.toolbox and context.toolbox.demands_revisions and not context.names_are_new:
        reason = (
            f"no source tells the Tool Shed revision of {tool.name} {tool.version}, so Planemo could not install it"
        )
        hint = (
            "name the Tool Shed with --tool-shed, or give `revision` in a `pin`. For a version that is not published "
            "yet, add `new: true`, and run gxsmith upgrade once it is"
        )
        raise Blocked(reason, hint)


def _at_revision(context: EditContext, tool: Tool, revision: str | None) -> Tool:
    if not revision:
        _refuse_empty_revision(context, tool)
        context.note(REVISION_UNKNOWN)
    parts = ToolId.parse(tool.id or "")
    place = {"name": parts.repository, "owner": parts.owner, "tool_shed": parts.shed}
    return Tool(tool.id, tool.version, {"changeset_revision": revision or _UNKNOWN, **place}, tool.embedded)
