"""Checks of a step's pin against the Tool Shed's list of installable revisions, which IWC's CI makes too."""

from collections.abc import Iterator

from gxsmith.phrases import first_few
from gxsmith.tools.pins import revision_of, tool_steps
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check
from gxsmith.workflow import Step
from gxsmith.workflow.tool_ids import ToolId

__all__: list[str] = []

_MOST_NAMED = 6


@check("version-unpublished", ERROR)
def version_unpublished(subject: Subject) -> Iterator[Finding]:
    """The Tool Shed has the version that a step pins. This needs `--tool-shed`.

    Nobody can install the tool otherwise, and Planemo's lint fails. The shed of the examples has only 1.0.0.

    Fails:
        options: [--tool-shed, <shed>]
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/demo/drop/drop/7.0
        workflow > steps > Drop the header > tool_version: "7.0"
    Passes:
        options: [--tool-shed, <shed>]
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/demo/drop/drop/1.0.0
    """
    toolbox = subject.toolbox
    for step, tool in _shed_steps(subject):
        if toolbox is None or not toolbox.asks_shed(tool.unversioned):
            continue
        listed = toolbox.revisions(tool.unversioned)
        if listed.value is not None and tool.version not in listed.value:
            hint = f"it has {first_few(list(listed.value)[::-1], _MOST_NAMED)}" if listed.value else "check the tool_id"
            yield about(step, f"the Tool Shed has no version {tool.version} of {tool.tool}", "tool_id", hint=hint)
        elif listed.status == "not found" and toolbox.versions(tool.unversioned).status == "not found":
            message = f"the Tool Shed has no repository {tool.owner}/{tool.repository}"
            yield about(step, message, "tool_id", hint="check the tool_id")


@check("revision-stale", ERROR)
def revision_stale(subject: Subject) -> Iterator[Finding]:
    """A step's `changeset_revision` is installable, and provides its version. This needs `--tool-shed`.

    The shed replaces a revision when a later commit keeps the tool's version, and Planemo's lint then fails. From the
    cache alone it is a warning, since the revision may be newer than the cache.

    Fails:
        options: [--tool-shed, <shed>]
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/demo/drop/drop/1.0.0
        workflow > steps > Drop the header > tool_shed_repository:
          {changeset_revision: ffffffffffff, name: drop, owner: demo, tool_shed: toolshed.g2.bx.psu.edu}
    Passes:
        options: [--tool-shed, <shed>]
        workflow > steps > Drop the header > tool_id: toolshed.g2.bx.psu.edu/repos/demo/drop/drop/1.0.0
        workflow > steps > Drop the header > tool_shed_repository:
          {changeset_revision: 0a1b2c3d4e5f, name: drop, owner: demo, tool_shed: toolshed.g2.bx.psu.edu}
    """
    toolbox = subject.toolbox
    for step, tool in _shed_steps(subject):
        pinned = revision_of(step.tool)
        if toolbox is None or pinned is None:
            continue
        providing = (toolbox.revisions(tool.unversioned).value or {}).get(str(tool.version))
        is_today = toolbox.asks_shed(tool.unversioned)
        if providing and pinned not in providing and (pinned or is_today):
            message = f"the revision {pinned or '(empty)'} is not an installable one with {tool.tool} {tool.version}"
            yield about(
                step,
                message if is_today else f"{message}, as far as the cache knows",
                "tool_shed_repository",
                "changeset_revision",
                hint=f"write {providing[-1]}, or run gxsmith upgrade",
                severity=None if is_today else WARNING,
            )


def _shed_steps(subject: Subject) -> list[tuple[Step, ToolId]]:
    """The steps that pin a version of a Tool Shed's tool, with their revisions asked for side by side."""
    if subject.toolbox is None or not subject.toolbox.has_sources:
        return []
    steps = [(step, tool) for step, tool in tool_steps(subject.workflow, imported=True) if tool.shed and tool.version]
    subject.toolbox.revisions_of(tool.unversioned for _, tool in steps)
    return steps
