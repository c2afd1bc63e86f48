"""Reviews as SARIF 2.1.0, for code scanning and for editors."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gxsmith.render.review.places import placed_findings, repository_path, sentence, standing
from gxsmith.review.record import Review, ReviewFinding
from gxsmith.validation import CHECKS

__all__ = ["reviews_sarif"]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def reviews_sarif(reviews: Sequence[Review]) -> str:
    """One run. Findings are its results; recommendations and unverified items are its notifications."""
    findings = placed_findings(reviews)
    rules = {check: index for index, check in enumerate(sorted({finding.check for finding in findings}))}
    notifications = [notification for review in reviews for notification in _notifications(review)]
    run = {
        "tool": {"driver": {"name": "gxsmith", "version": version("gxsmith"), "rules": list(map(_rule, rules))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, rules[finding.check]) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(check_id: str) -> dict[str, Any]:
    """An id with no check comes from an answer, or from someone else's validation result."""
    check = CHECKS.get(check_id)
    manual = check.manual if check else None
    title = manual.title if manual else "A finding in the evidence that was supplied."
    reason = " ".join(manual.reason.split()) if manual else ""
    described = _message(f"{title} {reason}".strip())
    return {"id": check_id, "shortDescription": _message(title), "fullDescription": described, "help": described}


def _result(finding: ReviewFinding, rule: int) -> dict[str, Any]:
    level = "error" if finding.severity == "required" else "warning"
    age = {} if finding.new is None else {"baselineState": "new" if finding.new else "unchanged"}
    return age | {
        "ruleId": finding.check,
        "ruleIndex": rule,
        "level": level if finding.counts else "note",
        "message": _message(sentence(finding)),
        "locations": [_location(finding.file, finding.line)],
        "properties": {"item": finding.item, "severity": finding.severity, "new": finding.new},
    }


def _notifications(review: Review) -> Iterator[dict[str, Any]]:
    where = {} if review.out_of_scope else {"locations": [_location(repository_path(review, review.descriptor), None)]}
    yield {"level": "note", "message": _message(standing(review)), **where}
    for question in review.questions:
        yield {"level": "note", "message": _message(question.text), **where}
    for item in review.unverified:
        text = f"Item {item.item} is unverified: {'; '.join(evidence.text for evidence in item.evidence)}"
        yield {"level": "note", "message": _message(text), **where}


def _location(file: str, line: int | None) -> dict[str, Any]:
    """Code scanning wants a line, so a finding on a whole file is put on its first."""
    is_whole = Path(file).is_absolute()
    artifact = {"uri": Path(file).as_uri()} if is_whole else {"uri": quote(os.fsencode(file)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line or 1}}}


def _message(text: str) -> dict[str, str]:
    """In SARIF, braces make a placeholder and ``[text](address)`` makes a link."""
    plain = re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text
    return {"text": plain.replace("{", "{{").replace("}", "}}")}
