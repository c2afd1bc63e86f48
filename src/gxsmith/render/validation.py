"""Validation results for the terminal and as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from gxsmith.errors import Location
from gxsmith.foundry.files.validation_result import ValidationResult
from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown

if TYPE_CHECKING:
    from gxsmith.foundry.files.summary import Summary

__all__ = ["summary_notes", "validation_json", "validation_text"]


def validation_json(results: Sequence[ValidationResult]) -> str:
    """The Foundry's validation result for one file. For several, a list of those under ``results``."""
    status = "fail" if any(result.status == "fail" for result in results) else "pass"
    value = results[0] if len(results) == 1 else {"version": 1, "status": status, "results": results}
    return json.dumps(msgspec.to_builtins(value), indent=2)


def validation_text(results: Sequence[ValidationResult]) -> str:
    """Each diagnostic as ``file:line: severity: message [check]``, then the verdict, then what was not checked."""
    lines = [line for result in results for line in _lines(result)]
    if len(results) == 1:
        risks = results[0].residual_runtime_risks
        lines += [f"  not checked: {shown(risk.risk)} ({risk.settled_by})" for risk in risks]
    else:
        failed = sum(result.status == "fail" for result in results)
        lines.append(f"{len(results)} files: {len(results) - failed} pass, {failed} fail")
        if any("definitions" in risk.risk for result in results for risk in result.residual_runtime_risks):
            lines.append("  not checked: tool steps that have no definition (--format json lists them for each file)")
        lines.append("  not checked: whether the tests pass (gxsmith test)")
    return "\n".join(lines)


def summary_notes(summary: "Summary") -> Iterator[str]:
    """What whoever made a summary should know about it."""
    if summary.documents.validation.status == "invalid":
        yield f"{coloured('warning')}: the workflow is not valid; gxsmith validate says why"
    for warning in summary.warnings:
        if warning.code in ("conversion-loss", "no-starting-workflow", "import-inlined", "ports-not-declared"):
            yield f"{coloured('warning')}: {shown(': '.join(filter(None, (warning.path, warning.message))))}"


def _lines(result: ValidationResult) -> Iterator[str]:
    for found in result.diagnostics:
        at = shown(str(Location(found.file or result.workflow_path, found.line)))
        yield f"{at}: {coloured(found.severity)}: {shown(found.message)} [{found.check}]"
        if found.hint:
            yield f"  hint: {shown(found.hint)}"
    severities = [found.severity for found in result.diagnostics]
    counts = [counted(n, name) for name in ("error", "warning") if (n := severities.count(name))]
    yield f"{shown(result.workflow_path)}: " + ", ".join([coloured(result.status), *counts])
