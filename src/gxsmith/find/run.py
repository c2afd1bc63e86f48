"""Find steps by tool, version, parameter, value or label, at any depth."""

import os
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins

from gxsmith.arguments import Paths, as_paths
from gxsmith.edit.anchors import LabelCounts, anchor_of
from gxsmith.errors import GxsmithError
from gxsmith.parallel import parallel_map
from gxsmith.submission.discovery import find_workflows, no_workflow_error
from gxsmith.workflow import Step, load_workflow
from gxsmith.workflow.outline import settings
from gxsmith.workflow.state import meaning
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["StepMatch", "StepSearch", "ToolUse", "find_steps"]


class StepMatch(Struct, frozen=True):
    """``step`` is the anchor that a change-set for ``workflow`` would use. ``file`` differs for an imported step."""

    workflow: str
    file: str
    line: int | None
    step: Any
    label: str | None
    tool: str | None
    version: str | None
    parameters: dict[str, Any]
    """Those that were asked for. A connected one has its sources, as ``{"connected": [...]}``."""


class ToolUse(Struct, frozen=True):
    """How many of the steps that were found run one version of a tool, and in how many workflows."""

    tool: str
    version: str | None
    steps: int
    workflows: int


class StepSearch(Struct):
    """``errors`` are the files that could not be read, or not whole."""

    matches: list[StepMatch]
    errors: list[GxsmithError]

    @property
    def tools(self) -> list[ToolUse]:
        """Each tool with its versions in use."""
        uses: dict[tuple[str, str], list[StepMatch]] = {}
        for match in self.matches:
            if match.tool:
                uses.setdefault((match.tool, match.version or ""), []).append(match)
        return [
            ToolUse(tool, version or None, len(matches), len({match.workflow for match in matches}))
            for (tool, version), matches in sorted(uses.items())
        ]


class _Query(Struct, frozen=True):
    tool: str | None
    version: str | None
    parameter: str | None
    value: str | None
    label: str | None


def find_steps(
    paths: Paths,
    *,
    tool: str | None = None,
    version: str | None = None,
    parameter: str | None = None,
    value: str | None = None,
    label: str | None = None,
) -> StepSearch:
    """The steps and inputs that fit all that is given. Each text fits as a whole, and may hold ``*`` and ``?``.

    A tool may be named by its repository. Case does not count in a tool or a label. A parameter's name may be dotted,
    or leave out its sections.
    """
    given = as_paths(paths)
    found = find_workflows(given)
    homes = {os.path.realpath(file): file for file in sorted(found, key=Path.is_symlink, reverse=True)}
    files = [file for file in found if homes[os.path.realpath(file)] is file]  # a link is no second workflow
    if not files:
        raise no_workflow_error(given)
    query = _Query(tool, version, parameter, value, label)
    results = parallel_map(lambda file: _search(file, query), files)
    matches = [match for result in results for match in result.matches]
    if imported := {os.path.realpath(match.file) for match in matches if match.file != match.workflow}:
        matches = [match for match in matches if os.path.realpath(match.workflow) not in imported]
    return StepSearch(matches, [error for result in results for error in result.errors])


def _search(file: Path, query: _Query) -> StepSearch:
    try:
        workflow = load_workflow(file)
    except GxsmithError as error:
        return StepSearch([], [error])
    steps = list(workflow.all_steps())
    labels = Counter((step.workflow, step.label) for step in steps)
    matches = (_match(step, query, file, labels) for step in steps if _is_candidate(step, query))
    errors = [GxsmithError(fault.message, fault.place.location) for view in workflow.walk() for fault in view.faults]
    return StepSearch([match for match in matches if match], errors)


def _is_candidate(step: Step, query: _Query) -> bool:
    tool = step.tool
    tool_names = [tool.id, tool.lineage, tool.name, *ToolId.parse(tool.id or "").names] if tool else []
    return (
        _fits(query.tool and query.tool.casefold(), [name.casefold() for name in tool_names if name])
        and _fits(query.version, [tool.version] if tool and tool.version else [])
        and _fits(query.label and query.label.casefold(), [step.label.casefold()] if step.label else [])
    )


def _match(step: Step, query: _Query, file: Path, labels: LabelCounts) -> StepMatch | None:
    found: dict[str, Any] = {}
    if query.parameter is not None or query.value is not None:
        for name, value in _values_of(step).items():
            if _fits(query.parameter, _names_of(name)) and _fits(query.value, _spellings_of(value)):
                found[name] = value
        if not found:
            return None
    at, tool = step.location, step.tool
    anchor = to_builtins(anchor_of(step, step.workflow, labels))
    lineage, version = (tool.lineage or tool.name, tool.version) if tool else (None, None)
    return StepMatch(str(file), at.file, at.line, anchor, step.label, lineage, version, found)


def _values_of(step: Step) -> dict[str, Any]:
    """A step's parameters, or an input's settings."""
    values = dict(step.definition) if step.is_input else settings(step)
    for name, link in step.connections.items():
        if link.sources:
            values[name] = {"connected": [source.title for source in link.sources]}
        elif link.default is not None:
            values[name] = link.default
    return values


def _names_of(name: str) -> list[str]:
    """A flat name with all, some or none of its sections, with bars and with dots."""
    parts = name.split("|")
    return [separator.join(parts[start:]) for start in range(len(parts)) for separator in "|."]


def _spellings_of(value: Any) -> list[str]:
    """A value as text. A list is found by any of its items."""
    items = value if isinstance(value, list) else [value]
    return ["null" if item is None else str(meaning(item)) for item in items if not isinstance(item, dict)]


def _fits(wanted: str | None, texts: list[str]) -> bool:
    if wanted is None or wanted in texts:
        return True
    has_wildcard = "*" in wanted or "?" in wanted
    return has_wildcard and any(fnmatchcase(text, wanted.replace("[", "[[]")) for text in texts)
