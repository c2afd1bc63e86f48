"""``gxsmith plan``."""

from pathlib import Path
from typing import Literal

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
@click.option(
    "--write-tests",
    is_flag=True,
    help="Also write galaxy-workflow.gxwf-tests.yml and copy its data, so that the extracted workflow can be tested.",
)
def command(source: Path, changeset: Path, folder: Path, source_basis: str, write_tests: bool) -> None:
    """Write galaxy-test-plan.yml: the existing tests, carried through a change-set.

    The plan says which assertions stay, change or are at risk, and what is still needed. The workflow and its tests
    are not changed. Exits with 1 when an edit is blocked, or when the written tests lack something.

    \b
    Examples:
      gxsmith plan my-workflow.ga changes.yml -o run
      gxsmith plan my-workflow.ga changes.yml -o run --write-tests
      gxsmith plan run/summary-galaxy-workflow.json run/galaxy-workflow-changeset.md -o run
    """
    from gxsmith.render.plan import plan_lines
    from gxsmith.render.terminal import shown
    from gxsmith.testplan import plan_tests

    basis: Literal["mixed"] | None = "mixed" if source_basis == "mixed" else None
    planned = plan_tests(source, changeset, folder=folder, basis=basis, write_tests=write_tests)
    for path in filter(None, (planned.path, planned.tests_path)):
        click.echo(path)
    for line in plan_lines(planned.plan):
        click.echo(line, err=True)
    for note in planned.notes:
        click.echo(f"note: {shown(note)}", err=True)
    for need in planned.needs:
        click.echo(f"error: {shown(need)}", err=True)
    finish(failed=planned.blocked or planned.needs)
