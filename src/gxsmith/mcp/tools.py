"""The list of tools, their schemas, and one call from arguments to plain values. Nothing here needs the SDK."""

import json
import threading
from contextlib import nullcontext
from typing import Any, get_type_hints

import msgspec

from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.mcp.calls import READ_ONLY, Call, Result, Session
from gxsmith.mcp.changing import ApplyTool, PlanTool, SchemaTool, UpdateTool
from gxsmith.mcp.fixing import FixTool
from gxsmith.mcp.reading import DiffTool, ShowTool, SummarizeTool, ValidateTool
from gxsmith.mcp.repository import FindTool, MergeTool, UpdateManyTool
from gxsmith.mcp.reviewing import AuditTool, FeedbackTool, ReviewTool
from gxsmith.mcp.root_guard import OUTSIDE, RootGuard
from gxsmith.mcp.testing import InitTestsTool
from gxsmith.mcp.upgrading import FetchTool, UpgradeTool
from gxsmith.mcp.worker import RunCall

__all__ = ["TOOLS", "call_tool", "run_call", "schemas"]


class MoreResult(Result, kw_only=True):
    page: str | list[Any]


class MoreTool(Call, kw_only=True):
    """Get the next page of a field that another tool's result lists under `more`."""

    name = "more"

    cursor: str

    def run(self, session: Session) -> MoreResult:
        return msgspec.convert(session.pages.following(self.cursor), MoreResult)


_READING_TOOLS = (ShowTool, SummarizeTool, ValidateTool, ReviewTool, DiffTool, FindTool, FetchTool)
_CHANGING_TOOLS = (SchemaTool, UpdateTool, ApplyTool, PlanTool, MergeTool, UpdateManyTool, UpgradeTool, FixTool)
TOOLS: dict[str, type[Call]] = {
    tool.name: tool for tool in (*_READING_TOOLS, *_CHANGING_TOOLS, InitTestsTool, FeedbackTool, AuditTool, MoreTool)
}

_writing = threading.Lock()


def schemas(tool: type[Call]) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """A tool's description, and the JSON Schemas of its arguments and of its result."""
    arguments = _schema(tool)
    return arguments.pop("description"), arguments, _schema(get_type_hints(tool.run)["return"])


def _schema(record: type) -> dict[str, Any]:
    """The protocol wants an object at the top, not a reference to one."""
    known = msgspec.json.schema(record)["$defs"]
    top: dict[str, Any] = known.pop(record.__name__)
    del top["title"]
    return top | ({"$defs": known} if known else {})


def call_tool(session: Session, name: str, arguments: dict[str, Any], run: RunCall | None = None) -> dict[str, Any]:
    """A tool's result, cut into pages. Calls that write take turns, so that each one sees what the last one left.

    ``run`` stands in for ``run_call``, to make the call in another process.
    """
    call = _read(TOOLS[name], arguments)
    with _writing if call.will_write(session) else nullcontext():
        values = run(call) if run else run_call(session, call)
    return values if isinstance(call, MoreTool) else session.pages.shorten(values)


def run_call(session: Session, call: Call) -> dict[str, Any]:
    """Run a tool inside the root, and return its whole result as plain values."""
    will_write = call.will_write(session)
    guard = RootGuard(session.root, will_write)
    try:
        with guard.enforced():
            result = call.run(session)
    except OSError as error:
        raise GxsmithError(error.strerror or str(error), error.filename and Location(str(error.filename))) from None
    result.notes += [f"{path} was not read: {OUTSIDE}" for path in guard.refused]
    if call.wants_to_write and not will_write:
        result.notes.append(READ_ONLY)
    # The wire takes neither NaN nor half of a surrogate pair, and a workflow may hold both.
    text = json.dumps(msgspec.to_builtins(result, str_keys=True), ensure_ascii=False).encode(errors="replace")
    values: dict[str, Any] = json.loads(text, parse_constant=str)
    return values


def _read(tool: type[Call], arguments: dict[str, Any]) -> Call:
    """Some clients send null for every argument that is left out."""
    known = tool.__struct_fields__
    for key in arguments.keys() - known:
        hint = suggest(key, known) or f"it takes {', '.join(known)}"
        raise GxsmithError(f"{tool.name} has no argument {quoted(key)}", hint=hint)
    try:
        return msgspec.convert({key: value for key, value in arguments.items() if value is not None}, tool)
    except msgspec.ValidationError as error:
        raise GxsmithError(f"wrong arguments for {tool.name}: {error}") from None
