"""The catalogue of checks, from their docstrings."""

from gxsmith.document.markdown import fence
from gxsmith.review.policy import POLICY
from gxsmith.validation import CHECKS, Check

__all__ = ["all_checks", "catalogue_markdown", "check_markdown"]

_INTRODUCTION = """\
# Checks

`gxsmith validate` runs the first group of checks, and `gxsmith review` runs both. This page is made from the checks'
docstrings by `python scripts/write_checks_page.py`, and the tests execute every example.

An example is a list of changes to a clean submission: [top-species-lab](../examples/top-species-lab) where it names
`workflow`, and [top-species](../examples/top-species) otherwise. Each key is a file and then a route into it. The file
is `workflow` (gxformat2), `ga`, `tests` or a path. `<removed>` takes an entry or a file away, `folder` renames the
submission, `target` is the file to check, and `options` are further arguments.
"""


def all_checks() -> dict[str, list[Check]]:
    """The checks of each command."""
    CHECKS.discover("gxsmith.review.rules")
    return {command: [check for check in CHECKS if check.command == command] for command in ("validate", "review")}


def check_markdown(check: Check) -> str:
    """One check's entry: what it asks, why, and its examples."""
    manual = check.manual
    rule = POLICY.checks.get(check.id)
    items = ", ".join(map(str, rule.items)) if rule else ""
    facts = f"Severity: {check.severity}." + (f" Checklist: {items}." if items else "")
    passes = f"Passes:\n\n{fence(manual.passes, 'yaml')}" if manual.passes else "Passes: the clean submission."
    parts = [f"### {check.id}", f"{manual.title} {facts}", manual.reason, "Fails:", fence(manual.fails, "yaml"), passes]
    return "\n\n".join(filter(None, parts))


def catalogue_markdown() -> str:
    """The text of ``docs/checks.md``."""
    parts = [_INTRODUCTION.rstrip()]
    for command, checks in all_checks().items():
        checks = sorted(checks, key=lambda check: check.id)
        index = " · ".join(f"[{check.id}](#{check.id})" for check in checks)
        parts += [f"## Checks of `{command}`", index, *map(check_markdown, checks)]
    return "\n\n".join(parts) + "\n"
