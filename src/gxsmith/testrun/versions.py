"""Did the pinned tool versions run? Galaxy takes another version when one is missing, and tells no one."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files.test_result import Problem
from gxsmith.remote.galaxy import GalaxyServer
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["absent_tools", "substituted_tools", "unconfirmed", "unknown_tools"]


class _PinnedTool(Struct, frozen=True):
    tool: str
    version: str | None

    def __str__(self) -> str:
        return " ".join(filter(None, (quoted(self.tool), self.version)))


def absent_tools(workflow: Workflow, server: GalaxyServer) -> list[Problem]:
    """Ask a server: each step whose tool it lacks altogether, then each whose version it lacks."""
    problems: list[Problem] = []
    for pin, steps in _pinned_tools(workflow).items():
        if pin.version and server.has_tool(ToolId.parse(pin.tool).at(pin.version), pin.version):
            continue
        if (installed := server.tool_versions(pin.tool)) is None:
            problems += _problems("tool-missing", steps, f"needs the tool {pin}, which the server does not have")
        elif pin.version:
            cause = f"pins {pin}, but the server has only {', '.join(installed)}, which Galaxy runs in its place"
            problems += _problems("tool-version-mismatch", steps, cause)
    return sorted(problems, key=lambda problem: problem.modality != "tool-missing")


def substituted_tools(workflow: Workflow, jobs: Iterable[tuple[str, str]]) -> list[Problem]:
    """From the tool id and version of every job: each step whose tool ran, but never in the pinned version."""
    ran: dict[str, set[str]] = {}
    for tool, version in jobs:
        ran.setdefault(ToolId.parse(tool).tool, set()).add(version)
    pins = _pinned_tools(workflow)
    if pins and not any(ToolId.parse(pin.tool).tool in ran for pin in pins):
        raise GxsmithError("Planemo's Galaxy has no record of the workflow's jobs")
    problems: list[Problem] = []
    for pin, steps in pins.items():
        versions = ran.get(ToolId.parse(pin.tool).tool)
        if pin.version and versions and pin.version not in versions:
            cause = f"pins {pin}, but Galaxy ran {', '.join(sorted(versions))} in its place"
            problems += _problems("tool-version-mismatch", steps, cause)
    return problems


def unknown_tools(workflow: Workflow) -> str | None:
    """Why the pins cannot all be seen: a subworkflow is only named by an address. None if they can."""
    for step in workflow.all_steps():
        if step.kind == "subworkflow" and not step.subworkflow:
            return unconfirmed(f"the subworkflow of {step.full_title} is not in a file")
    return None


def unconfirmed(cause: str) -> str:
    """Why tests that passed are no pass."""
    return f"the tests passed, but the tool versions that ran cannot be confirmed: {cause}"


def _pinned_tools(workflow: Workflow) -> dict[_PinnedTool, list[Step]]:
    pins: dict[_PinnedTool, list[Step]] = {}
    for step in workflow.all_steps():
        if step.tool and step.tool.id and not step.tool.embedded:
            written = ToolId.parse(step.tool.id)
            pins.setdefault(_PinnedTool(written.unversioned, step.tool.version or written.version), []).append(step)
    return pins


def _problems(modality: str, steps: list[Step], cause: str) -> Iterator[Problem]:
    for step in steps:
        at = step.location
        yield Problem(modality, f"{step.full_title} {cause}", step=step.label, file=at.file, line=at.line)
