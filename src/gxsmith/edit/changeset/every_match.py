"""Turn an edit whose anchor says ``all: true`` into one edit for each step that fits."""

from msgspec.structs import replace

from gxsmith.edit.anchors import Selector, anchor_path, find_workflow, fits_selector
from gxsmith.edit.blocked import Blocked
from gxsmith.edit.kinds import Edit
from gxsmith.workflow import Step, Workflow

__all__ = ["edits_for_every_match", "means_every_match"]


def means_every_match(edit: Edit) -> bool:
    """Whether an edit's step anchor ends in a selector with ``all: true``."""
    path = anchor_path(getattr(edit, "step", None))
    return bool(path) and isinstance(path[-1], Selector) and path[-1].all


def edits_for_every_match(edit: Edit, workflow: Workflow) -> list[Edit]:
    """One edit for each step that fits, at any depth below the anchor's level. The list is empty if none does."""
    *outer, selector = anchor_path(getattr(edit, "step", None))
    assert isinstance(selector, Selector)
    try:
        level = find_workflow(workflow, outer)
    except Blocked:
        return []
    steps = [step for step in level.all_steps() if not step.is_input and fits_selector(step, selector)]
    return [replace(edit, step=_by_number(step)) for step in steps]


def _by_number(step: Step) -> list[str | Selector]:
    """An anchor that no earlier edit can shift."""
    return [Selector(index=outer.index) for outer in step.path]
