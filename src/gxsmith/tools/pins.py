"""Which tool, version and Tool Shed revision the steps of a workflow pin."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gxsmith.workflow import Step, Tool, Workflow
from gxsmith.workflow.drafts import is_drafty
from gxsmith.workflow.tool_ids import ToolId

if TYPE_CHECKING:
    from gxsmith.tools.definition import Definition
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["definition_of", "revision_of", "tool_steps"]


def tool_steps(workflow: Workflow, *, imported: bool = False) -> Iterator[tuple[Step, ToolId]]:
    """The steps that name a tool, at any depth of the workflow's own file, or of its ``imported`` files too.

    Each id has the version that the step pins, if it pins one.
    """
    for step in workflow.steps:
        if step.subworkflow and (imported or step.reference is None):
            yield from tool_steps(step.subworkflow, imported=imported)
        elif step.tool and step.tool.id and not step.tool.embedded and not is_drafty(step):
            tool = ToolId.parse(step.tool.id)
            yield step, ToolId(tool.tool, tool.shed, tool.owner, tool.repository, step.tool.version or tool.version)


def definition_of(step: Step, toolbox: "Toolbox | None") -> "Definition | None":
    """The definition of the version that a step pins, if a source has it. With no version, Galaxy takes the newest."""
    tool = step.tool
    if toolbox and toolbox.has_sources and tool and tool.id and not tool.embedded and not is_drafty(step):
        return toolbox.definition(tool.id, tool.version).value
    return None


def revision_of(tool: Tool | None) -> str | None:
    """The ``changeset_revision``. It is empty where a repository is named without one, and None with no repository."""
    if tool is None or not tool.repository:
        return None
    return str(tool.repository.get("changeset_revision") or "")
