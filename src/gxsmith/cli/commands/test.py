"""``gxsmith test``."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from gxsmith.cli.options import EXISTING_FOLDER, PATH, format_option, output_option
from gxsmith.cli.output import INTERRUPTED

__all__ = ["command"]

_EXIT_CODES = {"pass": 0, "fail": 1}


@click.command("test")
@click.argument("workflow", type=PATH)
@click.option("--galaxy-url", metavar="URL", help="Run on this Galaxy, with the key in GALAXY_API_KEY.")
@output_option("Write the result into this folder.", type=click.Path(file_okay=False, writable=True, path_type=Path))
@click.option("--record", is_flag=True, help="Measure the outputs, and tighten the weak checks that gxsmith wrote.")
@click.option("--keep-report", is_flag=True, help="Also write Planemo's JSON report and its log.")
@click.option("--no-check", is_flag=True, help="Run even if the test file has mistakes.")
@click.option(
    "--root",
    metavar="DIR",
    type=EXISTING_FOLDER,
    help="Allow imports, job files and test data anywhere under this folder, and not only in the repository.",
)
@click.option("--timeout", metavar="SECONDS", type=click.FloatRange(0, min_open=True), help="Give up after this long.")
@format_option
@click.option("--offline", is_flag=True, hidden=True)
@click.pass_context
def command(
    context: click.Context,
    workflow: Path,
    galaxy_url: str | None,
    folder: Path,
    record: bool,
    keep_report: bool,
    no_check: bool,
    root: Path | None,
    timeout: float | None,
    form: str,
    offline: bool,
) -> None:
    """Run a workflow's tests on a real Galaxy.

    Runs Planemo and writes workflow-test-result.json, which `gxsmith review --test-result` reads. WORKFLOW is a
    workflow file, its test file or its folder. Without --galaxy-url, Planemo downloads and starts its own Galaxy.

    \b
    Examples:
      gxsmith test my-workflow.ga --galaxy-url https://usegalaxy.eu
      gxsmith test workflows/my-workflow -o results --keep-report
      gxsmith test my-workflow.ga --galaxy-url http://localhost:8080 --record

    Exit codes: 0 pass; 1 fail; 2 not run, or no tests.
    """
    from gxsmith.cli.progress import progress_bar
    from gxsmith.foundry.files.names import TEST_PLAN
    from gxsmith.render.testrun import render_test_run
    from gxsmith.testrun import Watcher, run_tests

    if offline:
        raise click.UsageError("Tests need a Galaxy server. `gxsmith validate` checks them offline.")
    try:
        with _stoppable(), progress_bar() as progress:
            watcher = Watcher(lambda text: click.echo(text, err=True), progress)
            key = os.environ.get("GALAXY_API_KEY")
            run = run_tests(
                workflow,
                galaxy_url,
                key,
                check=not no_check,
                record=record,
                root=root,
                plans=[folder / TEST_PLAN],
                timeout=timeout,
                watcher=watcher,
            )
    except KeyboardInterrupt:
        click.echo("Interrupted. The run was stopped, and nothing was written.", err=True)
        context.exit(INTERRUPTED)
    if form == "text":
        click.echo(render_test_run(run))
    path = run.write(folder, with_planemo_files=keep_report)
    if form == "json":
        click.echo(path.read_bytes(), nl=False)
    click.echo(f"Wrote {', '.join(map(str, [*run.changed, path]))}", err=True)
    context.exit(_EXIT_CODES.get(run.result.status, 2))


@contextmanager
def _stoppable() -> Iterator[None]:
    """Treat a closed terminal or a cancelled CI job as Ctrl-C, so that Planemo does not run on alone."""
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    heeded = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores one
    for number in heeded:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)
