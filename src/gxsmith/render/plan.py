"""A test plan in a few lines for the terminal."""

from collections.abc import Iterator

import click

from gxsmith.foundry.files.test_plan import Plan
from gxsmith.phrases import counted
from gxsmith.render.terminal import coloured, shown

__all__ = ["plan_lines"]


def plan_lines(plan: Plan) -> Iterator[str]:
    """A line for each case, then what is given up, and then what is open."""
    for case in plan.test_cases:
        intents = [intent for output in case.expected_outputs for intent in output.assertion_intent]
        open_values = sum(intent.evidence == "intent" for intent in intents)
        counts = counted(len(intents), "assertion")
        yield f"{case.id}: {case.derived_from}, {counts}" + (f", {open_values} without a value" if open_values else "")
    for omission in plan.omissions:
        yield f"{click.style('omitted', fg='yellow')}: {shown(omission.target)}: {shown(omission.reason)}"
    for item in sorted(plan.unresolved, key=lambda item: item.blocking):
        label = coloured("blocking") if item.blocking else click.style("open", fg="yellow")
        yield f"{label}: {shown(item.description)}"
        if item.blocking and item.suggested_resolution:
            yield f"  hint: {shown(item.suggested_resolution)}"
