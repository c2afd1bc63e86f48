"""The option of the commands that read an export from Galaxy."""

import click

__all__ = ["base_option"]

base_option = click.option(
    "--base",
    metavar="FILE|REF",
    help="The version that the export was made from. By default it is looked for in the file's git history.",
)
