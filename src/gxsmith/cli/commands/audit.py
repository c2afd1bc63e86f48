"""``gxsmith audit``."""

from pathlib import Path

import click

from gxsmith.audit import JOBS, audit_run
from gxsmith.cli.options import FILE

__all__ = ["command"]

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("audit")
@click.argument("job", type=click.Choice(JOBS))
@click.argument("run_dir", type=_FOLDER)
@click.argument("producer", metavar="[-- COMMAND]", nargs=-1)
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--checkout", metavar="DIR", type=_FOLDER, help="For feedback: a copy of the Foundry's main branch.")
@click.option("--issues", metavar="FILE", type=FILE, help="For feedback: the JSON of gh issue list.")
def command(
    job: str, run_dir: Path, producer: tuple[str, ...], output_format: str, checkout: Path | None, issues: Path | None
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
    click.echo(audit_json(audit) if output_format == "json" else audit_text(audit))
    click.get_current_context().exit(int(bool(audit.failed)))
