"""``gxsmith summarize``."""

from pathlib import Path

import click

from gxsmith.cli.options import PATH, folder_option
from gxsmith.cli.output import finish

__all__ = ["command"]


@click.command("summarize")
@click.argument("workflow", type=PATH)
@folder_option
def command(workflow: Path, folder: Path) -> None:
    """Write a workflow's summary and starting workflow, for the Foundry's stages.

    The summary lists inputs, outputs, steps and existing tests. The starting workflow is gxformat2 with every used
    port declared. Exits with 1 when the workflow is too broken to have one.

    \b
    Examples:
      gxsmith summarize my-workflow.ga -o run
      gxsmith summarize workflows/my-workflow
    """
    from gxsmith.render.terminal import shown
    from gxsmith.render.validation import summary_notes
    from gxsmith.summary import summarize_workflow

    done = summarize_workflow(workflow, folder)
    for path in done.written:
        click.echo(path)
    for note in summary_notes(done.summary):
        click.echo(note, err=True)
    for note in done.notes:
        click.echo(f"note: {shown(note)}", err=True)
    finish(failed=done.starting is None)
