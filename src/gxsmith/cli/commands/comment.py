"""``gxsmith comment``."""

from pathlib import Path

import click

from gxsmith.cli.options import PATH

__all__ = ["command"]


@click.command("comment")
@click.argument("file", type=PATH)
@click.option("--pr", "address", metavar="URL", required=True, help="The pull request to comment on.")
def command(file: Path, address: str) -> None:
    """Keep a review as one comment on a pull request.

    The first run adds the comment, and later runs replace its text. The token in GITHUB_TOKEN or GH_TOKEN must be
    allowed to write to pull requests. Nothing is approved, labelled or merged.

    \b
    Examples:
      gxsmith review --pr galaxyproject/iwc#1366 --format comment -o comment.md
      gxsmith comment comment.md --pr galaxyproject/iwc#1366
    """
    from gxsmith.document.files import read_plain
    from gxsmith.remote.comments import keep_comment
    from gxsmith.remote.github import GitHub

    text = read_plain(file)
    with GitHub() as github:
        click.echo(f"The comment is {keep_comment(github, address, text)}.", err=True)
