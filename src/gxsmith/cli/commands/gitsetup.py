"""``gxsmith gitsetup``."""

from pathlib import Path

import click

__all__ = ["command"]


@click.command("gitsetup")
def command() -> None:
    """Let git diff and git merge treat this clone's workflows by their meaning.

    It sets the two drivers in .git/config and .git/info/attributes. No tracked file changes.

    \b
    Examples:
      gxsmith gitsetup
    """
    from gxsmith.remote.git_drivers import install_drivers

    click.echo(f"git now compares and merges workflows with gxsmith; the patterns are in {install_drivers(Path())}")
