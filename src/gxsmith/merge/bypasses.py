"""Warn of a bypass that one side has added, on an input that the other side has rewired."""

from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.graph import feeders

__all__ = ["bypass_advice"]


def bypass_advice(ours: Workflow, theirs: Workflow, merged: Workflow) -> list[str]:
    """A note for each pick_value step that passed on a step's input on its own side, and no longer does."""
    our_picks, their_picks = _picks(ours), _picks(theirs)
    added = {title for title, passes in (our_picks | their_picks).items() if passes}
    added -= our_picks.keys() & their_picks.keys()
    return [
        f"{title} no longer passes on the input of the step that it bypasses; rewire it if it should"
        for title, passes in _picks(merged).items()
        if title in added and not passes
    ]


def _picks(workflow: Workflow) -> dict[str, bool]:
    """The title of each pick_value step, and whether it passes on the input of a step that may be skipped."""
    return {step.full_title: _passes_input_on(step) for step in workflow.all_steps() if step.is_pick}


def _passes_input_on(pick: Step) -> bool:
    inputs = {(source.step, source.port) for step in feeders(pick) if step.when for source in step.sources()}
    return any((source.step, source.port) in inputs for source in pick.sources())
