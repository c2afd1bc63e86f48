"""``gxsmith upgrade``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import dry_run_option, paths_argument
from gxsmith.cli.output import echo_file, finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.command("upgrade")
@paths_argument
@click.option("--hold", "holds", metavar="TOOL", multiple=True, help="Leave this tool as it is. May be repeated.")
@dry_run_option
@tool_options(main_shed=True)
def command(paths: tuple[Path, ...], holds: tuple[str, ...], dry_run: bool, toolbox: "Toolbox") -> None:
    """Move workflows to their tools' newest versions, and raise the release.

    A step stays as it is if a value, a connection or a used output has no place in the new version; the report gives
    the change-set to finish by hand. Exits with 1 when a step needs that, or could not be checked.

    \b
    Examples:
      gxsmith upgrade my-workflow.ga --dry-run
      gxsmith upgrade workflows --hold multiqc
    """
    from gxsmith.render.upgrade import upgrade_lines
    from gxsmith.upgrade import upgrade_workflows

    upgrade = upgrade_workflows(paths, toolbox, holds=holds, dry_run=dry_run)
    if dry_run:
        echo_file(upgrade.patch.unified())
    for line in upgrade_lines(upgrade):
        click.echo(line, err=dry_run)
    finish(failed=not upgrade.is_complete)
