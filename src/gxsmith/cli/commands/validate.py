"""``gxsmith validate``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import format_option, paths_argument
from gxsmith.cli.output import finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.command("validate")
@paths_argument
@format_option
@tool_options(main_shed=False)
def command(paths: tuple[Path, ...], form: str, toolbox: "Toolbox") -> None:
    """Find what is wrong with workflows and their tests.

    A PATH is a workflow, a draft, a test file, a summary, or a folder to search. With tool definitions, parameters
    and ports are checked too. No server is contacted unless you name one. Exits with 1 on errors, and 0 on warnings.

    \b
    Examples:
      gxsmith validate my-workflow.ga
      gxsmith validate workflows/ --tool-dir ../tools
      gxsmith validate my-workflow.ga --format json > galaxy-workflow-validation-result.json
    """
    from gxsmith.render.validation import validation_json, validation_text
    from gxsmith.validation import validate_workflows

    results = validate_workflows(paths, toolbox)
    click.echo(validation_json(results) if form == "json" else validation_text(results))
    finish(failed=any(result.status == "fail" for result in results))
