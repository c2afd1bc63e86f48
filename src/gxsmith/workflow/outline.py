"""What a workflow means, as plain values that do not depend on its format, numbering or layout."""

from typing import Any

from gxsmith.workflow.graph import inputs_first
from gxsmith.workflow.model import Source, Step, Workflow
from gxsmith.workflow.state import is_connected, meaning, parameters

__all__ = ["outline", "settings"]

_NO_SETTINGS = {"pause": ("name",), "pick_value": ("name", "num_inputs")}
"""What Galaxy and gxformat2 note in these steps for the editor: a copy of the label, and a count of ports."""


def settings(step: Step) -> dict[str, Any]:
    """The values of a step's parameters by flat name, without those that a connection feeds."""
    fed = {name for name, connection in step.connections.items() if connection.sources}
    left_out = fed.union(_NO_SETTINGS.get(step.kind, ()))
    values = ((name, value) for name, _, value in parameters(step.state))
    return {name: value for name, value in values if name not in left_out and not is_connected(value)}


def outline(workflow: Workflow) -> dict[str, Any]:
    """Reduce a workflow to plain values. Two workflows with equal outlines behave alike."""
    ordered = inputs_first(workflow.steps)
    positions = {step: position for position, step in enumerate(ordered)}

    def end(source: Source) -> tuple[Any, ...]:
        step = source.step
        if step is None:
            return (None, str(source.written))
        inner = step.subworkflow.output_named(source.port) if step.subworkflow else None
        return positions[step], (inner.label or inner.source.port) if inner else source.port

    def part(step: Step) -> dict[str, Any]:
        inputs = step.subworkflow.inputs if step.subworkflow else []
        plan = {} if workflow.format == "ga" else step.plan  # a .ga file has no place for one
        return {
            "head": (step.kind, step.label, step.annotation, step.when, step.tool, plan),
            "definition": meaning(step.definition),
            "settings": meaning(settings(step)),
            "connections": {
                inputs.index(link.inner) if link.inner else name: ([*map(end, link.sources)], link.default)
                for name, link in step.connections.items()
                if link.sources or link.default is not None
            },
            "actions": step.actions,
            "subworkflow": outline(step.subworkflow) if step.subworkflow else step.reference,
        }

    return {
        "metadata": workflow.metadata,
        "steps": [part(step) for step in ordered],
        "outputs": sorted(((output.label or "", end(output.source)) for output in workflow.outputs), key=repr),
        "comments": [
            (comment.kind, comment.text, [positions.get(member.step) for member in comment.steps if member.step])
            for comment in workflow.comments
        ],
    }
