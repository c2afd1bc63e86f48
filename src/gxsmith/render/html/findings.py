"""Findings as a page lists them: nearly equal ones together, and commands set as code."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

if TYPE_CHECKING:
    from gxsmith.review.record import ReviewFinding

__all__ = ["check_titles", "grouped", "with_code"]

# In `run `gxsmith fix` on "a `b`"`, the command is code. The label is the user's text, and keeps its backticks.
_QUOTED_OR_CODE = re.compile(r'"[^"]*"|`([^`"]+)`')


def grouped(findings: "Sequence[ReviewFinding]") -> "list[list[ReviewFinding]]":
    """The findings of each check, in the order in which the checks first come."""
    groups: dict[tuple[str, str], list[ReviewFinding]] = {}
    for finding in findings:
        groups.setdefault((finding.check, finding.severity), []).append(finding)
    return list(groups.values())


def with_code(text: str) -> Markup:
    """A message or hint as HTML, with each part between backticks in a ``code`` element."""
    pieces, done = [], 0
    for match in _QUOTED_OR_CODE.finditer(text):
        if match[1]:
            pieces += [escape(text[done : match.start()]), Markup("<code>{}</code>").format(match[1])]
            done = match.end()
    return Markup().join([*pieces, text[done:]])


def check_titles() -> dict[str, str]:
    """What each check asks for, in a sentence."""
    from gxsmith.render.checks import all_checks

    return {check.id: check.manual.title for checks in all_checks().values() for check in checks}
