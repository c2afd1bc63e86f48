"""After the last edit: drop what goes with removed parts, and refuse edits that break a connection or close a cycle."""

from collections.abc import Iterator

from gxsmith.edit.blocked import Blocked
from gxsmith.edit.context import EditContext, Outcome
from gxsmith.edit.operations.references import drop_directives, drop_output
from gxsmith.errors import quoted
from gxsmith.workflow import Source, Step, Workflow
from gxsmith.workflow.graph import cycles, feeders
from gxsmith.workflow.mentions import renames_with, when_inputs

__all__ = ["finalize", "place_new_parts"]

_MOST_NAMED = 12


def finalize(context: EditContext) -> dict[Outcome, Blocked]:
    """Check the edits together, and return those that cannot stand. If there are none, tidy the view for writing."""
    workflows = list(context.workflow.walk())
    dependents = _follow_all_removals(context, workflows)
    refused = _refuse_removals(context, dependents) or _refuse_fixed_values(context) or dict(_refuse_cycles(context))
    if refused:
        return refused
    _tidy_reports(context)
    return {}


def place_new_parts(context: EditContext) -> None:
    """Give each new note and step a place on the canvas."""
    for workflow in context.workflow.walk():
        notes = [note for note in workflow.comments if note.place is None and "position" not in note.style]
        steps = [step for step in workflow.steps if step.place is None and step.position is None]
        if notes or steps:
            from gxsmith.edit.operations.canvas import place_notes, place_steps

            place_notes(workflow, notes)
            place_steps(workflow, steps)


def _follow_all_removals(context: EditContext, workflows: list[Workflow]) -> dict[Outcome, list[str]]:
    """Drop what goes with the removed parts. Returns, for each removal, the titles of what still depends on it."""
    dependents: dict[Outcome, list[str]] = {}
    if not (context.removed_steps or context.lost_ports):
        return dependents
    for workflow in reversed(workflows):  # the innermost first
        _follow_removals(context, workflow)
        for outcome, title in (*_cut_connections(context, workflow), *_broken_renames(context, workflow)):
            dependents.setdefault(outcome, []).append(title)
    return dependents


def _remover(context: EditContext, source: Source) -> Outcome | None:
    """The edit that took a source away."""
    step = source.step
    if step is None:
        return None
    if step in context.removed_steps:
        return context.removed_steps[step]
    lost = context.lost_ports.get((step, source.port))
    return lost if lost and not step.has_port(source.port) else None


def _follow_removals(context: EditContext, workflow: Workflow) -> None:
    """Drop the outputs and frame members whose step was removed."""
    for output in list(workflow.outputs):
        if outcome := _remover(context, output.source):
            context.outcome = outcome
            drop_output(context, workflow, output)
            if output.label:
                context.note(f"the output {quoted(output.label)} goes with it")
    for comment in workflow.comments:
        comment.steps = [member for member in comment.steps if member.step not in context.removed_steps]
    for step in workflow.steps:
        if step.subworkflow:
            _follow_into_parent(context, step, step.subworkflow)


def _follow_into_parent(context: EditContext, step: Step, inner: Workflow) -> None:
    """Drop a subworkflow step's connections, ports and actions whose inner input or output was removed."""
    for name, link in list(step.connections.items()):
        if link.inner in context.removed_steps:
            link.inner = next((other for other in inner.inputs if other.label == name), None)
            if link.inner is None and name not in when_inputs(step.when or ""):
                del step.connections[name]
    lost = {
        port for port in (*step.ports, *(port for _, port in step.actions)) if _remover(context, Source(step, port))
    }
    step.ports = {port: datatype for port, datatype in step.ports.items() if port not in lost}
    step.actions = {key: arguments for key, arguments in step.actions.items() if key[1] not in lost}


def _cut_connections(context: EditContext, workflow: Workflow) -> Iterator[tuple[Outcome, str]]:
    """Take removed sources out of connections. Yields the removal and a title for each that is left with none."""
    for step in workflow.steps:
        for link in step.connections.values():
            removers = [_remover(context, source) for source in link.sources]
            if not any(removers):
                continue
            link.sources = [source for source, remover in zip(link.sources, removers, strict=True) if not remover]
            for outcome in filter(None, removers):
                if link.sources:
                    outcome.reaches.append(step)
                    outcome.notes.append(f"{quoted(link.name)} of {step.title} keeps its other sources")
                else:
                    yield outcome, f"{step.title} (its input {quoted(link.name)})"


def _broken_renames(context: EditContext, workflow: Workflow) -> Iterator[tuple[Outcome, str]]:
    """Yield the removal and a title for each rename action whose ``${label}`` names a removed input."""
    removed = [step for step in context.removed_steps if step.kind == "parameter" and step.workflow is workflow]
    if not removed:
        return
    labels = {step.label for step in workflow.steps}
    with_placeholders = [step for step in workflow.steps if "${" in str(step.actions)]
    for step in removed:
        if step.label not in labels:  # or another input has taken its place
            for user, _ in renames_with(with_placeholders, step.label):
                yield context.removed_steps[step], f"the rename action of {user.title}"


def _refuse_removals(context: EditContext, dependents: dict[Outcome, list[str]]) -> dict[Outcome, Blocked]:
    """Refuse each removal that something depends on. That step stays, so removals of its sources fail too."""
    queue = list(dependents)
    for outcome in queue:
        for step in (part for part in outcome.removed if isinstance(part, Step)):
            for remover in filter(None, (_remover(context, source) for source in step.sources())):
                if remover not in dependents:
                    queue.append(remover)
                dependents.setdefault(remover, []).append(f"{step.title}, which has to stay")
    refused = {}
    for outcome, titles in dependents.items():
        titles += [f"the output {quoted(p.label)}" for p in outcome.removed[1:] if p.label and not isinstance(p, Step)]
        named = ", ".join(titles[:_MOST_NAMED])
        if len(titles) > _MOST_NAMED:
            named += " and more"
        refused[outcome] = Blocked(f"these depend on it: {named}", "rewire or remove them in the same change-set")
    return refused


def _refuse_fixed_values(context: EditContext) -> dict[Outcome, Blocked]:
    """The edits that put a fixed value in the place of an input which the change-set does not remove."""
    return {outcome: refusal for step, outcome, refusal in context.needed_removals if step not in context.removed_steps}


def _refuse_cycles(context: EditContext) -> Iterator[tuple[Outcome, Blocked]]:
    """For each cycle with a new connection, refuse the last edit that made one."""
    for workflow in dict.fromkeys(step.workflow for step in context.rewired):
        for loop in cycles(workflow):
            fresh = [
                step for at, step in enumerate(loop) if step in context.rewired and _is_new(context, loop[at - 1], step)
            ]
            if fresh:
                outcome = max((context.rewired[step] for step in fresh), key=lambda outcome: outcome.number)
                path = " -> ".join(step.title for step in (*loop[:_MOST_NAMED], loop[0]))
                yield outcome, Blocked(f"it would close a cycle: {path}", "a source that does not depend on the step")


def _is_new(context: EditContext, feeder: Step, step: Step) -> bool:
    """Whether the edits made the connection from ``feeder`` to ``step``."""
    before = context.revision.original(step)
    return before is None or context.revision.original(feeder) not in feeders(before)


def _tidy_reports(context: EditContext) -> None:
    """Remove the report's directives that name a removed part."""
    for (workflow, kind, label), outcome in context.lost_labels.items():
        if workflow in context.given_in_full or label not in workflow.metadata.get("report", ""):
            continue
        parts = workflow.outputs if kind == "output" else workflow.steps
        is_replaced = any(part.label == label for part in parts)
        if not is_replaced and drop_directives(workflow, kind, label):
            outcome.notes.append(f"the report no longer shows the {kind} {quoted(label)}")
