"""Checks of a workflow's report."""

import re
from collections.abc import Iterator, Sequence

from gxsmith.errors import quoted, suggest
from gxsmith.patterns import lazy_regex
from gxsmith.validation.finding import Finding
from gxsmith.validation.report_syntax import ARGUMENT_VALUE, DIRECTIVE_ARGUMENTS, LONGEST_QUOTE, is_bare_directive
from gxsmith.validation.subject import ERROR, WARNING, Subject, check, place_of
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.mentions import report_mentions

__all__: list[str] = []

# history_dataset_name(output="Top species")
_CALL = lazy_regex(rf"(\w+)\s*\((?:\s*[\w|]+\s*=\s*{ARGUMENT_VALUE}\s*(?:,(?!\s*\))|(?=\))))*\s*\)")
# The text between a line "```galaxy" and the next fence, and that fence unless the report ends first
_BLOCK = lazy_regex(r"^```[ \t]*galaxy[ \t\r]*\n(.*?)(^```|\Z)", re.MULTILINE | re.DOTALL)


def _in_report(workflow: Workflow, message: str, hint: str | None = None) -> Finding:
    """Galaxy never shows a subworkflow's report, so a fault there is only a warning."""
    at = workflow.at("report") if workflow.place else place_of(workflow)
    if workflow.parent:
        return Finding(f"the report of {workflow.parent.full_title} {message}", at, workflow.parent, hint, WARNING)
    return Finding(f"the report {message}", at, hint=hint)


@check("report-stale", ERROR)
def report_stale(subject: Subject) -> Iterator[Finding]:
    """The report names only inputs, outputs and steps that exist.

    After a label changes, the report of every run has an error where that result should be.

    Fails:
        ga > report > markdown: ${galaxy history_dataset_name(output="Top rows")}
    Passes:
        ga > report > markdown: ${galaxy history_dataset_name(output="Top species")}
    """
    for workflow in subject.workflows:
        report = workflow.metadata.get("report", "")
        mentions = dict.fromkeys((one.kind, one.label) for one in report_mentions(report))
        if not mentions:
            continue
        parts: dict[str, Sequence[Step | Output]]
        parts = {"input": workflow.inputs, "output": workflow.outputs, "step": workflow.steps}
        labels = {kind: {part.label: None for part in found if part.label} for kind, found in parts.items()}
        for kind, label in mentions:
            if label not in labels[kind]:
                message = f"shows the {kind} {quoted(label)}, and no {kind} has that label"
                yield _in_report(workflow, message, suggest(label, labels[kind]))


@check("report-directive", ERROR)
def report_directive(subject: Subject) -> Iterator[Finding]:
    """Each `galaxy` block of the report is closed, and holds one directive that Galaxy knows.

    Galaxy cannot show the report otherwise.

    Fails:
        ga > report > markdown: "```galaxy\\ninvocation_output()\\n```"
    Passes:
        ga > report > markdown: "```galaxy\\ninvocation_outputs()\\n```"
    """
    for workflow in subject.workflows:
        for block in _BLOCK.finditer(workflow.metadata.get("report", "")):
            text = block[1].strip()
            if is_bare_directive(text) and block[2]:
                continue
            call = _CALL.fullmatch(text)
            if not block[2]:
                yield _in_report(workflow, 'has a "galaxy" block that is never closed')
            elif text and not call:
                yield _in_report(workflow, f"has a block that is not one directive: {quoted(text[:LONGEST_QUOTE])}")
            elif call and call[1] not in DIRECTIVE_ARGUMENTS:
                message = f"uses {quoted(call[1])}, which is not a directive"
                yield _in_report(workflow, message, suggest(call[1], sorted(DIRECTIVE_ARGUMENTS)))
