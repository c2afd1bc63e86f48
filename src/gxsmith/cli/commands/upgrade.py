"""``gxsmith upgrade``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import dry_run_option, output_option, paths_argument
from gxsmith.cli.output import echo_file, finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.command("upgrade")
@paths_argument
@click.option("--hold", "holds", metavar="TOOL", multiple=True, help="Leave this tool as it is. May be repeated.")
@click.option(
    "--release",
    metavar="VERSION|next|pending",
    help="The release of each folder that changes. By default the next, or the one that git's main branch lacks.",
)
@dry_run_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    show_default=True,
    help="What to print. markdown is each folder's pull request, and json has that with its patch.",
)
@output_option("Write each folder's pull request and change-sets to finish here, even in a dry run.", default=None)
@tool_options(main_shed=True)
def command(
    paths: tuple[Path, ...],
    holds: tuple[str, ...],
    release: str | None,
    dry_run: bool,
    form: str,
    folder: Path | None,
    toolbox: "Toolbox",
) -> None:
    """Move workflows to their tools' newest versions and today's revisions, and raise the release.

    A step stays as it is if a value, a connection or a used output has no place in the new version; the report gives
    the change-set to finish by hand. Lasting holds belong in .gxsmith.yml. Exits with 1 when a step needs a person,
    or could not be checked.

    \b
    Examples:
      gxsmith upgrade my-workflow.ga --dry-run
      gxsmith upgrade workflows --hold multiqc
      gxsmith upgrade workflows/my-workflow --format markdown
    """
    import json

    from gxsmith.document.writing import write_files
    from gxsmith.render.upgrade import upgrade_files, upgrade_lines, upgrade_markdown, upgrade_values
    from gxsmith.upgrade import upgrade_workflows

    upgrade = upgrade_workflows(paths, toolbox, holds=holds, release=release or True, dry_run=True)
    reports = upgrade_files(upgrade, folder) if folder else {}
    if dry_run:
        write_files(dict(reports))
    else:
        upgrade.patch.write(reports)
        upgrade.written = upgrade.patch.paths
    upgrade.written += reports
    if form == "json":
        echo_file(json.dumps(upgrade_values(upgrade), indent=2) + "\n")
    elif form == "markdown":
        echo_file(upgrade_markdown(upgrade))
    elif dry_run:
        echo_file(upgrade.patch.unified())
    for line in upgrade_lines(upgrade):
        click.echo(line, err=dry_run or form != "text")
    finish(failed=not upgrade.is_complete)
