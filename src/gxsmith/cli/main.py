"""The ``gxsmith`` command. Every module of ``commands`` is a subcommand."""

import gc
import importlib
import io
import sys
from pathlib import Path
from typing import Any

import click

from gxsmith.errors import GxsmithError, suggest

__all__ = ["cli", "main"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            command: click.Command = importlib.import_module(f"gxsmith.cli.commands.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        raise click.UsageError(f"No such command {cmd_name!r}. {suggest(cmd_name, names) or ''}".strip(), ctx)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GxsmithError as error:
            click.echo(str(error), err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gxsmith", message="%(package)s %(version)s")
def cli() -> None:
    """Review, change and test Galaxy workflows.

    \b
    Examples:
      gxsmith review workflows/my-workflow
      gxsmith update my-workflow.ga changes.yml --release
      gxsmith diff HEAD:my-workflow.ga my-workflow.ga

    Exit codes: 0 fine; 1 required fixes, a failed check or a blocked edit; 2 could not run.
    """


def main() -> None:
    """Run the command line."""
    # Parsing makes many objects and little garbage, so frequent collections would only cost time.
    gc.set_threshold(200_000, 50, 100)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label may not fit the terminal's encoding
    cli(prog_name="gxsmith")
