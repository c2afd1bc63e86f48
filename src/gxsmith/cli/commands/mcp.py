"""``gxsmith mcp``."""

import gc
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import EXISTING_FOLDER
from gxsmith.cli.tool_options import tool_options
from gxsmith.errors import GxsmithError, Location

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.command("mcp")
@click.option(
    "--root",
    metavar="DIR",
    type=EXISTING_FOLDER,
    help="The only folder that the agent can reach. By default it is the current one.",
)
@click.option("--allow-writes", is_flag=True, help="Let the agent change files in that folder.")
@tool_options(main_shed=False)
def command(root: Path | None, allow_writes: bool, toolbox: "Toolbox") -> None:
    """Offer gxsmith's jobs to an agent, as an MCP server on standard input and output.

    The agent's client starts this command. The tools stay inside one folder, and cannot post to GitHub or run a
    command. No server is contacted unless you name one.

    \b
    Examples:
      gxsmith mcp --root ~/iwc
      gxsmith mcp --root ~/iwc --allow-writes --tool-dir ~/tools-iuc
    """
    if root is None and Path.home().resolve().is_relative_to(Path.cwd()):  # where desktop clients start a server
        hint = "name the folder of your workflows with --root"
        raise GxsmithError("the current folder holds all of your files", Location(str(Path.cwd())), hint)
    try:
        from gxsmith.mcp.server import serve
    except ImportError as error:
        message = f"the server needs version 2 of the MCP SDK: {error}"
        raise GxsmithError(message, hint="install it with: pip install 'gxsmith[mcp]'") from None
    given = click.get_current_context().params
    sources = given["sheds"], given["galaxy_url"], [folder.resolve() for folder in given["folders"]]
    another = partial(type(toolbox), *sources, galaxy_key=os.environ.get("GALAXY_API_KEY"), offline=toolbox.offline)
    gc.set_threshold(50_000, 2, 5)  # unlike a command, a server lives long enough for old garbage to matter
    serve(root or Path(), allow_writes, another, is_online=any(sources[:2]) and not toolbox.offline)
