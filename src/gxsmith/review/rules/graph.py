"""What the graph shows: inputs without effect, steps whose results nobody gets, and tools that servers lack."""

from gxsmith.errors import quoted
from gxsmith.review.rules.base import Results, check
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.validation.rules.unused import unused_input_findings
from gxsmith.workflow import Tool
from gxsmith.workflow.tool_ids import TEST_SHED, ToolId
from gxsmith.workflow.usage import hides_all_results, unused_steps

__all__: list[str] = []


@check("input-effect")
def input_effect(submission: ReviewSubject) -> Results:
    """Every input of the run form has an effect.

    This is validation's `input-unused`. A user who sets such an input gets the results of another value, and no error.

    Fails:
        workflow > inputs > Minimum count: {type: int, default: 2}
    """
    if submission.written:  # a summary holds neither the report nor every action
        yield from unused_input_findings(submission.written)


@check("step-unused")
def step_unused(submission: ReviewSubject) -> Results:
    """The results of every step go to another step, an output or the report.

    A result that is renamed or tagged, and not hidden, is meant to be found in the history, and counts as used. A tool
    without outputs is left alone. So is a workflow without outputs, unless the step hides all that it makes.

    Fails:
        workflow > steps > Spare copy: {tool_id: cat1, in: {input1: Sighting table}}
    """
    workflow = submission.written
    if workflow is None:
        return
    for level in workflow.walk():
        if any(source.step is None for source in level.sources()):
            continue
        for step in unused_steps(level):
            if hides_all_results(step):
                message = f"{step.full_title} feeds no step or output and hides its results, so nobody gets them"
            elif workflow.outputs:
                message = f"{step.full_title} feeds no step or output, so its results are only left in the history"
            else:
                continue
            yield Finding(message, step.at(), step, "make one of its results an output, or remove the step")


@check("tool-test-shed")
def tool_test_shed(submission: ReviewSubject) -> Results:
    """No tool comes from the test Tool Shed.

    Public servers install from the main Tool Shed, so the workflow would not run on them.

    Fails:
        workflow > steps > Drop the header > tool_id: testtoolshed.g2.bx.psu.edu/repos/someone/trim/trim/1.0
    """
    steps = submission.workflow.all_steps() if submission.workflow else ()
    seen = set()
    for step in steps:
        if step.tool and _is_from_test_shed(step.tool) and step.tool.lineage not in seen:
            seen.add(step.tool.lineage)
            message = f"{step.full_title} uses {quoted(step.tool.name)} from the test Tool Shed, {TEST_SHED}"
            hint = "publish the tool on the main Tool Shed, and use that one"
            yield Finding(message, step.at(), step, hint, facts={"tool": step.tool.lineage})


def _is_from_test_shed(tool: Tool) -> bool:
    """Galaxy finds a tool by its id, and Planemo installs it by its repository, so either counts."""
    by_id, by_repository = ToolId.parse(tool.id or "").shed, (tool.repository or {}).get("tool_shed")
    return TEST_SHED in f"{by_id}/{by_repository}".lower().split("/")
