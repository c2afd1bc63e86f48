"""``gxsmith plan``."""

from pathlib import Path

import click

from gxsmith.cli.options import FILE, folder_option
from gxsmith.cli.output import finish

__all__ = ["command"]


@click.command("plan")
@click.argument("source", metavar="WORKFLOW|SUMMARY", type=FILE)
@click.argument("changeset", type=FILE)
@folder_option
@click.option(
    "--source-basis",
    type=click.Choice(["test-evidence", "mixed"]),
    default="test-evidence",
    help="What to write as source.derived_from. The Foundry's schema refuses mixed there.",
)
def command(source: Path, changeset: Path, folder: Path, source_basis: str) -> None:
    """Write galaxy-test-plan.yml: the existing tests, carried through a change-set.

    The plan says which assertions stay, change or are at risk, and what is still needed. The workflow and its tests
    are not changed. Exits with 1 when an edit is blocked.

    \b
    Examples:
      gxsmith plan my-workflow.ga changes.yml -o run
      gxsmith plan run/summary-galaxy-workflow.json run/galaxy-workflow-changeset.md -o run
    """
    from gxsmith.render.plan import plan_lines
    from gxsmith.testplan import plan_tests

    planned = plan_tests(source, changeset, folder=folder, basis="mixed" if source_basis == "mixed" else None)
    click.echo(planned.path)
    for line in plan_lines(planned.plan):
        click.echo(line, err=True)
    finish(failed=planned.blocked)
