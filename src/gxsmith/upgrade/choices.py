"""Which version each step should run."""

from collections.abc import Collection, Iterator
from typing import Literal

from msgspec import Struct

from gxsmith.tools.toolbox import Toolbox
from gxsmith.tools.versions import newest_version
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.drafts import is_drafty
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["Choice", "choose", "names_of", "tool_steps"]


class Choice(Struct):
    """What becomes of one step. "by hand" means that the new version has no place for something of the author's."""

    step: Step
    tool: ToolId
    current: str | None
    status: Literal["upgraded", "by hand", "current", "held", "not found", "could not check"]
    version: str | None = None
    notes: list[str] = []


def tool_steps(workflow: Workflow) -> Iterator[tuple[Step, ToolId]]:
    """The steps that name a tool, at any depth of the workflow's own file."""
    for step in workflow.steps:
        if step.subworkflow and step.reference is None:
            yield from tool_steps(step.subworkflow)
        elif step.tool and step.tool.id and not step.tool.embedded and not is_drafty(step):
            yield step, ToolId.parse(step.tool.id)


def names_of(step: Step, tool: ToolId) -> set[str]:
    """All that a hold may call a step's tool: its short id, its id with or without the version, or its repository."""
    repository = (tool.repository, f"{tool.owner}/{tool.repository}") if tool.shed else ()
    return {tool.tool, tool.unversioned, str(step.tool and step.tool.id), *repository}


def choose(step: Step, tool: ToolId, holds: Collection[str], toolbox: Toolbox) -> Choice:
    """The newest version that can be ordered above the present one."""
    current = (step.tool.version if step.tool else None) or tool.version
    if not names_of(step, tool).isdisjoint(holds):
        return Choice(step, tool, current, "held")
    known = toolbox.versions(tool.unversioned)
    if known.status != "found":
        return Choice(step, tool, current, known.status, notes=[known.reason])
    if current is None:
        return Choice(step, tool, None, "current", notes=["it pins no version, so Galaxy runs the newest"])
    newest = newest_version(known.value or (), current)
    notes = [f"the version {version} cannot be ordered" for version in newest.unorderable]
    return Choice(step, tool, current, "current" if newest.version == current else "upgraded", newest.version, notes)
