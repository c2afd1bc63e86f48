"""``gxsmith show``."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import FILE, format_option
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.command("show")
@click.argument("workflow", type=FILE)
@click.argument("step", required=False)
@format_option
@tool_options(main_shed=False)
def command(workflow: Path, step: str | None, form: str, toolbox: "Toolbox") -> None:
    """List inputs, steps, ports and parameters as a change-set names them.

    STEP keeps only the steps with that label, number or tool. With tool definitions, it also lists unused ports,
    defaults and choices.

    \b
    Examples:
      gxsmith show my-workflow.ga
      gxsmith show my-workflow.ga fastp
    """
    from gxsmith.edit.show import show_workflow
    from gxsmith.render.show import show_lines

    shown = show_workflow(workflow, step, toolbox).to_dict()
    click.echo(json.dumps({"version": 1} | shown, indent=2) if form == "json" else "\n".join(show_lines(shown)))
