"""``gxsmith update``."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.export_options import base_option
from gxsmith.cli.options import FILE, dry_run_option, output_option
from gxsmith.cli.output import echo_file, finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]

_NEXT = "next"


class _Update(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A file that follows --release is no version."""
        for position, word in enumerate(args[1:]):
            if args[position] == "--release" and os.path.isfile(word):  # noqa: PTH113 (it never raises)
                args[position] = f"--release={_NEXT}"
        return super().parse_args(ctx, args)


@click.command("update", cls=_Update)
@click.argument("workflow", type=FILE)
@click.argument("changeset", type=FILE)
@base_option
@dry_run_option
@click.option(
    "--release",
    metavar="[VERSION]",
    is_flag=False,
    flag_value=_NEXT,
    help="Raise the release of every workflow in the folder, and add a changelog entry.",
)
@output_option("Also write each Foundry stage's files here.", default=None)
@tool_options(main_shed=True)
def command(
    workflow: Path,
    changeset: Path,
    base: str | None,
    dry_run: bool,
    release: str | None,
    folder: Path | None,
    toolbox: "Toolbox",
) -> None:
    """Make a change-set's edits in a workflow and its tests, and move no other byte.

    It is all or nothing: with a blocked edit, no file changes. In the place of a change-set, give a newer export of
    the workflow to bring in only what has changed since its base. Only a tool edit without a pin uses the network.

    \b
    Examples:
      gxsmith update my-workflow.ga changes.yml --dry-run
      gxsmith update my-workflow.ga changes.yml --release
      gxsmith update my-workflow.ga ~/Downloads/Galaxy-Workflow-export.ga
    """
    from gxsmith.render.edits import update_lines
    from gxsmith.update import update_workflow

    wanted = release == _NEXT or release or False
    update = update_workflow(
        workflow, changeset, base=base, release=wanted, dry_run=dry_run, folder=folder, toolbox=toolbox
    )
    if dry_run:
        echo_file(update.patch.unified())
    click.echo("\n".join(update_lines(update)), err=dry_run or bool(update.edited.blocked))
    finish(failed=not update.is_complete)
