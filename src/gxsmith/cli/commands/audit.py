"""``gxsmith audit``."""

from pathlib import Path

import click

from gxsmith.audit import JOBS, audit_run
from gxsmith.cli.options import FILE, FOLDER, format_option
from gxsmith.cli.output import finish

__all__ = ["command"]


@click.command("audit")
@click.argument("job", type=click.Choice(JOBS))
@click.argument("run_dir", type=FOLDER)
@click.argument("producer", metavar="[-- COMMAND]", nargs=-1)
@format_option
@click.option("--checkout", metavar="DIR", type=FOLDER, help="For feedback: a copy of the Foundry's main branch.")
@click.option("--issues", metavar="FILE", type=FILE, help="For feedback: the JSON of gh issue list.")
def command(
    job: str, run_dir: Path, producer: tuple[str, ...], form: str, checkout: Path | None, issues: Path | None
) -> None:
    """Check a run's files against the Foundry's properties for that job.

    The files may come from any producer. Each property is pass, fail or unverified. A COMMAND is run in RUN_DIR first,
    with a stand-in for GitHub, to see what it changes, reads and posts. Exits with 1 if a property fails.

    \b
    Examples:
      gxsmith audit apply run
      gxsmith audit review run -- gxsmith review .
      gxsmith audit feedback run --checkout foundry --issues issues.json --format json
    """
    from gxsmith.render.audit import audit_json, audit_text

    audit = audit_run(job, run_dir, producer, checkout=checkout, issues=issues)
    click.echo(audit_json(audit) if form == "json" else audit_text(audit))
    finish(failed=audit.failed)
