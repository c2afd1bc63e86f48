"""What several commands do at their end."""

from typing import NoReturn

import click

__all__ = ["INTERRUPTED", "echo_file", "finish"]

INTERRUPTED = 130
"""The exit code after Ctrl-C."""


def echo_file(text: str) -> None:
    """Print a text that is meant for a file or a program: as UTF-8, with its own line ends, and nothing taken out."""
    click.echo(text.encode(errors="backslashreplace"), nl=False)


def finish(*, failed: object) -> NoReturn:
    """Exit with 1 if the job ran and found something wrong, and otherwise with 0."""
    click.get_current_context().exit(1 if failed else 0)
