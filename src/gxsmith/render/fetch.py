"""What ``tools fetch`` found, for the terminal and as JSON."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown
from gxsmith.tools.fetch import Fetched, FetchedTool

__all__ = ["fetched_lines", "fetched_values"]


def fetched_lines(fetched: Fetched) -> Iterator[str]:
    """The tools that are missing, under each reason once. Then the totals."""
    missing: dict[tuple[str, str], list[FetchedTool]] = {}
    for tool in fetched.tools:
        if tool.status != "found":
            missing.setdefault((tool.status, tool.reason), []).append(tool)
    for (status, reason), tools in missing.items():
        yield f"{coloured(status)}: {shown(reason)}"
        yield from ("  " + shown(f"{tool.id} {tool.version or '(any version)'}, {_users(tool)}") for tool in tools)
    yield from (f"{coloured('error')}: {shown(line)}" for error in fetched.errors for line in str(error).splitlines())
    totals = Counter(tool.status for tool in fetched.tools)
    parts = ", ".join(f"{count} {status}" for status, count in totals.items())
    yield f"{counted(totals.total(), 'tool version')}: {parts or 'none'}"


def fetched_values(fetched: Fetched) -> dict[str, Any]:
    """The same as plain values."""
    tools = [asdict(tool) | {"workflows": list(map(str, tool.workflows))} for tool in fetched.tools]
    return {"version": 1, "complete": fetched.is_complete, "tools": tools, "errors": list(map(str, fetched.errors))}


def _users(tool: FetchedTool) -> str:
    if not tool.workflows:
        return "for an upgrade"
    first, *others = tool.workflows
    return f"in {first} and {counted(len(others), 'other')}" if others else f"in {first}"
