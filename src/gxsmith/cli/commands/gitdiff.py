"""``gxsmith gitdiff``."""

import os

import click

__all__ = ["command"]


@click.command("gitdiff", context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", metavar="PATH OLD ID MODE NEW ID MODE [NEW_PATH NOTE]", nargs=-1)
def command(arguments: tuple[str, ...]) -> None:
    """Let git diff show what changed in a workflow's meaning.

    Git runs this as a diff driver and gives the arguments. A file that is no sound workflow is compared line by line.
    The exit code is 0 even when the versions differ, since git stops at any other.

    \b
    Examples:
      git config diff.galaxy.command "gxsmith gitdiff --"
      echo "*.ga diff=galaxy" >> .gitattributes
    """
    from gxsmith.render.git_diff import Side, git_diff_text
    from gxsmith.render.terminal import shown

    if len(arguments) == 1:
        click.echo(f"{shown(arguments[0])} has a merge conflict.")
        return
    if len(arguments) not in (7, 8, 9):
        raise click.UsageError("Git gives 7 or 9 arguments. To compare two files yourself, use `gxsmith diff`.")
    path, old, _, old_mode, new, _, new_mode, *moved = arguments
    text = git_diff_text(Side(path, old, old_mode), Side(moved[0] if moved else path, new, new_mode))
    is_paged = "GIT_PAGER_IN_USE" in os.environ  # standard output is then a pipe that ends on a terminal
    click.echo(text, color=False if os.environ.get("NO_COLOR") else is_paged or None)
