"""``gxsmith draft``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import FILE, folder_option
from gxsmith.cli.output import finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.group("draft")
def command() -> None:
    """Work through a Foundry draft: next, resolve, extract.

    \b
    Examples:
      gxsmith draft next galaxy-workflow-draft.gxwf.yml
      gxsmith draft resolve galaxy-workflow-draft.gxwf.yml
      gxsmith draft extract galaxy-workflow-draft.gxwf.yml
    """


@command.command("next")
@click.argument("draft", type=FILE)
def show_next(draft: Path) -> None:
    """Print the next drafty step and its work as JSON, or {"draft": false}."""
    import json

    from msgspec import to_builtins

    from gxsmith.foundry.stages.drafts import next_step

    click.echo(json.dumps(to_builtins(next_step(draft))))


@command.command("resolve")
@click.argument("draft", type=FILE)
@tool_options(main_shed=True)
def resolve(draft: Path, toolbox: "Toolbox") -> None:
    """Make drafty steps concrete from tool definitions, in place.

    A step with several matches, or with a port that could go two ways, stays drafty. Its candidates go to the ledger
    beside the draft, and the exit code is 1. It is also 1 when a plan describes settings in words, which
    are not made.
    """
    from gxsmith.foundry.stages.drafts import resolve_draft
    from gxsmith.render.edits import outcome_lines

    outcomes = resolve_draft(draft, toolbox)
    click.echo("\n".join(outcome_lines(outcomes)) or "The draft has no drafty step.")
    finish(failed=any(outcome.status == "blocked" or outcome.missing for outcome in outcomes))


@command.command("extract")
@click.argument("draft", type=FILE)
@folder_option
@click.option("--finished-part", is_flag=True, help="Leave out unfinished steps and all that depends on them.")
def extract(draft: Path, folder: Path, finished_part: bool) -> None:
    """Write a finished draft as galaxy-workflow.gxwf.yml. A draft with work left is refused."""
    from gxsmith.foundry.stages.drafts import extract_workflow
    from gxsmith.render.terminal import shown

    extracted = extract_workflow(draft, folder, finished_part=finished_part)
    messages = [f"{fault.location}: {fault.message}" for fault in extracted.faults]
    messages += [f"left out: {title}" for title in extracted.dropped]
    messages += [f"note: {note}" for note in extracted.notes]
    if extracted.text is None:
        messages += [f"{step.location}: {step.full_title} has work left" for step in extracted.unfinished]
        hint = "run gxsmith draft resolve, or ask for --finished-part" if extracted.unfinished else "mend the draft"
        messages.append(f"Nothing was written: {hint}.")
    for message in messages:
        click.echo(shown(message), err=True)
    if extracted.written:
        click.echo(extracted.written)
    finish(failed=extracted.text is None)
