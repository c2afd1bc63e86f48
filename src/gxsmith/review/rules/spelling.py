"""Likely typos in the names that users see."""

from collections.abc import Iterator
from functools import cache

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
    tool_words = cache(lambda: _words_of_tools(workflow))
    for what, label, step, output in _names(workflow):
        for word, meant in typos(label):
            if letters(word) in tool_words():
                continue
            message = f"{what} {quoted(label)} has {quoted(word)}, which looks like a typo for {quoted(meant)}"
            facts = {"label": label, "suggestion": label.replace(word, meant)}
            part = output or step
            at = part.at("label") if part else workflow.at("name")
            yield Finding(message, at, step, output=output, facts=facts)


def _names(workflow: Workflow) -> Iterator[tuple[str, str, Step | None, Output | None]]:
    """What messages call each name, the name itself, and the step and output that have it."""
    yield "the name", workflow.name, None, None
    for step in workflow.steps:
        if step.label:
            yield "the input" if step.is_input else "the step", step.label, step, None
    for output in workflow.outputs:
        if output.label:
            yield "the output", output.label, output.source.step, output


def _words_of_tools(workflow: Workflow) -> set[str]:
    names = [f"{step.tool.name} {step.name or ''}" for step in workflow.all_steps() if step.tool]
    return {letters(word) for name in names for word in name.replace("_", " ").split()}
