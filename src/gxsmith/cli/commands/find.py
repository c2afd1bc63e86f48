"""``gxsmith find``."""

from pathlib import Path

import click

from gxsmith.cli.options import format_option, paths_argument
from gxsmith.cli.output import finish

__all__ = ["command"]


@click.command("find")
@paths_argument
@click.option("--tool", help="The tool's short id, its whole id with or without the version, or its repository.")
@click.option("--version", help="The tool's version.")
@click.option("--parameter", help="A parameter's name. Its sections may be left out.")
@click.option("--value", help="The value of that parameter, or of any.")
@click.option("--label", help="The label of a step or input.")
@click.option("--versions", "lists_tools", is_flag=True, help="List each tool with its versions in use.")
@click.option("--drift", is_flag=True, help="List the embedded copies that differ from their original among these.")
@format_option
def command(paths: tuple[Path, ...], lists_tools: bool, drift: bool, form: str, **query: str | None) -> None:
    """Find steps across workflows, at any depth, each with its line and its anchor for a change-set.

    A step must fit all that is given. Each text fits as a whole, and may hold * and ?. Exits with 1 when none is found.

    \b
    Examples:
      gxsmith find workflows/ --tool multiqc
      gxsmith find workflows/ --tool "bowtie*" --parameter index --value hg38
      gxsmith find workflows/ --versions
      gxsmith find workflows/ --drift
    """
    from gxsmith.errors import Mistakes
    from gxsmith.find import find_copies, find_steps
    from gxsmith.render.find import copies_json, copy_lines, match_lines, search_json, version_lines

    if drift:
        if lists_tools or any(query.values()):
            raise click.UsageError("--drift takes no other filter.")
        copies = find_copies(paths)
        click.echo(copies_json(copies) if form == "json" else "\n".join(copy_lines(copies)))
        finish(failed=not any(copy.drift for copy in copies))
        return
    search = find_steps(paths, **query)
    if form == "json":
        click.echo(search_json(search, with_tools=lists_tools))
    elif lines := list(version_lines(search) if lists_tools else match_lines(search)):
        click.echo("\n".join(lines))
    else:
        hint = " Each text must fit as a whole; write *text* for a part." if any(query.values()) else ""
        click.echo(f"No {'tool' if lists_tools else 'step'} was found.{hint}", err=True)
    if search.errors:
        raise Mistakes(search.errors)
    finish(failed=not search.matches)
