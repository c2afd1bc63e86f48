"""``gxsmith apply``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import FILE, folder_option
from gxsmith.cli.output import finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.command("apply")
@click.argument("workflow", type=FILE)
@click.argument("changeset", type=FILE)
@folder_option
@tool_options(main_shed=False)
def command(workflow: Path, changeset: Path, folder: Path, toolbox: "Toolbox") -> None:
    """Turn a workflow and a change-set into a Foundry draft and ledger.

    The input is never touched, and tool edits stay drafty. An edit that cannot be done whole becomes an entry of the
    ledger; the others proceed, and the exit code is 1. For a Markdown change-set, the open questions are written to
    galaxy-workflow-changeset.questions.yml: complete it, and give it as CHANGESET. To change your own file, use update.

    \b
    Examples:
      gxsmith apply starting-galaxy-workflow.gxwf.yml galaxy-workflow-changeset.md
      gxsmith apply my-workflow.ga changes.yml -o run
    """
    from gxsmith.foundry.stages.apply import apply_changeset
    from gxsmith.render.edits import outcome_lines
    from gxsmith.render.terminal import shown

    applied = apply_changeset(workflow, changeset, folder, toolbox)
    for line in [*outcome_lines(applied.edited.outcomes), *(f"wrote {shown(path)}" for path in applied.written)]:
        click.echo(line)
    for note in [*applied.notes, *(fault.message for fault in applied.edited.warnings)]:
        click.echo(f"note: {shown(note)}", err=True)
    finish(failed=applied.edited.blocked)
