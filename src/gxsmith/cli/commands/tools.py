"""``gxsmith tools``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import format_option, paths_argument
from gxsmith.cli.output import echo_file, finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.group("tools")
def command() -> None:
    """Fetch the tool definitions that workflows need into the cache.

    \b
    Examples:
      gxsmith tools fetch workflows
    """


@command.command("fetch")
@paths_argument
@click.option("--pinned-only", is_flag=True, help="Leave out the newer versions that upgrade would move to.")
@format_option
@tool_options(main_shed=True)
def fetch(paths: tuple[Path, ...], pinned_only: bool, form: str, toolbox: "Toolbox") -> None:
    """Fill the cache for these workflows, so that other commands can check their tools with no network.

    Run it again to resume. With --offline it only says what the cache lacks. Exits with 1 when anything is missing.

    \b
    Examples:
      gxsmith tools fetch workflows
      gxsmith tools fetch my-workflow.ga --galaxy-url https://usegalaxy.eu
    """
    import json

    from gxsmith.render.fetch import fetched_lines, fetched_values
    from gxsmith.tools.fetch import fetch_tools

    fetched = fetch_tools(paths, toolbox, newest=not pinned_only)
    if form == "json":
        echo_file(json.dumps(fetched_values(fetched), indent=2) + "\n")
    else:
        click.echo("\n".join(fetched_lines(fetched)))
    finish(failed=not fetched.is_complete)
