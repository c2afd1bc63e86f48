"""Likely typos in the names that users see."""

from gxsmith.errors import quoted
from gxsmith.phrases import letters
from gxsmith.review.heuristics.typos import typos
from gxsmith.review.rules.base import Results, check
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Output, Step, Workflow

__all__: list[str] = []


@check("label-typo")
def label_typo(submission: ReviewSubject) -> Results:
    """The workflow's name and the labels of its inputs, outputs and steps have no likely typo.

    A word is reported when it is one slip away from a common word of the field, and is neither English nor part of
    the name of one of the workflow's tools. A typo in a rare word is not found.

    Fails:
        workflow > inputs > Refrence genome: {type: data}
    """
    if (workflow := submission.workflow) is None:
        return
    yield from _findings(workflow, "the name", workflow.name)
    for step in workflow.steps:
        if step.label:
            yield from _findings(workflow, "the input" if step.is_input else "the step", step.label, step)
    for output in workflow.outputs:
        if output.label:
            yield from _findings(workflow, "the output", output.label, output.source.step, output)


def _findings(
    workflow: Workflow, what: str, label: str, step: Step | None = None, output: Output | None = None
) -> Results:
    for word, meant in typos(label):
        if not _names_a_tool(word, workflow):
            message = f"{what} {quoted(label)} has {quoted(word)}, which looks like a typo for {quoted(meant)}"
            facts = {"label": label, "suggestion": label.replace(word, meant)}
            part = output or step
            at = part.at("label") if part else workflow.at("name")
            yield Finding(message, at, step, output=output, facts=facts)


def _names_a_tool(word: str, workflow: Workflow) -> bool:
    names = [f"{step.tool.name} {step.name or ''}" for step in workflow.all_steps() if step.tool]
    return any(letters(word) == letters(part) for name in names for part in name.replace("_", " ").split())
