"""A workflow's inputs, steps and outputs, each named as a change-set would name it."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from gxsmith.document.files import StrPath
from gxsmith.edit.anchors import LabelCounts, Port, anchor_of
from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.workflow import Source, Step, load_workflow
from gxsmith.workflow.format2.terms import action_shorthand
from gxsmith.workflow.outline import settings
from gxsmith.workflow.state import is_runtime

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["show_workflow"]


def show_workflow(path: StrPath, step: str | None = None, toolbox: "Toolbox | None" = None) -> dict[str, Any]:
    """Plain values, with subworkflows flattened. ``step`` keeps only the steps with that label, number or tool.

    With a tool's definition at hand, its step also lists every port, the parameters that are not set, and choices.
    """
    workflow = load_workflow(path)
    steps = list(workflow.all_steps())
    labels = Counter((each.workflow, each.label) for each in steps)
    if step is not None:
        names = {each: (each.label, str(each.index), each.tool and each.tool.name) for each in steps}
        steps = [each for each in steps if step in names[each]]
        if not steps:
            hint = suggest(step, (name for own in names.values() for name in own if name))
            hint = hint or "leave STEP out to list them all"
            raise GxsmithError(f"no step or input is called {quoted(step)}", Location(str(path)), hint)
    shown = {
        "inputs": [{"input": _anchor(each, labels), **each.definition} for each in steps if each.is_input],
        "steps": [_step(each, toolbox, labels) for each in steps if not each.is_input],
        "outputs": [
            {"output": to_builtins(anchor_of(output, view, labels)), "source": _source(output.source, labels)}
            for view in workflow.walk()
            for output in view.outputs
            if step is None or output.source.step in steps
        ],
    }
    return {name: entries for name, entries in shown.items() if entries}


def _anchor(step: Step, labels: LabelCounts) -> Any:
    return to_builtins(anchor_of(step, step.workflow, labels))


def _source(source: Source, labels: LabelCounts) -> Any:
    if source.step is None:
        return source.written
    anchor = anchor_of(source.step, source.step.workflow, labels)
    own = anchor[-1] if isinstance(anchor, list) else anchor
    return to_builtins(Port(input=own) if source.step.is_input else Port(step=own, port=source.port))


def _step(step: Step, toolbox: "Toolbox | None", labels: LabelCounts) -> dict[str, Any]:
    wiring = {
        name: [_source(one, labels) for one in link.sources] for name, link in step.connections.items() if link.sources
    }
    actions = [
        (port, action_shorthand(kind, arguments) or (kind, arguments))
        for (kind, port), arguments in step.actions.items()
    ]
    shown = {
        "step": _anchor(step, labels),
        "tool": step.tool.lineage or step.tool.name if step.tool else None,
        "version": step.tool.version if step.tool else None,
        "type": None if step.tool else step.kind,
        "when": step.when,
        "in": {name: sources[0] if len(sources) == 1 else sources for name, sources in wiring.items()},
        "open inputs": [name for name, value in settings(step).items() if is_runtime(value)],
        "ports": step.known_ports() or list(step.ports),
        "parameters": {name: value for name, value in settings(step).items() if not is_runtime(value)},
        "actions": [{"port": port, "action": action, "value": value} for port, (action, value) in actions],
    }
    if toolbox and toolbox.has_sources and step.tool and step.tool.id and step.tool.version:
        shown |= _from_definition(step, toolbox, step.tool.id, step.tool.version)
    return {name: value for name, value in shown.items() if value}


def _from_definition(step: Step, toolbox: "Toolbox", tool_id: str, version: str) -> dict[str, Any]:
    definition = toolbox.definition(tool_id, version).value
    if definition is None:
        return {}
    from gxsmith.tools.check import port_names
    from gxsmith.tools.state import slots

    known = {name: slot.parameter for name, slot in slots(definition, step.state, step.connections).items()}
    unset = known.keys() - settings(step).keys() - step.connections.keys()
    return {
        "open inputs": [n for n in port_names(definition, step.state, step.connections) if n not in step.connections],
        "ports": [output.name for output in definition.outputs],
        "defaults": {n: p.default for n, p in known.items() if n in unset and not p.is_data and not p.is_group},
        "choices": {name: list(parameter.options) for name, parameter in known.items() if parameter.options},
    }
