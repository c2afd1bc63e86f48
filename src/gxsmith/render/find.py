"""The steps that ``find`` found, for the terminal and as JSON."""

import json
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from gxsmith.document.yaml.style import YamlStyle
from gxsmith.errors import Location, quoted
from gxsmith.phrases import counted
from gxsmith.render.terminal import shown

if TYPE_CHECKING:
    from gxsmith.find import EmbeddedCopy, StepSearch

__all__ = ["copies_json", "copy_lines", "match_lines", "search_json", "version_lines"]


_MOST_DIFFERENCES_SHOWN = 5


def match_lines(search: "StepSearch") -> Iterator[str]:
    """One line for each step: its place, its anchor as a change-set spells it, its tool and the values asked for."""
    for match in search.matches:
        tool = f"  {match.tool.rpartition('/')[2]} {match.version or ''}".rstrip() if match.tool else ""
        values = "".join(f"  {name} = {quoted(value)}" for name, value in match.parameters.items())
        yield shown(f"{Location(match.file, match.line)}: {_anchor(match.step)}{tool}{values}")


def version_lines(search: "StepSearch") -> Iterator[str]:
    """Each tool, and below it each version with its number of steps and workflows."""
    last = None
    for use in search.tools:
        if use.tool != last:
            yield shown(use.tool)
        steps, workflows = counted(use.steps, "step"), counted(use.workflows, "workflow")
        yield f"  {shown(use.version or 'no version'):24} {steps} in {workflows}"
        last = use.tool


def search_json(search: "StepSearch", *, with_tools: bool) -> str:
    """The matches, for scripts."""
    values = {"version": 1, "matches": [asdict(match) for match in search.matches]}
    if with_tools:
        values["tools"] = [asdict(use) for use in search.tools]
    return json.dumps(values, indent=2, default=str)


def copy_lines(copies: "list[EmbeddedCopy]") -> Iterator[str]:
    """Each embedded copy that has drifted, its first differences, and the command that refreshes it."""
    drifted = [copy for copy in copies if copy.drift]
    for copy in drifted:
        count = counted(len(copy.drift), "difference")
        yield shown(f"{Location(copy.workflow, copy.line)}: {_anchor(copy.step)}: {count} from {copy.original}")
        yield from (f"    {shown(difference)}" for difference in copy.drift[:_MOST_DIFFERENCES_SHOWN])
        step = copy.step if isinstance(copy.step, str) else json.dumps(copy.step)
        words = ["gxsmith", "edit", copy.workflow, "replace-subworkflow", f"step={step}", f"file={copy.original}"]
        yield f"  to refresh it: {shown(shlex.join(words))}"
    yield f"Embedded copies that differ in behaviour from their original: {len(drifted)} of {len(copies)}."


def copies_json(copies: "list[EmbeddedCopy]") -> str:
    """The copies that have drifted, for scripts."""
    return json.dumps({"version": 1, "matches": [asdict(copy) for copy in copies if copy.drift]}, indent=2)


def _anchor(anchor: Any) -> str:
    style = YamlStyle(quote='"')
    return style.flow(anchor) if isinstance(anchor, dict | list) else style.scalar(anchor)
