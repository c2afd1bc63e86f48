"""The edit that refreshes an embedded copy of a workflow."""

from typing import TYPE_CHECKING, Any

from gxsmith.edit.anchors import Anchor, find_step
from gxsmith.edit.blocked import Blocked, choices_for
from gxsmith.edit.context import EditContext
from gxsmith.edit.kinds.base import Edit
from gxsmith.edit.kinds.steps import embed_workflow
from gxsmith.edit.operations.references import drop_output, rename_connections, rename_ports
from gxsmith.errors import quoted
from gxsmith.phrases import counted
from gxsmith.workflow import Output, Step, Workflow

if TYPE_CHECKING:
    from gxsmith.diff import Comparison

__all__ = ["ReplaceSubworkflow"]


class ReplaceSubworkflow(Edit, kw_only=True):
    """Put another version of a workflow into a subworkflow `step`: the mapping `workflow`, or a `file`.

    The step keeps its id, place, connections and outputs. They follow inner inputs and outputs that have new labels.
    Where that cannot be told, `ports` and `outputs` map old names to new ones.
    """

    one_of = ("workflow", "file")
    long_fields = ("workflow",)
    is_structural = True

    step: Anchor
    workflow: dict[str, Any] | None = None
    file: str | None = None
    ports: dict[str, str] = {}
    outputs: dict[str, str] = {}

    def apply(self, context: EditContext) -> str:
        from gxsmith.diff import compare

        step = find_step(context.workflow, self.step)
        old = _embedded_workflow(step)
        new = embed_workflow(context, step, self.workflow, self.file)
        comparison = compare(old, new)
        if not comparison.changes and not self._moves_ports(step, old):
            return context.unchanged(f"{step.full_title} already holds that workflow")
        inputs = self._new_inputs(step, new, comparison)
        ports = self._new_ports(context, step, old, new, comparison)
        for output in _unlabelled_outputs(context, step):
            if output.source.port not in ports:
                drop_output(context, step.workflow, output)
                context.note(f"the unlabelled output on its port {quoted(output.source.port)} goes")
        step.subworkflow = new
        for name, inner in inputs.items():
            step.connections[name].inner = inner
        rename_connections(step, {name: inner.connection_name for name, inner in inputs.items()})
        step.ports = {port: datatype for port, datatype in step.ports.items() if port in ports}
        step.actions = {key: action for key, action in step.actions.items() if key[1] in ports or not key[1]}
        rename_ports(context, step, ports)
        context.given_in_full |= dict.fromkeys([*new.walk(), *new.all_steps()], context.outcome)
        context.touch(step, reaches=any(change.changes_behaviour for change in comparison.changes))
        name = quoted(new.name) if new.name else "the new workflow"
        return f"{step.full_title} now holds {name}, with {counted(len(comparison.changes), 'change')}"

    def _moves_ports(self, step: Step, old: Workflow) -> bool:
        """Whether ``ports`` or ``outputs`` gives another name to something that the step has."""
        moves_input = any(name != to and name in step.connections for name, to in self.ports.items())
        return moves_input or any(name != to and old.output_named(name) for name, to in self.outputs.items())

    def _new_inputs(self, step: Step, new: Workflow, comparison: "Comparison") -> dict[str, Step]:
        """The new inner input for each connection that feeds one."""
        successors = {was: now for now, was in comparison.pairs.items()}
        found = {}
        for name, link in step.connections.items():
            if link.inner is None:
                continue
            labelled = {inner.label: inner for inner in new.inputs}
            inner = (
                labelled.get(self.ports[name])
                if name in self.ports
                else labelled.get(name) or successors.get(link.inner)
            )
            if inner is None:
                choices = choices_for(name, [each.connection_name for each in new.inputs])
                reason = f"the new workflow has no input for the connection {quoted(name)} of {step.title}"
                raise Blocked(reason, f"map it under `ports`, or rewire it to null first; {choices}")
            found[name] = inner
        return found

    def _new_ports(
        self, context: EditContext, step: Step, old: Workflow, new: Workflow, comparison: "Comparison"
    ) -> dict[str, str]:
        """The new name of each port that has one. A port in use must."""
        successors = {was: now for now, was in comparison.other_pairs.items() if isinstance(now, Output)}
        sources = context.index(step.workflow).uses_of(step)
        dispensable = {output.source for output in _unlabelled_outputs(context, step)}
        used = [source.port for source in sources if source not in dispensable]
        names = {}
        for port in dict.fromkeys(
            [*(source.port for source in sources), *step.ports, *(port for _, port in step.actions)]
        ):
            was = old.output_named(port)
            output = new.output_named(self.outputs[port]) if port in self.outputs else was and successors.get(was)
            if output:
                names[port] = output.name
            elif port in used:
                choices = choices_for(port, [each.name for each in new.outputs])
                reason = f"the new workflow has no output for the port {quoted(port)} of {step.title}, which is in use"
                raise Blocked(reason, f"map it under `outputs`, or remove its uses first; {choices}")
        return names


def _unlabelled_outputs(context: EditContext, step: Step) -> list[Output]:
    """Galaxy's editor adds these by itself, for each inner input that is passed through. No test can name one."""
    from gxsmith.diff import noise

    return [output for output in context.index(step.workflow).outputs_of(step) if not noise.output_label(output)]


def _embedded_workflow(step: Step) -> Workflow:
    if step.reference:
        raise Blocked(f"{step.title} imports {quoted(step.reference)}, and holds no copy", "edit that file")
    if step.subworkflow is None:
        raise Blocked(f"{step.title} is not a subworkflow")
    return step.subworkflow
