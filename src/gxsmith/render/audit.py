"""An audit for the terminal, and as JSON."""

import json
import re
from collections import Counter

from gxsmith.audit import Audit
from gxsmith.audit.records import AuditEvidence
from gxsmith.patterns import lazy_regex
from gxsmith.render.terminal import coloured, shown

__all__ = ["audit_json", "audit_text"]

_MOST = 8
_PASSAGE = lazy_regex("\u201c.{40,}\u201d")  # a long quotation from one of the files


def audit_text(audit: Audit) -> str:
    """Each property with its verdict and evidence, and then the totals. Nothing is said or quoted twice."""
    lines = []
    said: set[AuditEvidence] = set()
    passages: set[str] = set()

    def once(passage: re.Match[str]) -> str:
        is_new = passage[0] not in passages
        passages.add(passage[0])
        return passage[0] if is_new else "(quoted above)"

    for each in audit.properties:
        lines.append(f"{coloured(each.verdict.ljust(10))}  {each.name}")
        new = [evidence for evidence in each.evidence if evidence not in said]
        if places := dict.fromkeys(shown(evidence.at) for evidence in each.evidence if evidence in said):
            lines.append(f"    as above: {', '.join(places)}")
        lines += [f"    {shown(one.at)}: {shown(_PASSAGE.sub(once, one.message))}" for one in new[:_MOST]]
        said.update(new[:_MOST])
        if rest := new[_MOST:]:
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
