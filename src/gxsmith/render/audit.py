"""An audit for the terminal, and as JSON."""

import json
from collections import Counter

from gxsmith.audit import Audit
from gxsmith.render.terminal import coloured, shown

__all__ = ["audit_json", "audit_text"]

_MOST = 8


def audit_text(audit: Audit) -> str:
    """Each property with its verdict and evidence, and then the totals."""
    lines = []
    for each in audit.properties:
        lines.append(f"{coloured(each.verdict.ljust(10))}  {each.name}")
        lines += [f"    {shown(evidence.at)}: {shown(evidence.message)}" for evidence in each.evidence[:_MOST]]
        if rest := each.evidence[_MOST:]:
            lines.append(f"    and {len(rest)} more, which --format json lists")
    counts = Counter(each.verdict for each in audit.properties)
    totals = f"{counts['pass']} pass, {counts['fail']} fail, {counts['unverified']} unverified"
    return "\n".join([*lines, "", *map(shown, audit.notes), totals])


def audit_json(audit: Audit) -> str:
    """The whole audit."""
    properties = [
        {
            "name": each.name,
            "verdict": each.verdict,
            "evidence": [{"message": e.message, "file": e.at.file, "line": e.at.line} for e in each.evidence],
        }
        for each in audit.properties
    ]
    return json.dumps({"version": 1, "job": audit.job, "properties": properties, "notes": audit.notes}, indent=2)
