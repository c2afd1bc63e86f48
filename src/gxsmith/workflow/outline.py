"""What a workflow means, as plain values that do not depend on its format, numbering or layout."""

from typing import Any

from gxsmith.document.values import same
from gxsmith.workflow.graph import inputs_first
from gxsmith.workflow.model import Source, Step, Workflow
from gxsmith.workflow.state import is_connected, meaning, parameters

__all__ = ["fixed_values", "have_same_outline", "outline", "settings"]

_NO_SETTINGS = {"pause": ("name",), "pick_value": ("name", "num_inputs")}
"""What Galaxy and gxformat2 note in these steps for the editor: a copy of the label, and a count of ports."""


def settings(step: Step, state: dict[str, Any] | None = None) -> dict[str, Any]:
    """The values of a step's parameters by flat name, without those that a connection feeds.

    ``state`` is a part of the step's state to keep to.
    """
    links, left_out = step.connections, _NO_SETTINGS.get(step.kind, ())
    return {
        name: value
        for name, _, value in parameters(step.state if state is None else state)
        if not (name in left_out or (name in links and links[name].sources) or is_connected(value))
    }


def fixed_values(step: Step) -> dict[str, Any]:
    """A step's ``settings``, with the default of each connection that has no source. Such a default wins."""
    unfed = [link for link in step.connections.values() if not link.sources and link.default is not None]
    return settings(step) | {link.name: link.default for link in unfed}


def outline(workflow: Workflow) -> dict[str, Any]:
    """Reduce a workflow to plain values. Two workflows with equal outlines behave alike."""
    outliner = _Outliner(workflow)
    steps = [
        outliner.step(step)
        | {
            "settings": meaning(settings(step)),
            "subworkflow": outline(step.subworkflow) if step.subworkflow else step.reference,
        }
        for step in outliner.steps
    ]
    return outliner.own_parts() | {"steps": steps}


def have_same_outline(one: Workflow, other: Workflow) -> bool:
    """Whether two workflows have equal outlines. It stops at the first difference."""
    ours, theirs = _Outliner(one), _Outliner(other)
    if len(ours.steps) != len(theirs.steps):
        return False
    for step, twin in zip(ours.steps, theirs.steps, strict=True):
        if ours.step(step) != theirs.step(twin) or not _run_the_same(step, twin):
            return False
    return ours.own_parts() == theirs.own_parts()


def _run_the_same(step: Step, twin: Step) -> bool:
    """Whether two steps that are wired alike have the same settings and subworkflow."""
    if not same(step.state, twin.state) and meaning(settings(step)) != meaning(settings(twin)):
        return False
    if step.subworkflow and twin.subworkflow:
        return have_same_outline(step.subworkflow, twin.subworkflow)
    return (step.subworkflow or step.reference) == (twin.subworkflow or twin.reference)


class _Outliner:
    """Reduces the parts of one workflow to plain values, in which a step is known by its position."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self.steps = inputs_first(workflow.steps)
        self._positions = {step: position for position, step in enumerate(self.steps)}

    def step(self, step: Step) -> dict[str, Any]:
        """All of a step but its settings and its subworkflow."""
        inputs = step.subworkflow.inputs if step.subworkflow else []
        inner_positions = {inner: position for position, inner in enumerate(inputs)}
        plan = {} if self._workflow.format == "ga" else step.plan  # a .ga file has no place for one
        return {
            "head": (step.kind, step.label, step.annotation, step.when, step.tool, plan),
            "definition": step.definition and meaning(step.definition),
            "connections": {
                inner_positions[link.inner] if link.inner else name: ([*map(self._source, link.sources)], link.default)
                for name, link in step.connections.items()
                if link.sources or link.default is not None
            },
            "actions": step.actions,
        }

    def own_parts(self) -> dict[str, Any]:
        """All of the workflow but its steps."""
        workflow, positions = self._workflow, self._positions
        outputs = [(output.label or "", self._source(output.source)) for output in workflow.outputs]
        comments = [
            (comment.kind, comment.text, [positions.get(member.step) for member in comment.steps if member.step])
            for comment in workflow.comments
        ]
        return {"metadata": workflow.metadata, "outputs": sorted(outputs, key=repr), "comments": comments}

    def _source(self, source: Source) -> tuple[Any, ...]:
        step = source.step
        if step is None:
            return (None, str(source.written))
        inner = step.subworkflow.output_named(source.port) if step.subworkflow else None
        return self._positions[step], (inner.label or inner.source.port) if inner else source.port
