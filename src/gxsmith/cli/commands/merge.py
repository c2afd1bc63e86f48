"""``gxsmith merge``."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gxsmith.cli.options import FILE
from gxsmith.cli.output import finish
from gxsmith.cli.tool_options import tool_options

if TYPE_CHECKING:
    from gxsmith.diff.three_way import Side
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["command"]


@click.command("merge")
@click.argument("versions", metavar="BASE OURS THEIRS", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", type=FILE, help="Write the result here, and not to OURS.")
@click.option("--prefer", type=click.Choice(["ours", "theirs"]), help="Let this side win every conflict.")
@click.option("--name", metavar="PATH", type=FILE, help="The workflow's own path, where the three are git's copies.")
@tool_options(main_shed=False)
def command(
    versions: tuple[str, ...], output: Path | None, prefer: "Side | None", name: Path | None, toolbox: "Toolbox"
) -> None:
    """Merge two versions of a workflow by what they mean, and write the result to OURS.

    Their changes since BASE come in, and no other byte of ours moves. A conflict is named and keeps our side, so the
    file stays valid, and the exit code is 1. One FILE in the place of the three means its conflict in git's index.

    \b
    Examples:
      gxsmith merge base.ga ours.ga theirs.ga -o merged.ga
      gxsmith merge my-workflow.ga --prefer theirs
    """
    from gxsmith.merge import merge_workflows
    from gxsmith.render.merge import merge_lines

    if len(versions) == 1:
        versions = tuple(f":{stage}:{versions[0]}" for stage in (1, 2, 3))
    if len(versions) != 3:
        raise click.UsageError("Give BASE, OURS and THEIRS, or one file that git has a conflict in.")
    base, ours, theirs = versions
    merge = merge_workflows(base, ours, theirs, toolbox, prefer=prefer, output=output, name=name)
    path = name or merge.written[0]
    is_in_git = name is not None or ours.startswith(":2:")
    lines = merge_lines(merge, path, is_in_git=is_in_git, has_preferred=prefer is not None)
    click.echo("\n".join(lines), err=not merge.is_complete)
    finish(failed=not merge.is_complete)
