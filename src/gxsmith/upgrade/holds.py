"""The tools that an upgrade leaves as they are: those that the user names, and those in the repository's settings."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from gxsmith.document import load
from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.submission.discovery import find_workflows
from gxsmith.submission.settings import Hold
from gxsmith.tools.pins import tool_steps
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.reading import read_workflow
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["check_spelling", "reason_to_hold"]

_LIKENESS_OF_TYPO = 88
"""In percent: how like a tool's name a hold must be to count as a misspelling of it."""


def reason_to_hold(step: Step, tool: ToolId, reasons: Mapping[str, str]) -> str | None:
    """Why a step is held, or None if it is not. ``reasons`` has an entry, which may be empty, for each hold."""
    found = [reasons[name] for name in sorted(_names_of(step, tool)) if name in reasons]
    return max(found, key=bool) if found else None


def check_spelling(named: Iterable[str], settings: Iterable[Hold], workflows: Iterable[Workflow]) -> None:
    """A misspelt hold would let its tool move. One that resembles no tool here may be meant for other workflows."""
    names = _names_in(workflows)
    for hold in named:
        if error := _misspelling(hold, names, None):
            raise error
    for setting in dict.fromkeys(settings):
        error = _misspelling(setting.tool, names, setting.at)
        if error and setting.tool not in _names_under(Path(setting.at.file).parent):
            raise error


def _misspelling(hold: str, names: Collection[str], at: Location | None) -> GxsmithError | None:
    if hold not in names and (hint := suggest(hold, names, least=_LIKENESS_OF_TYPO)):
        return GxsmithError(f"no tool here is called {quoted(hold)}", at, hint)
    return None


def _names_of(step: Step, tool: ToolId) -> set[str]:
    """All that a hold may call a step's tool: its short id, its id with or without the version, or its repository."""
    repository = (tool.repository, f"{tool.owner}/{tool.repository}") if tool.shed else ()
    return {tool.tool, tool.unversioned, str(step.tool and step.tool.id), *repository}


def _names_in(workflows: Iterable[Workflow]) -> set[str]:
    pairs = (pair for workflow in workflows for pair in tool_steps(workflow, imported=True))
    return {name for step, tool in pairs for name in _names_of(step, tool)}


def _names_under(folder: Path) -> set[str]:
    """The names in all the workflows that a settings file is for, of which only some are being upgraded."""
    names = set()
    for path in find_workflows([folder]):
        with suppress(GxsmithError):
            names |= _names_in([read_workflow(load(path), path.parent)])
    return names
