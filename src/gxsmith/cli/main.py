"""The ``gxsmith`` command. Every module of ``commands`` is a subcommand."""

import gc
import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from gxsmith.cli.output import INTERRUPTED
from gxsmith.errors import GxsmithError, Location, suggest

__all__ = ["cli", "main"]

_PIPE_CLOSED = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            command: click.Command = importlib.import_module(f"gxsmith.cli.commands.{cmd_name}").command
            command.short_help = " ".join((command.help or "").partition("\n\n")[0].split())  # click would cut it off
            return command
        if ctx.resilient_parsing:
            return None
        raise click.UsageError(f"No such command {cmd_name!r}. {suggest(cmd_name, names) or ''}".strip(), ctx)

    def invoke(self, ctx: click.Context) -> Any:
        if os.environ.get("NO_COLOR"):
            ctx.color = False
        try:
            return super().invoke(ctx)
        except GxsmithError as error:
            _complain(error)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise SystemExit(_PIPE_CLOSED) from None  # click would exit with 1, which means a finding


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gxsmith", message="%(package)s %(version)s")
def cli() -> None:
    """Review, change and test Galaxy workflows.

    \b
    Examples:
      gxsmith review workflows/my-workflow
      gxsmith update my-workflow.ga changes.yml --release
      gxsmith diff HEAD:my-workflow.ga my-workflow.ga

    The exit code is 1 when a job finds something to mend, and 2 when it cannot run.
    """


def main() -> None:
    """Run the command line."""
    # Parsing makes many objects and little garbage, so frequent collections would only cost time.
    gc.set_threshold(200_000, 50, 100)
    if isinstance(sys.stdout, io.TextIOWrapper):
        if isinstance(sys.stdout.buffer, io.RawIOBase):  # unbuffered, it would not tell of a write that was cut short
            sys.stdout = io.TextIOWrapper(io.BufferedWriter(sys.stdout.buffer), sys.stdout.encoding)
        # A label may not fit the terminal's encoding. What goes to a file or a program is UTF-8, like all our files.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        cli(prog_name="gxsmith")
    except SystemExit as ending:
        if ending.code == _PIPE_CLOSED:
            sys.stdout = None  # or Python would try to flush it again
        gc.freeze()  # the last collection would only free memory that is about to be given back
        raise
    except Exception as error:
        if os.environ.get("GXSMITH_TRACEBACK"):
            raise
        sys.stdout = None
        _complain(_explained(error))
        sys.exit(2)


def _complain(error: GxsmithError) -> None:
    from gxsmith.render.terminal import shown

    click.echo("\n".join(map(shown, str(error).split("\n"))), err=True)


def _explained(error: Exception) -> GxsmithError:
    """What no command foresaw still gets a message, and an exit code that cannot be taken for a finding."""
    if isinstance(error, OSError) and error.strerror:
        return GxsmithError(error.strerror, Location(str(error.filename or "gxsmith")))
    if isinstance(error, MemoryError):
        return GxsmithError("there is not enough memory for this job")
    hint = "please report it, with the output of a run with GXSMITH_TRACEBACK=1"
    return GxsmithError(f"this is a fault in gxsmith: {type(error).__name__}: {error}", hint=hint)
