"""Which inputs and steps of a workflow have an effect that its user can see."""

from gxsmith.patterns import lazy_regex
from gxsmith.workflow.mentions import report_mentions
from gxsmith.workflow.model import ORDER_ONLY, Connection, Step, Workflow

__all__ = ["hides_all_results", "unused_inputs", "unused_steps"]

_PLACEHOLDER = lazy_regex(r"\$\{([^${}]*)\}")  # ${Sample name}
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
    """Those that no output or report shows. Galaxy's export promotes inputs without a label, which is no use."""
    if not steps:
        return []
    shown: set[Step | None] = set()
    taken = _outputs_taken_by_parent(workflow)
    for output in workflow.outputs:
        step = output.source.step
        if step and (output.label or not step.is_input or output.name in taken):
            shown.add(step)
    left = [step for step in steps if step not in shown]
    mentions = report_mentions(str(workflow.metadata.get("report") or "")) if left else ()
    reported = {mention.label for mention in mentions if mention.kind != "output"}
    return [step for step in left if step.label not in reported]


def _outputs_taken_by_parent(workflow: Workflow) -> set[str]:
    """The names of a subworkflow's outputs that feed a step of its parent."""
    parent = workflow.parent
    if parent is None:
        return set()
    ports = {source.port for step in parent.workflow.steps for source in step.sources() if source.step is parent}
    return {output.name for port in ports if (output := workflow.output_named(port))}


def _placeholders(workflow: Workflow) -> set[str]:
    """The labels that a parameter or a rename action holds as ``${label}``, which needs no connection."""
    texts = (f"{step.state}{step.actions}" for step in workflow.all_steps())
    return {label for text in texts for label in _PLACEHOLDER.findall(text)}


def _has_results(step: Step) -> bool:
    """A step without outputs is run for what it does, as an export is. So is a subworkflow that declares none."""
    return step.kind != "pause" and step.known_ports() != []


def _presents_a_result(step: Step) -> bool:
    if step.subworkflow:
        return any(map(_presents_a_result, step.subworkflow.steps))
    return any(kind in _PRESENTING_ACTIONS and not _is_hidden(step, port) for kind, port in step.actions)


def _is_hidden(step: Step, port: str) -> bool:
    return any((kind, name) in step.actions for kind in _HIDING_ACTIONS for name in (port, ""))
