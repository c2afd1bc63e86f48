"""Which inputs and steps of a workflow have an effect that its user can see."""

from gxsmith.workflow.mentions import placeholders_in, report_mentions
from gxsmith.workflow.model import ORDER_ONLY, Connection, Output, Step, Workflow

__all__ = ["hides_all_results", "unused_inputs", "unused_steps"]

_HIDING_ACTIONS = ("HideDatasetAction", "DeleteDatasetAction")
_PRESENTING_ACTIONS = ("RenameDatasetAction", "TagDatasetAction")
"""An author who names or tags a visible dataset means the user to find it in the history."""


def unused_inputs(workflow: Workflow) -> list[Step]:
    """The inputs of one level whose value reaches no step, output or report.

    An input that only feeds such an input of a subworkflow is unused too.
    """
    unused_inside = {inner for step in workflow.steps if step.subworkflow for inner in unused_inputs(step.subworkflow)}
    read = {
        source.step
        for consumer in workflow.steps
        for link in consumer.connections.values()
        if not unused_inside or _is_read(link, consumer, unused_inside)
        for source in link.sources
    }
    unconnected = _not_shown([step for step in workflow.inputs if step not in read], workflow)
    placeholders = _placeholders(workflow) if unconnected else set()
    return [step for step in unconnected if step.kind != "parameter" or step.label not in placeholders]


def unused_steps(workflow: Workflow) -> list[Step]:
    """The steps of one level that feed no step, output or report, and that present no result in the history."""
    read = {source.step for step in workflow.steps for source in step.sources()}
    last_steps = _not_shown([step for step in workflow.steps if step not in read and not step.is_input], workflow)
    return [step for step in last_steps if _has_results(step) and not _presents_a_result(step)]


def hides_all_results(step: Step) -> bool:
    """Whether the file lists every output of a step, and each is hidden from the history."""
    ports = step.known_ports()
    return bool(ports) and all(_is_hidden(step, port) for port in ports or ())


def _is_read(link: Connection, consumer: Step, unused_inside: set[Step]) -> bool:
    """Whether a connection is of use to its step. A condition can read one that the subworkflow ignores."""
    return link.name in ORDER_ONLY or link.inner not in unused_inside or link.name in (consumer.when or "")


def _not_shown(steps: list[Step], workflow: Workflow) -> list[Step]:
    """Those that no output or report shows."""
    if not steps:
        return []
    shown = {output.source.step for output in workflow.outputs if output.label or not _is_promoted_input(output)}
    left = [step for step in steps if step not in shown]
    if any(step.is_input for step in left):
        handed_on = _handed_to_parent(workflow)
        left = [step for step in left if step not in handed_on]
    if not left:
        return []
    mentions = report_mentions(str(workflow.metadata.get("report") or ""))
    reported = {mention.label for mention in mentions if mention.kind != "output"}
    return [step for step in left if step.label not in reported]


def _is_promoted_input(output: Output) -> bool:
    """Galaxy's export makes inputs into outputs without a label. That is of use only if a parent takes them."""
    return output.source.step is not None and output.source.step.is_input


def _handed_to_parent(workflow: Workflow) -> set[Step | None]:
    """The inputs of a subworkflow that are its outputs too, and feed a step of its parent."""
    parent = workflow.parent
    if parent is None or not any(map(_is_promoted_input, workflow.outputs)):
        return set()
    ports = {source.port for step in parent.workflow.steps for source in step.sources() if source.step is parent}
    return {output.source.step for port in ports if (output := workflow.output_named(port))}


def _placeholders(workflow: Workflow) -> set[str]:
    """The labels that a parameter or a rename action holds as ``${label}``, which needs no connection."""
    texts = (f"{step.state}{step.actions}" for step in workflow.all_steps())
    return {label for text in texts for label in placeholders_in(text)}


def _has_results(step: Step) -> bool:
    """A step without outputs is run for what it does, as an export is. So is a subworkflow that declares none."""
    return step.kind != "pause" and step.known_ports() != []


def _presents_a_result(step: Step) -> bool:
    if step.subworkflow:
        return any(map(_presents_a_result, step.subworkflow.steps))
    return any(kind in _PRESENTING_ACTIONS and not _is_hidden(step, port) for kind, port in step.actions)


def _is_hidden(step: Step, port: str) -> bool:
    return any((kind, name) in step.actions for kind in _HIDING_ACTIONS for name in (port, ""))
