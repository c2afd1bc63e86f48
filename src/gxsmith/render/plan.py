"""A test plan in a few lines for the terminal."""

from collections.abc import Iterator

import click

from gxsmith.artifacts.test_plan import Plan

__all__ = ["plan_lines"]


def plan_lines(plan: Plan) -> Iterator[str]:
    """A line for each case, then what is given up, and then what is open."""
    for case in plan.test_cases:
        intents = [intent for output in case.expected_outputs for intent in output.assertion_intent]
        open_values = sum(intent.evidence == "intent" for intent in intents)
        counts = f"{len(intents)} assertion{'s' * (len(intents) != 1)}"
        yield f"{case.id}: {case.derived_from}, {counts}" + (f", {open_values} without a value" if open_values else "")
    for omission in plan.omissions:
        yield f"{click.style('omitted', fg='yellow')}: {omission.target}: {omission.reason}"
    for item in sorted(plan.unresolved, key=lambda item: item.blocking):
        label = click.style("blocking", fg="red", bold=True) if item.blocking else click.style("open", fg="yellow")
        yield f"{label}: {item.description}"
        if item.blocking and item.suggested_resolution:
            yield f"  hint: {item.suggested_resolution}"
