"""What a drafty step is meant to become. It lives in the step's ``_plan_*`` text, for people and programs alike."""

import json
import re
from itertools import chain
from typing import Any

from msgspec import Struct

from gxsmith.edit.stock_tools import STOCK_TOOLS
from gxsmith.errors import quoted
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.drafts import is_sentinel

__all__ = ["TODO", "Request", "describe_ports", "make_drafty"]

TODO = "TODO"
_FACT = re.compile(r"^(tool|version|replaces|settings|values): (.*)$\n?", re.MULTILINE)


class Request(Struct):
    """``settings`` are those of the tool in ``replaces``, to carry over. ``values`` are set on the new tool."""

    tool: str | None = None
    version: str | None = None
    replaces: dict[str, Any] | None = None
    settings: dict[str, Any] = {}
    values: dict[str, Any] = {}

    @classmethod
    def of(cls, step: Step) -> "Request":
        """The facts in a step's plan. What the step itself has settled outranks them."""
        request = cls()
        for name, text in _FACT.findall("\n".join(map(str, step.plan.values()))):
            try:
                value = json.loads(text)
            except (ValueError, RecursionError):
                continue  # a line of prose that happens to start like a fact
            if isinstance(value, str if name in ("tool", "version") else dict):
                setattr(request, name, value)
        if step.tool and step.tool.id and not is_sentinel(step.tool.id):
            request.tool = step.tool.id
        if step.tool and step.tool.version and not is_sentinel(step.tool.version):
            request.version = step.tool.version
        return request

    def write(self, step: Step) -> None:
        """Put the facts into the step's plan, below its prose."""
        for key, names in (("_plan_context", ("tool", "version", "replaces")), ("_plan_state", ("settings", "values"))):
            lines = [_FACT.sub("", str(step.plan.get(key, ""))).strip()]
            lines += [f"{name}: {json.dumps(value)}" for name in names if (value := getattr(self, name))]
            step.plan[key] = "\n".join(filter(None, lines)) + "\n"


def make_drafty(step: Step, request: Request, purpose: str) -> None:
    """Give a step its plan. A real tool id is pinned, and a mere name is deferred."""
    assert request.tool is not None
    wanted = Tool(request.tool)
    in_use = (other.tool and other.tool.id == request.tool for other in chain([step], step.workflow.steps))
    is_real = "/repos/" in request.tool or request.tool in STOCK_TOOLS or any(in_use)
    step.tool = Tool(wanted.lineage if is_real else TODO, TODO)
    step.name, step.state, step.lists_all_ports, step.tool_ports = None, {}, False, None
    find = (
        "Pin its version and revision." if is_real else f"Find the tool that {quoted(request.tool)} means, and pin it."
    )
    kept = "Carry over the old step's settings, listed below. " if request.settings else ""
    given = "Set the values listed below. " if request.values else ""
    step.plan = {
        "_plan_context": " ".join(f"{purpose} {find}".split()),
        "_plan_state": f"{kept}{given}Leave every {'other ' * bool(kept or given)}parameter at the tool's default.",
    }
    request.write(step)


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
