"""Read and write the plan of a drafty step: the ``_plan_*`` text that says which tool and settings it needs."""

import json
import re
from itertools import chain
from typing import Any

from msgspec import Struct

from gxsmith.document.json.text import loads
from gxsmith.edit.tool_steps.stock_tools import stock_tools
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.state import is_connected, parameters

__all__ = ["TODO", "ToolRequest", "describe_ports", "described_settings", "make_drafty"]

TODO = "TODO"
_FACT = lazy_regex(r"^(tool|version|replaces|settings|values): (.*)$\n?", re.MULTILINE)
"""A line of a plan such as ``version: "1.2"`` or ``values: {"min_len": 5}``."""
_KEPT = "Carry over the old step's settings, listed below."
_GIVEN = "Set the values listed below."
_ALL_DEFAULTS = "Leave every parameter at the tool's default."
_OTHER_DEFAULTS = "Leave every other parameter at the tool's default."


class ToolRequest(Struct):
    """The tool that a drafty step is to run.

    ``settings`` are those of the old tool in ``replaces``, to be carried over. ``values`` are set on the new tool.
    """

    tool: str | None = None
    version: str | None = None
    replaces: dict[str, Any] | None = None
    settings: dict[str, Any] = {}
    values: dict[str, Any] = {}

    @classmethod
    def of(cls, step: Step) -> "ToolRequest":
        """Read the request from a step's plan. A tool id or version on the step itself takes precedence."""
        request = cls()
        for text in step.plan.values():
            for line in _FACT.finditer(str(text)):
                if (value := _fact(line)) is not None:
                    setattr(request, line[1], value)
        if step.tool and step.tool.id and not is_sentinel(step.tool.id):
            request.tool = step.tool.id
        if step.tool and step.tool.version and not is_sentinel(step.tool.version):
            request.version = step.tool.version
        return request

    @property
    def old_tool(self) -> Tool | None:
        """The tool that the step ran before."""
        return Tool(self.replaces.get("id"), self.replaces.get("version")) if self.replaces else None

    def literals(self) -> dict[str, Any]:
        """The fixed values that the step is to have, by flat name."""
        found = (*parameters(self.settings), *parameters(self.values))
        return {name: value for name, _, value in found if not is_connected(value)}

    def write(self, step: Step) -> None:
        """Write the request into the step's plan, below its prose."""
        for key, names in (("_plan_context", ("tool", "version", "replaces")), ("_plan_state", ("settings", "values"))):
            lines = [_prose(step, key)]
            lines += [f"{name}: {json.dumps(value)}" for name in names if (value := getattr(self, name))]
            step.plan[key] = "\n".join(filter(None, lines)) + "\n"


def make_drafty(step: Step, request: ToolRequest, purpose: str) -> None:
    """Replace a step's tool and state by a plan. A real tool id is kept, and a mere name becomes ``TODO``."""
    assert request.tool is not None
    described, context = described_settings(step), _prose(step, "_plan_context")
    wanted = Tool(request.tool)
    in_use = (other.tool and other.tool.id == request.tool for other in chain([step], step.workflow.steps))
    is_real = "/repos/" in request.tool or request.tool in stock_tools() or any(in_use)
    step.tool = Tool(wanted.lineage if is_real else TODO, TODO)
    step.name, step.state, step.lists_all_ports, step.tool_ports = None, {}, False, None
    find = (
        "Pin its version and revision." if is_real else f"Find the tool that {quoted(request.tool)} means, and pin it."
    )
    duties = []
    if request.settings:
        duties.append(_KEPT)
    if request.values:
        duties.append(_GIVEN)
    if described:
        duties.append(described)
    duties.append(_OTHER_DEFAULTS if duties else _ALL_DEFAULTS)
    step.plan = {
        "_plan_context": " ".join(f"{context} {purpose} {find}".split()),
        "_plan_state": " ".join(duties),
    }
    request.write(step)


def described_settings(step: Step) -> str:
    """What a person or another program has written about a step's parameters, in words rather than as facts."""
    text = _prose(step, "_plan_state")
    for sentence in (_KEPT, _GIVEN, _ALL_DEFAULTS, _OTHER_DEFAULTS):
        text = text.replace(sentence, "")
    return " ".join(text.split())


def describe_ports(step: Step, used: list[str]) -> None:
    """Say in a plan how the step is wired, once all edits have been made."""
    inputs = [
        f"{quoted(name)} takes {' and '.join(source.title for source in link.sources)}"
        for name, link in step.connections.items()
        if link.sources
    ]
    check = "Check these names against the tool."
    step.plan["_plan_in"] = f"{'; '.join(inputs)}. {check}" if inputs else "Nothing is connected yet."
    step.plan["_plan_out"] = f"In use: {', '.join(map(quoted, used))}. {check}" if used else "No output is used yet."


def _fact(line: re.Match[str]) -> str | dict[str, Any] | None:
    """Parse the JSON value of a line such as ``tool: "cat1"``. None means that the line is only prose."""
    try:
        value: str | dict[str, Any] = loads(line[2])
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, str if line[1] in ("tool", "version") else dict) else None


def _prose(step: Step, key: str) -> str:
    """One plan field without the lines that hold the request."""
    text = str(step.plan.get(key) or "")
    return text and _FACT.sub(lambda line: line[0] if _fact(line) is None else "", text).strip()
