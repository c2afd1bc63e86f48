"""What the graph shows: inputs without effect, steps whose results nobody gets, and tools that servers lack."""

from gxsmith.errors import quoted
from gxsmith.flow.signatures import Signature
from gxsmith.patterns import lazy_regex
from gxsmith.review.rules.base import Results, check, unknown
from gxsmith.review.subject import ReviewSubject
from gxsmith.review.words import any_of
from gxsmith.validation.finding import Finding
from gxsmith.validation.rules.unused import unused_input_findings
from gxsmith.workflow import Step, Tool
from gxsmith.workflow.drafts import is_sentinel
from gxsmith.workflow.tool_ids import TEST_SHED, ToolId
from gxsmith.workflow.usage import hides_all_results, unused_steps

__all__: list[str] = []

_OTHER_STOCK_TOOL = lazy_regex(any_of("other_stock_tools"))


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

    Public servers install from the main Tool Shed, so the workflow would not run on them. Item 6 is unverified where a
    tool's id names no Tool Shed, Galaxy does not ship that tool, and no definition of it is at hand.

    Fails:
        workflow > steps > Drop the header > tool_id: testtoolshed.g2.bx.psu.edu/repos/someone/trim/trim/1.0
    """
    steps = list(submission.workflow.all_steps()) if submission.workflow else []
    yield from _tools_of_unknown_origin(submission, steps)
    seen = set()
    for step in steps:
        if step.tool and _is_from_test_shed(step.tool) and step.tool.lineage not in seen:
            seen.add(step.tool.lineage)
            message = f"{step.full_title} uses {quoted(step.tool.name)} from the test Tool Shed, {TEST_SHED}"
            hint = "publish the tool on the main Tool Shed, and use that one"
            yield Finding(message, step.at(), step, hint, facts={"tool": step.tool.lineage})


def _tools_of_unknown_origin(submission: ReviewSubject, steps: list[Step]) -> Results:
    bare = {step.tool.id: step for step in reversed(steps) if step.tool and "/repos/" not in (step.tool.id or "")}
    toolbox = submission.toolbox
    for tool_id, step in reversed(bare.items()):
        if not tool_id or not step.tool or step.tool.embedded or is_sentinel(tool_id) or _is_stock(tool_id, step):
            continue
        if not (toolbox and toolbox.has_sources and toolbox.definition(tool_id, step.tool.version).value):
            text = f"{step.full_title} uses {quoted(tool_id)}, which Galaxy does not ship"
            yield unknown(f"{text}; its id names no Tool Shed, so other servers may lack it", step.at("tool_id"), (6,))


def _is_stock(tool_id: str, step: Step) -> bool:
    return Signature(step, None).port_names is not None or _OTHER_STOCK_TOOL.fullmatch(tool_id) is not None


def _is_from_test_shed(tool: Tool) -> bool:
    """Galaxy finds a tool by its id, and Planemo installs it by its repository, so either counts."""
    by_id, by_repository = ToolId.parse(tool.id or "").shed, (tool.repository or {}).get("tool_shed")
    return TEST_SHED in f"{by_id}/{by_repository}".lower().split("/")
