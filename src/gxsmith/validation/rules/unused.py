"""An input that the run form asks for in vain."""

from collections.abc import Iterator

from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import WARNING, Subject, check, place_of
from gxsmith.workflow import Workflow
from gxsmith.workflow.graph import consumers
from gxsmith.workflow.usage import unused_inputs

__all__ = ["unused_input_findings"]


@check("input-unused", WARNING)
def input_unused(subject: Subject) -> Iterator[Finding]:
    """Every input feeds something.

    Galaxy asks for the value, ignores it, and runs without an error. An input is used when it feeds a step, is a
    labelled output, or is named in the report or in a `${label}`. A draft is not checked.

    Fails:
        workflow > inputs > Minimum count: {type: int, default: 2}
    """
    if not subject.workflow.is_draft:
        yield from unused_input_findings(subject.workflow)


def unused_input_findings(workflow: Workflow) -> Iterator[Finding]:
    """A finding for each input of the run form that has no effect."""
    unused = unused_inputs(workflow)
    if not unused or any(source.step is None for source in workflow.sources()):  # a broken reference may mean the input
        return
    fed = consumers(workflow)
    for step in unused:
        message = f"the {step.title} feeds nothing, so its value has no effect"
        if links := fed[step]:
            message = f"the {step.title} goes to {links[0][0].title} and feeds nothing there, so it has no effect"
        yield Finding(message, place_of(workflow, step), step, "connect it to the step that needs it, or remove it")
