"""Arguments and options that several commands share."""

from pathlib import Path

import click

__all__ = ["FILE", "dry_run_option", "folder_option"]

FILE = click.Path(dir_okay=False, path_type=Path)

folder_option = click.option(
    "-o",
    "--output",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Write the files here, and not in the current folder.",
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Print the patch, and write nothing.")
