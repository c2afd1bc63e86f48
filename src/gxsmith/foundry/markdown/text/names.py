"""The names that a workflow has at one entry's turn: labels, ports, parameters and tools."""

import re
from functools import cached_property
from typing import Any

from gxsmith.edit.anchors import Anchor, Selector
from gxsmith.edit.operations.parameter_names import matching_names
from gxsmith.edit.tool_steps.request import ToolRequest
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.state import ABSENT, is_connected, is_runtime, parameters

__all__ = [
    "WorkflowNames",
    "anchor_for",
    "ends_in",
    "flat_key",
    "is_tool_of",
    "keys_named",
    "ports_of",
    "present_value",
    "settings_of",
]

_SEPARATOR = lazy_regex(r"\s*(?:/|->|>|\u203a|→|»|::|:|\.|\|)\s*")
_STATE_PREFIX = lazy_regex(r"^(?:tool_state|state|in|out)[.|:]\s?")
_DEEPEST_PATH = 8


class WorkflowNames:
    """An index of one view of a workflow. Without a workflow it knows no name."""

    def __init__(self, workflow: Workflow | None) -> None:
        self.workflow = workflow
        self._steps: dict[str, list[Step]] = {}
        self._outputs: dict[str, list[tuple[Workflow, Output]]] = {}
        if workflow:
            for level in workflow.walk():
                for step in level.steps:
                    for name in _names_of(step):
                        self._steps.setdefault(name, []).append(step)
                for output in level.outputs:
                    if output.label:
                        self._outputs.setdefault(output.label.strip(), []).append((level, output))

    def __contains__(self, name: str) -> bool:
        return name in self._steps or name in self._outputs

    @cached_property
    def labels(self) -> list[str]:
        """Every label, the longest first."""
        return sorted({*self._steps, *self._outputs}, key=len, reverse=True)

    def steps(self, name: str, level: Workflow | None = None) -> list[Step]:
        """The steps and inputs of that name in ``level``. Without one, the top level wins over the subworkflows."""
        found = self._steps.get(name.strip(), [])
        at_level = [step for step in found if step.workflow is (level or self.workflow)]
        return at_level if at_level or level else found

    def outputs(self, name: str, level: Workflow | None = None) -> list[tuple[Workflow, Output]]:
        """The same for outputs, each with its workflow."""
        found = self._outputs.get(name.strip(), [])
        at_level = [pair for pair in found if pair[0] is (level or self.workflow)]
        return at_level if at_level or level else found

    def running(self, tool: str) -> list[Step]:
        """The steps that run a tool."""
        steps = self.workflow.all_steps() if self.workflow else ()
        return [step for step in steps if step.tool and tool in (step.tool.name, step.tool.id, step.tool.lineage)]

    def steps_or_tool(self, name: str, level: Workflow | None = None) -> list[Step]:
        """The same as ``steps``. A tool's id stands for the one step that runs it, if that has no label."""
        if name in self:
            return self.steps(name, level)
        running = self.running(name)
        is_plain = len(running) == 1 and running[0].label is None and running[0].workflow is (level or self.workflow)
        return running if is_plain else []

    def split(self, text: str, depth: int = _DEEPEST_PATH) -> list[str]:
        """``Outer > Inner/port`` as its pieces. Text that does not start with a step's name is one piece."""
        if text in self or not depth:
            return [text]
        for cut in reversed(list(_SEPARATOR.finditer(text))):
            if text[: cut.start()] in self._steps and text[cut.end() :]:
                return [text[: cut.start()], *self.split(text[cut.end() :], depth - 1)]
        return [text]


def _names_of(step: Step) -> set[str]:
    names = {name.strip() for name in (step.label, step.key) if name and not name.isdecimal()}
    if step.label is None and step.workflow.format == "ga":  # as the summary of a .ga file calls it
        names.add(f"_unlabeled_{'input' if step.is_input else 'step'}_{step.index}")
    return names


def anchor_for(part: Step | Output, level: Workflow | None = None) -> Anchor:
    """The anchor of a step, or of a labelled output of ``level``."""
    if isinstance(part, Step):
        path = [_own_anchor(step) for step in part.path]
    else:
        path = [*map(_own_anchor, level.parent.path if level and level.parent else ()), str(part.label)]
    return path if len(path) > 1 else path[0]


def _own_anchor(step: Step) -> str | Selector:
    return step.label or (step.key if step.key and not step.key.isdecimal() else Selector(index=step.index))


def flat_key(written: str) -> str:
    """A parameter's flat name, from any usual spelling.

    >>> flat_key("tool_state.groups[0].min"), flat_key("a > b"), flat_key("queries.1.input")
    ('groups_0|min', 'a|b', 'queries_1|input')
    """
    name = re.sub(r"\[(\d+)\]|[./|](\d+)(?=[./|])", r"_\1\2", _STATE_PREFIX.sub("", written.strip()))
    return _SEPARATOR.sub("|", name.replace("\\|", "|"))


def ends_in(key: str, written: str) -> bool:
    """Whether a flat name is, or ends in, the name that is written."""
    return f"|{key}".endswith(f"|{flat_key(written)}")


def settings_of(step: Step) -> dict[str, Any]:
    """Every parameter and input port of a step, with its value or ``ABSENT``."""
    found: dict[str, Any] = dict.fromkeys(step.connections, ABSENT)
    if step.subworkflow:
        found |= dict.fromkeys((inner.connection_name for inner in step.subworkflow.inputs), ABSENT)
    request = ToolRequest.of(step)
    for state in (step.state, request.settings):
        found |= {name: value for name, _, value in parameters(state)}
    found |= request.values
    return found | {name: link.default for name, link in step.connections.items() if link.default is not None}


def keys_named(step: Step, written: str) -> list[str]:
    """The parameters that a name can mean: the one with that whole name, or those that end in it."""
    known = settings_of(step)
    return [written] if written in known else matching_names(flat_key(written), known)


def present_value(step: Step | None, key: str | None) -> Any:
    """A parameter's value, or an input's default. ``ABSENT`` when there is none."""
    if step is None:
        return ABSENT
    value = step.definition.get("default", ABSENT) if step.is_input else settings_of(step).get(key or "", ABSENT)
    return ABSENT if is_connected(value) or is_runtime(value) else value


def ports_of(step: Step) -> list[str]:
    """The output ports that the workflow shows a step to have."""
    used = [source.port for source in step.workflow.sources() if source.step is step]
    return list(dict.fromkeys([*(step.known_ports() or ()), *step.ports, *used]))


def is_tool_of(step: Step, text: str) -> bool:
    """Whether a text names the step's tool, its repository or its version."""
    if step.tool is None:
        return False
    pieces = [*(step.tool.id or "").split("/"), step.name or "", step.tool.version or ""]
    pieces.append((step.tool.version or "").partition("+")[0])
    is_part_of_id = "/" in text and f"/{text.strip('./…')}/" in f"/{step.tool.id}/"
    return is_part_of_id or _squeezed(text) in {_squeezed(piece) for piece in pieces if piece}


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.lower())
