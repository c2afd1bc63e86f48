"""Keep the ``outputs`` of a step in a .ga file as Galaxy would list them."""

from gxsmith.edit.context import EditContext
from gxsmith.flow.carried import VALUE_DATATYPE
from gxsmith.tools.definition import Definition, ToolOutput
from gxsmith.tools.outputs import listed_outputs, output_exists
from gxsmith.workflow import Step

__all__ = ["list_outputs", "relist_outputs"]


def list_outputs(context: EditContext, step: Step, definition: Definition, old: Definition | None) -> None:
    """List the outputs of a step that has just got its tool. Where a filter cannot be worked out, the list stays."""
    verdicts = listed_outputs(definition, step.state, step.connections)
    ports: dict[str, str | None] = {}
    for output in definition.outputs:
        is_listed = verdicts[output.name]
        if is_listed is None:
            was_left_out = bool(old and old.output(output.name) and step.ports) and output.name not in step.ports
            is_listed = not was_left_out
        if is_listed or _is_needed(context, step, definition, output.name):
            ports[output.name] = _listed_type(step, output)
    step.ports, step.lists_all_ports = ports, True


def relist_outputs(context: EditContext) -> None:
    """Add and remove the outputs that edits of settings and connections have switched on and off."""
    for step in context.workflow.all_steps():
        before = context.revision.original(step)
        if before is None or not step.lists_all_ports or step.tool != before.tool or step in context.given_in_full:
            continue
        if step.state == before.state and step.connections.keys() == before.connections.keys():
            continue
        if definition := context.definition(step):
            _relist(context, step, before, definition)


def _relist(context: EditContext, step: Step, before: Step, definition: Definition) -> None:
    was, now = (listed_outputs(definition, each.state, each.connections) for each in (before, step))
    for output in definition.outputs:
        name = output.name
        if now[name] == was[name]:
            continue
        if now[name] is not False:
            step.ports[name] = step.ports.get(name) or _listed_type(step, output)
        elif not _is_needed(context, step, definition, name):
            step.ports.pop(name, None)


def _is_needed(context: EditContext, step: Step, definition: Definition, name: str) -> bool:
    """An output in use stays listed while a run may make it, so that the file is sound without a definition too."""
    return name in context.used_ports(step) and (
        output_exists(definition, name, step.state, step.connections) is not False
    )


def _listed_type(step: Step, output: ToolOutput) -> str:
    """The ``type`` of an output in the list. A definition from an old cache does not tell it."""
    declared = output.format if output.type in ("data", "collection") else VALUE_DATATYPE
    return output.listed_as or step.ports.get(output.name) or declared or "input"
