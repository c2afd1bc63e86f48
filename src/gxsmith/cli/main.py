"""The ``gxsmith`` command. Every module of ``commands`` is a subcommand."""

import importlib
import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from gxsmith.cli.output import INTERRUPTED
from gxsmith.cli.streams import guarded_streams
from gxsmith.errors import GxsmithError, Location, suggest

__all__ = ["cli", "main"]

_COMMANDS = Path(__file__).with_name("commands")
_PIPE_CLOSED = 141
_OUTPUT_LOST = 3
_EDITORS = ("apply", "fix", "update", "upgrade")
"""The commands whose result is the files that they write. What they print is only a summary."""


class _Commands(click.Group):
    _chosen: str | None = None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in _COMMANDS.iterdir() if path.suffix == ".py" and path.stem != "__init__")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            self._chosen = cmd_name
            command: click.Command = importlib.import_module(f"gxsmith.cli.commands.{cmd_name}").command
            command.short_help = " ".join((command.help or "").partition("\n\n")[0].split())  # click would cut it off
            return command
        if ctx.resilient_parsing:
            return None
        raise click.UsageError(f"No such command {cmd_name!r}. {suggest(cmd_name, names) or ''}".strip(), ctx)

    def main(self, *args: Any, **options: Any) -> Any:
        with guarded_streams() as printing:
            try:
                return super().main(*args, **options)
            except SystemExit as ending:
                if printing.failure is None:
                    raise
                reason = printing.failure.strerror
                click.echo(f"gxsmith: the files were written, but the output could not be printed: {reason}", err=True)
                _discard_output()
                raise SystemExit(ending.code if self._chosen in _EDITORS else _OUTPUT_LOST) from None

    def invoke(self, ctx: click.Context) -> Any:
        if os.environ.get("NO_COLOR"):
            ctx.color = False
        try:
            _mention_leftovers(ctx.args)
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
    _restart_in_utf8()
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
        raise
    except Exception as error:
        if os.environ.get("GXSMITH_TRACEBACK"):
            raise
        with suppress(OSError):  # standard error may be what failed
            _complain(_explained(error))
        _discard_output()
        sys.exit(2)


def _restart_in_utf8() -> None:
    """File names are UTF-8, as in the files that name them. Python takes that setting only when it starts."""
    if sys.getfilesystemencoding() != "utf-8" and os.name == "posix" and "utf8" not in sys._xoptions:
        os.environ.setdefault("PYTHONIOENCODING", sys.stdout.encoding)  # the terminal's stays
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _discard_output() -> None:
    """Drop what could not be printed, or Python would try again at its exit and change the exit code."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)


def _mention_leftovers(arguments: list[str]) -> None:
    """Warn of the copies that a killed run left in the folders that the arguments name."""
    from gxsmith.document.leftovers import describe_leftovers, leftovers_in

    paths = [Path(word) for word in arguments if os.path.exists(word)]  # noqa: PTH110 (it never raises)
    for folder in dict.fromkeys(path if path.is_dir() else path.parent for path in paths):
        if leftovers_in(folder):
            from gxsmith.document.writing import wait_for_writers

            wait_for_writers(folder)
            if leftovers := leftovers_in(folder):
                click.echo(describe_leftovers(leftovers), err=True)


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
