"""The tools that an upgrade leaves as they are: those that the user names, and those in the repository's settings."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from gxsmith.document import parse
from gxsmith.document.files import read_text
from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.submission.discovery import find_workflows
from gxsmith.submission.settings import Hold
from gxsmith.tools.pins import tool_steps
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.reading import read_workflow
from gxsmith.workflow.tool_ids import ToolId

__all__ = ["check_holds", "reason_to_hold"]

_LIKENESS_OF_TYPO = 88
"""In percent: how like a tool's name a hold must be to count as a misspelling of it."""
_ToolSteps = list[tuple[Step, ToolId]]


def reason_to_hold(step: Step, tool: ToolId, reasons: Mapping[str, str]) -> str | None:
    """Why a step is held, or None if it is not. ``reasons`` has an entry, which may be empty, for each hold."""
    found = [reasons[name] for name in sorted(_names_of(step, tool)) if name in reasons]
    return max(found, key=bool) if found else None


def check_holds(named: Iterable[str], settings: Iterable[Hold], workflows: Iterable[Workflow]) -> Iterator[str]:
    """Raise for a misspelt hold, which would let its tool move. Yield a warning for any other that holds nothing."""
    steps = [pair for workflow in workflows for pair in tool_steps(workflow, imported=True)]
    names = _names_in(steps)
    unmatched: list[tuple[str, Location | None]] = [(hold, None) for hold in dict.fromkeys(named) if hold not in names]
    for hold in dict.fromkeys(settings):
        if hold.tool not in names and not _is_used_under(Path(hold.at.file).parent, hold.tool):
            unmatched.append((hold.tool, hold.at))
    for name, at in unmatched:
        if meant := _likely_meaning(name, steps):
            raise GxsmithError(f"no tool here is called {quoted(name)}", at, meant)
        warning = f"the hold {quoted(name)} matches no tool, and so holds nothing"
        yield f"{at}: {warning}" if at else warning


def _likely_meaning(hold: str, steps: _ToolSteps) -> str | None:
    """A hint, if a hold is much like a name of some tool, or is the title that Galaxy shows for it."""
    plain = _plain(hold)
    for step, tool in steps:
        if plain in (_plain(step.name or tool.tool), _plain(f"{tool.tool}/{tool.version}")):
            return f"did you mean {quoted(tool.tool)}?"
    return suggest(plain, sorted(_names_in(steps)), least=_LIKENESS_OF_TYPO)


def _plain(name: str) -> str:
    """A name without case, full-width letters, invisible characters and the spaces around it."""
    from unicodedata import normalize

    return "".join(filter(str.isprintable, normalize("NFKC", name))).strip().casefold()


def _names_of(step: Step, tool: ToolId) -> set[str]:
    """All that a hold may call a step's tool."""
    return {*tool.names, str(step.tool and step.tool.id)}


def _names_in(steps: Iterable[tuple[Step, ToolId]]) -> set[str]:
    return {name for step, tool in steps for name in _names_of(step, tool)}


def _is_used_under(folder: Path, hold: str) -> bool:
    """Whether a hold fits any workflow that its settings file is for. Only some of those are being upgraded."""
    for path in find_workflows([folder]):
        with suppress(GxsmithError):
            text = read_text(path)
            if hold.rpartition("/")[2] in text:
                workflow = read_workflow(parse(text, str(path)), path.parent)
                if hold in _names_in(tool_steps(workflow, imported=True)):
                    return True
    return False
