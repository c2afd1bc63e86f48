"""Find the embedded copies of a workflow that no longer do what the workflow itself does."""

from typing import Any

from msgspec import Struct, to_builtins

from gxsmith.arguments import Paths, as_paths
from gxsmith.edit.anchors import anchor_of
from gxsmith.submission.discovery import find_workflows
from gxsmith.workflow import Step, Workflow, load_workflow

__all__ = ["EmbeddedCopy", "find_copies"]

_LEAST_SHARE_OF_UUIDS = 0.5
"""A copy under another name is known by having this share of its steps' uuids, and of the original's, in common."""


class EmbeddedCopy(Struct, frozen=True):
    """A subworkflow step and the workflow that it came from. ``drift`` lists how that now differs in behaviour."""

    workflow: str
    line: int | None
    step: Any
    original: str
    drift: list[str]


def find_copies(paths: Paths) -> list[EmbeddedCopy]:
    """Each embedded subworkflow whose original is among these workflows, by its name or by its steps' uuids."""
    workflows = [load_workflow(file) for file in find_workflows(as_paths(paths))]
    uuids = {workflow: _uuids(workflow) for workflow in workflows}
    copies = []
    for workflow in workflows:
        for step in workflow.all_steps():
            if step.subworkflow and not step.reference and (original := _original(step.subworkflow, workflow, uuids)):
                copies.append(_copy(step, step.subworkflow, workflow, original))
    return copies


def _original(copy: Workflow, parent: Workflow, uuids: dict[Workflow, set[str]]) -> Workflow | None:
    """The workflow of the same name or, failing that, the one that shares most steps."""
    own = _uuids(copy)

    def share(other: Workflow) -> float:
        return len(own & uuids[other]) / max(len(own), len(uuids[other]), 1)

    others = [other for other in uuids if other is not parent]
    named = [other for other in others if copy.name and other.name == copy.name]
    candidates = named or [other for other in others if share(other) >= _LEAST_SHARE_OF_UUIDS]
    return max(candidates, key=share, default=None)


def _copy(step: Step, copy: Workflow, parent: Workflow, original: Workflow) -> EmbeddedCopy:
    from gxsmith.diff import compare

    drift = [change.sentence for change in compare(copy, original).changes if change.changes_behaviour]
    anchor = to_builtins(anchor_of(step, step.workflow))
    return EmbeddedCopy(parent.document.name, step.location.line, anchor, original.document.name, drift)


def _uuids(workflow: Workflow) -> set[str]:
    return {step.uuid for step in workflow.steps if step.uuid}
