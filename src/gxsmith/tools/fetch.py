"""Fill the cache with what the servers say about the tools of some workflows."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from gxsmith.arguments import Paths, as_paths
from gxsmith.errors import GxsmithError
from gxsmith.submission.discovery import find_workflows
from gxsmith.tools.definition import PartialDefinition
from gxsmith.tools.pins import tool_steps
from gxsmith.tools.toolbox import Toolbox
from gxsmith.tools.versions import newest_version
from gxsmith.workflow.reading import load_workflow

__all__ = ["Fetched", "FetchedTool", "fetch_tools"]


class FetchedTool(Struct):
    """One version of a tool. It is "incomplete" with a definition but not its XML, other versions or revisions."""

    id: str
    version: str | None
    status: Literal["found", "incomplete", "not found", "could not check"]
    reason: str
    workflows: list[Path]
    """Those that pin this version. There are none for a newer version that ``upgrade`` would move to."""


class Fetched(Struct):
    """``errors`` are the files that could not be read. The tools of all others were fetched."""

    tools: list[FetchedTool]
    errors: list[GxsmithError]

    @property
    def is_complete(self) -> bool:
        """Whether the cache now has all that the workflows need."""
        return not self.errors and all(tool.status == "found" for tool in self.tools)


def fetch_tools(paths: Paths, toolbox: Toolbox, *, newest: bool = True) -> Fetched:
    """Cache each pinned definition, each tool's versions and revisions, and its ``newest`` definition.

    An answer is kept as soon as it comes and a cached definition is not asked for, so a second run resumes the first.
    """
    users, errors = _users_of_tools(paths)
    ids = [tool_id for tool_id, _ in users]
    # Definitions come first: they are what a run that is cut short should have gained.
    toolbox.definitions(users)
    versions = toolbox.versions_of(ids)
    toolbox.revisions_of(ids)
    if newest:
        for tool_id, version in list(users):
            if version and (newer := newest_version(versions[tool_id].value or (), version).version):
                users.setdefault((tool_id, newer), [])
        toolbox.definitions(users)
    toolbox.require_cached()
    return Fetched([_result(toolbox, *pin, workflows) for pin, workflows in users.items()], errors)


def _users_of_tools(paths: Paths) -> tuple[dict[tuple[str, str | None], list[Path]], list[GxsmithError]]:
    """The workflows that pin each id and version, and why the other files could not be read."""
    found = find_workflows(as_paths(paths))
    if not found:
        raise GxsmithError("no workflow was found", hint="check the path")
    users: dict[tuple[str, str | None], list[Path]] = {}
    errors = []
    for path in found:
        try:
            workflow = load_workflow(path)
        except GxsmithError as error:
            errors.append(error)
            continue
        tools = [tool for _, tool in tool_steps(workflow, imported=True)]
        for pin in dict.fromkeys((tool.unversioned, tool.version) for tool in tools):
            users.setdefault(pin, []).append(path)
    if len(errors) == len(found):
        raise errors[0]
    return users, errors


def _result(toolbox: Toolbox, tool_id: str, version: str | None, workflows: list[Path]) -> FetchedTool:
    definition = toolbox.definition(tool_id, version)
    if definition.value is None:
        return FetchedTool(tool_id, version, definition.status, definition.reason, workflows)
    if isinstance(definition.value, PartialDefinition) and definition.value.is_worth_a_retry:
        return FetchedTool(tool_id, version, "incomplete", definition.reason, workflows)
    for what, listed in (("versions", toolbox.versions(tool_id)), ("revisions", toolbox.revisions(tool_id))):
        if listed.status == "could not check":
            return FetchedTool(tool_id, version, "incomplete", f"its {what} are unknown: {listed.reason}", workflows)
    return FetchedTool(tool_id, version, "found", definition.reason, workflows)
