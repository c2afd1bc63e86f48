"""What ``update`` and ``edit`` share: their options, and making the edits in one workflow or in many."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gxsmith.cli.options import dry_run_option, output_option
from gxsmith.cli.output import echo_file, finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.edit.changeset.model import ChangeSet
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["UpdatingCommand", "run_update", "update_options"]

_FITTING = "auto"


class UpdatingCommand(click.Command):
    """A command with ``--release [VERSION]``."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Only a version, ``next`` or ``pending`` after --release is its value."""
        for position, word in enumerate(args[1:]):
            is_argument = os.path.exists(word) or "=" in word or word == "-" or _is_kind(word)  # noqa: PTH110 (any text)
            if args[position] == "--release" and is_argument:
                args[position] = f"--release={_FITTING}"
        return super().parse_args(ctx, args)


def _is_kind(word: str) -> bool:
    """Kinds are words, such as ``relabel``. Releases have a digit."""
    return word.replace("-", "").isalpha() and word not in ("next", "pending") and not word.startswith("-")


def update_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """``--dry-run``, ``--release``, ``-o`` and the sources of tool definitions."""
    release = click.option(
        "--release",
        metavar="[VERSION|next|pending]",
        is_flag=False,
        flag_value=_FITTING,
        help="Raise the release of each folder that changes, and add to its changelog. A release that git's main "
        "branch does not have yet is joined; next and pending choose that themselves.",
    )
    output = output_option("For one workflow: also write each Foundry stage's files here.", default=None)
    return dry_run_option(release(output(tool_options(main_shed=True)(command))))


def run_update(
    paths: Sequence[Path],
    changes: "Path | ChangeSet",
    toolbox: "Toolbox",
    *,
    dry_run: bool,
    release: str | None,
    folder: Path | None,
    base: str | None = None,
) -> None:
    """Make the edits, print what became of them, and exit."""
    from gxsmith.render.edits import update_lines, updates_lines
    from gxsmith.update import update_workflow

    wanted = release == _FITTING or release or False
    if len(paths) == 1 and not paths[0].is_dir():
        update = update_workflow(paths[0], changes, folder, toolbox, base=base, release=wanted, dry_run=dry_run)
        patch, lines, is_complete = update.patch, update_lines(update), update.is_complete
        is_blocked = bool(update.edited.blocked)
    elif folder is not None or base is not None:
        raise click.UsageError("-o and --base are for one workflow file.")
    else:
        from gxsmith.update.many import update_workflows

        updates = update_workflows(paths, changes, toolbox, release=wanted, dry_run=dry_run)
        patch, lines, is_complete = updates.patch, updates_lines(updates), updates.is_complete
        is_blocked = not is_complete and not patch
    if dry_run:
        echo_file(patch.unified())
    click.echo("\n".join(lines), err=dry_run or is_blocked)
    finish(failed=not is_complete)
