"""The tools that look at workflows: show, summarize, validate and diff."""

from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from gxsmith.diff import diff_workflows
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.edit.show import show_workflow
from gxsmith.foundry.files.summary import SummaryWarning, summary_json
from gxsmith.foundry.files.validation_result import Reported, Risk
from gxsmith.mcp.calls import Call, OutputFolder, Paths, Result, Session, WorkflowPath, Written
from gxsmith.render.diff import diff_values, verdict
from gxsmith.summary import summarize_workflow
from gxsmith.validation import validate_workflows

__all__ = ["DiffTool", "ShowTool", "SummarizeTool", "ValidateTool"]

Version = Annotated[str, Meta(description="A workflow file, or REF:path for a version in git, as in HEAD:my.ga.")]


class ShowResult(Result, kw_only=True):
    inputs: list[dict[str, Any]] = []
    steps: list[dict[str, Any]] = []
    outputs: list[dict[str, Any]] = []


class ShowTool(Call, kw_only=True):
    """List a workflow's inputs, steps, ports, parameters and outputs, each named as a change-set must name it.

    Call this before you write a change-set. In a large workflow, get the `outline` first, and then one `step`.
    """

    name = "show"
    uses_tools = True

    workflow: WorkflowPath
    step: Annotated[str, Meta(description="Keep only the steps with this label, number or tool.")] = ""
    outline: Annotated[bool, Meta(description="Give only the name and the tool of each step.")] = False

    def run(self, session: Session) -> ShowResult:
        with session.toolbox() as toolbox:
            tools = None if self.outline else toolbox
            shown = ShowResult(**show_workflow(session.path(self.workflow), self.step or None, tools).to_dict())
        if self.outline:
            shown.steps = [{key: step[key] for key in ("step", "tool", "type") if key in step} for step in shown.steps]
        return shown


class SummarizeResult(Written, kw_only=True):
    validation: str
    warnings: list[SummaryWarning]
    summary: str | None = None
    starting_workflow: str | None = None


class SummarizeTool(Call, kw_only=True):
    """Make the summary and the gxformat2 starting workflow that Galaxy Workflow Foundry stages take.

    Both are long. To learn what is in a workflow, use `show`.
    """

    name = "summarize"
    writes = True

    workflow: WorkflowPath
    output: OutputFolder = ""

    def run(self, session: Session) -> SummarizeResult:
        done = summarize_workflow(session.path(self.workflow), session.output(self.output))
        result = SummarizeResult(validation=done.summary.documents.validation.status, warnings=done.summary.warnings)
        result.written = list(map(str, done.written))
        if not done.written:
            result.summary, result.starting_workflow = summary_json(done.summary), done.starting
        return result


class ValidateResult(Result, kw_only=True):
    status: Literal["pass", "fail"]
    checked: int
    failed: list[str]
    diagnostics: list[Reported]
    not_checked: list[Risk]


class ValidateTool(Call, kw_only=True):
    """Find errors and warnings in workflows, drafts and their tests, each with its file and line. Errors come first.

    No test is run. `not_checked` says what a pass does not cover.
    """

    name = "validate"
    uses_tools = True

    paths: Paths

    def run(self, session: Session) -> ValidateResult:
        with session.toolbox() as toolbox:
            results = validate_workflows(map(session.path, self.paths), toolbox)
        failed = [result.workflow_path for result in results if result.status == "fail"]
        diagnostics = [found for result in results for found in result.diagnostics]
        risks = [
            structs.replace(risk, risk=f"{result.workflow_path}: {risk.risk}") if len(results) > 1 else risk
            for result in results
            for risk in result.residual_runtime_risks
        ]
        return ValidateResult(
            status="fail" if failed else "pass",
            checked=len(results),
            failed=failed,
            diagnostics=sorted(diagnostics, key=lambda found: found.severity != "error"),
            not_checked=risks,
        )


class DiffResult(Result, kw_only=True):
    verdict: str
    changes: list[dict[str, Any]] | None = None
    changeset: str | None = None


class DiffTool(Call, kw_only=True):
    """Compare two workflows, in either format, by what they mean. Layout and numbering are set apart."""

    name = "diff"
    uses_tools = True

    old: Version
    new: Version
    as_changeset: Annotated[bool, Meta(description="Return the change-set that turns old into new.")] = False

    def run(self, session: Session) -> DiffResult:
        with session.toolbox() as toolbox:
            comparison = diff_workflows(session.version(self.old), session.version(self.new), toolbox)
            if not self.as_changeset:
                return DiffResult(verdict=verdict(comparison), changes=diff_values(comparison)["changes"])
            derived = derive_changeset(comparison, toolbox)
        notes = [f"edit {outcome.number} would be blocked: {outcome.reason}" for outcome in derived.blocked]
        notes = notes or [f"the change-set leaves out: {change.sentence}" for change in derived.left]
        return DiffResult(verdict=verdict(comparison), changeset=derived.changeset.to_yaml(), notes=notes)
