"""``gxsmith update``."""

import sys
from pathlib import Path
from typing import Any

import click

from gxsmith.cli.export_options import base_option
from gxsmith.cli.options import paths_argument
from gxsmith.cli.updating import UpdatingCommand, run_update, update_options

__all__ = ["command"]


@click.command("update", cls=UpdatingCommand)
@paths_argument
@click.argument("changeset", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@base_option
@update_options
def command(paths: tuple[Path, ...], changeset: Path, **options: Any) -> None:
    """Make a change-set's edits in workflows and their tests, and move no other byte.

    It is all or nothing: with a blocked edit, no file changes. Of several workflows, or those in a folder, one that
    has nothing that the edits name is passed over. CHANGESET may be - for standard input. For one workflow it may be
    an export, of which only the changes since its base come in. Only a tool edit without a pin uses the network.

    \b
    Examples:
      gxsmith update my-workflow.ga changes.yml --dry-run
      gxsmith update workflows/ changes.yml --release
      gxsmith update my-workflow.ga ~/Downloads/Galaxy-Workflow-export.ga
    """
    if str(changeset) == "-":
        from gxsmith.changesets import parse_changeset
        from gxsmith.document.files import decode
        from gxsmith.document.limits import MAX_BYTES

        text = decode(sys.stdin.buffer.read(MAX_BYTES + 1), "standard input")
        run_update(paths, parse_changeset(text, "standard input"), **options)
    else:
        run_update(paths, changeset, **options)
