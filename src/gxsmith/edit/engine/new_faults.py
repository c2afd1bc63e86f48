"""Find the faults that the edited workflow has and the old one lacked, and blame each on an edit."""

from collections import Counter
from collections.abc import Iterator

from gxsmith.edit.anchors import Blocked
from gxsmith.edit.context import EditContext, Outcome
from gxsmith.edit.operations.connecting import misfits_of
from gxsmith.errors import GxsmithError
from gxsmith.validation import Finding, check_workflow
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.graph import counterparts, feeders

__all__ = ["broken_connections", "new_faults"]

_UNFIT = "connection-unfit"
"""Only a warning in a file as it is found, but nothing that an edit may bring about."""


def broken_connections(context: EditContext, outcomes: list[Outcome]) -> Iterator[tuple[Outcome, Blocked]]:
    """The edits after which an input no longer suits its connections, or a tool lacks data that it needs."""
    for step, outcome in context.retyped.items():
        for reason in misfits_of(context, step):
            yield outcome, Blocked(reason, "rewire or redefine the other end in the same change-set")
    if context.local_toolbox is None:
        return
    for step, outcome in _last_edits(outcomes).items():
        before = context.revision.original(step)
        if before is None or step.tool != before.tool or step in context.given_in_full or step in context.removed_steps:
            continue
        for name in _open_inputs(context, step) - _open_inputs(context, before):
            from gxsmith.tools.check import unconnected

            yield outcome, Blocked.by(step, unconnected(name))


def new_faults(
    context: EditContext, outcomes: list[Outcome], written: Workflow, warnings: list[Finding]
) -> Iterator[tuple[Outcome, Blocked]]:
    """Blame each error that the workflow did not have before on the last edit that touched its step."""
    errors = _errors(written, context)
    if not errors:
        return
    known = Counter((fault.check, fault.step) for fault in _errors(context.revision.before, context))
    edited = dict(counterparts(written, context.workflow))
    last = _last_edits(outcomes)
    for fault in errors:
        step = edited[fault.step] if fault.step else None
        key = fault.check, step and (context.revision.original(step) or step)
        known[key] -= 1
        if known[key] >= 0:
            continue
        near = _steps_around(step) if step else []
        culprit = next((last[other] for other in near if other in last), None)
        author = _author(context, fault, near)
        if author and author.edit and not author.edit.new:
            hint = f"{fault.hint}; " if fault.hint else ""
            yield (
                author,
                Blocked(f"it would bring in a fault: {fault.message}", f"{hint}`new: true` accepts it as it is"),
            )
        elif author:
            author.has_new_names = True
            warnings.append(fault)
        elif fault.check == _UNFIT and not culprit:
            warnings.append(fault)
        elif culprit:
            yield culprit, Blocked(f"it would bring in a fault: {fault.message}", fault.hint)
        else:
            raise GxsmithError(
                f"the edits would bring in a fault: {fault.message}", fault.location, "nothing was written"
            )


def _steps_around(step: Step) -> list[Step]:
    """The steps whose edit can cause a fault in this one, the likeliest first."""
    inner_inputs = step.subworkflow.inputs if step.subworkflow else []
    return [step, *feeders(step), *inner_inputs]


def _last_edits(outcomes: list[Outcome]) -> dict[Step, Outcome]:
    """For each step, the last edit that changed it."""
    return {step: outcome for outcome in outcomes for step in outcome.touched}


def _open_inputs(context: EditContext, step: Step) -> set[str]:
    """The required data inputs of a step that nothing feeds, according to its tool's definition."""
    definition = context.definition(step)
    if definition is None:
        return set()
    from gxsmith.tools.state import slots

    parameters = {name: slot.parameter for name, slot in slots(definition, step.state, step.connections).items()}
    needed = {name for name, parameter in parameters.items() if parameter.is_data and not parameter.optional}
    return needed - step.connections.keys()


def _errors(workflow: Workflow, context: EditContext) -> list[Finding]:
    """Validate a workflow, and keep the findings that an edit must not introduce."""
    faults = check_workflow(workflow, toolbox=context.local_toolbox)
    errors = [fault for fault in faults if fault.severity == "error" or fault.check == _UNFIT]
    is_unmarked = context.drafting and workflow.format == "ga"  # a .ga file cannot say that it is a draft
    return [fault for fault in errors if not (is_unmarked and fault.check.startswith("draft"))]


def _author(context: EditContext, fault: Finding, near: list[Step]) -> Outcome | None:
    """The edit whose own text holds a fault: in a pin, an embedded workflow or a report."""
    authors = context.given_in_full
    if fault.check.startswith("report"):
        return next((outcome for part, outcome in authors.items() if isinstance(part, Workflow)), None)
    has_two_ends = fault.check in ("port-unknown", "output-stale", _UNFIT)
    steps = near if has_two_ends else near[:1]
    return next((authors[step] for step in steps if step in authors), None)
