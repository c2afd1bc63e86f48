"""The steps that ``find`` found, for the terminal and as JSON."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from gxsmith.document.yaml.style import YamlStyle
from gxsmith.errors import Location, quoted
from gxsmith.render.terminal import shown

if TYPE_CHECKING:
    from gxsmith.find import StepSearch

__all__ = ["match_lines", "search_json", "version_lines"]


def match_lines(search: "StepSearch") -> Iterator[str]:
    """One line for each step: its place, its anchor as a change-set spells it, its tool and the values asked for."""
    style = YamlStyle(quote='"')
    for match in search.matches:
        anchor = style.flow(match.step) if isinstance(match.step, dict | list) else style.scalar(match.step)
        tool = f"  {match.tool.rpartition('/')[2]} {match.version or ''}".rstrip() if match.tool else ""
        values = "".join(f"  {name} = {quoted(value)}" for name, value in match.parameters.items())
        yield shown(f"{Location(match.file, match.line)}: {anchor}{tool}{values}")


def version_lines(search: "StepSearch") -> Iterator[str]:
    """Each tool, and below it each version with its number of steps and workflows."""
    last = None
    for use in search.tools:
        if use.tool != last:
            yield shown(use.tool)
        yield f"  {shown(use.version or 'no version'):24} {use.steps:4} steps in {use.workflows:3} workflows"
        last = use.tool


def search_json(search: "StepSearch", *, with_tools: bool) -> str:
    """The matches, for scripts."""
    values = {"version": 1, "matches": [asdict(match) for match in search.matches]}
    if with_tools:
        values["tools"] = [asdict(use) for use in search.tools]
    return json.dumps(values, indent=2, default=str)
