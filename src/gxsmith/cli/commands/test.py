"""``gxsmith test``."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from gxsmith.cli.options import EXISTING_FOLDER, FILE, FOLDER, format_option, output_option, paths_argument
from gxsmith.cli.output import INTERRUPTED
from gxsmith.cli.test_authoring import Authoring, authoring_options

__all__ = ["command"]

_AT_ONCE = 8


@click.command("test")
@paths_argument
@click.option("--galaxy-url", metavar="URL", help="Run on this Galaxy, with the key in GALAXY_API_KEY.")
@click.option(
    "--test",
    "tests",
    metavar="NUMBER|NAME",
    multiple=True,
    help="Run only this test: its number from 1, or its `doc` or a part of that. May be repeated.",
)
@click.option("--recheck", is_flag=True, help="Try the checks on the outputs of the last run, with no server.")
@click.option("--base", metavar="REF", help="Run only the workflows that the change since this git ref can affect.")
@click.option(
    "-j",
    "--jobs",
    "at_once",
    metavar="N",
    type=click.IntRange(1, 64),
    default=_AT_ONCE,
    show_default=True,
    help="How many tests to have on the server at a time.",
)
@output_option(
    "Write the results here. The default is the current folder for one workflow, and test-results for several.",
    default=None,
    type=click.Path(file_okay=False, writable=True, path_type=Path),
)
@click.option("--junit", metavar="FILE", type=FILE, help="Also write the results as JUnit XML, for CI.")
@click.option(
    "--keep-outputs",
    "keep_in",
    metavar="DIR",
    type=FOLDER,
    help="Keep the outputs in this folder, whatever their size, and not in your cache. --recheck needs it again.",
)
@authoring_options
@click.option("--keep-report", is_flag=True, help="Let Planemo run the tests, and also write its JSON report and log.")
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
    paths: tuple[Path, ...],
    galaxy_url: str | None,
    tests: tuple[str, ...],
    recheck: bool,
    base: str | None,
    at_once: int,
    folder: Path | None,
    junit: Path | None,
    keep_in: Path | None,
    authoring: Authoring,
    keep_report: bool,
    no_check: bool,
    root: Path | None,
    timeout: float | None,
    form: str,
    offline: bool,
) -> None:
    """Write workflows' tests, and run them on a real Galaxy.

    Each PATH is a workflow file, its test file, or a folder with workflows anywhere under it. Every failed check is
    shown at its line, and each workflow gets a workflow-test-result.json, which `gxsmith review --test-result` reads.
    Without --galaxy-url, Planemo downloads and starts its own Galaxy.

    The outputs are kept, so that --recheck can try an edited test file on them in a second or two. A recheck, or a
    run of only some tests, writes partial-test-result.json, which `review` never takes for a pass.

    \b
    Examples:
      gxsmith test my-workflow.ga --galaxy-url https://usegalaxy.eu
      gxsmith test my-workflow.ga --init --input "Sighting table=sightings.tsv"
      gxsmith test my-workflow.ga --record --galaxy-url https://usegalaxy.eu
      gxsmith test my-workflow.ga --recheck
      gxsmith test my-workflow.ga --strength
      gxsmith test my-workflow.ga --galaxy-url https://usegalaxy.eu --test 2
      gxsmith test workflows --galaxy-url https://usegalaxy.eu --base origin/main --junit tests.xml

    Exit codes: 0 all passed; 1 a test failed; 2 a workflow was not run, or has no tests; 130 interrupted.
    """
    from gxsmith.cli.progress import progress_bar
    from gxsmith.cli.test_report import Report
    from gxsmith.testrun import Watcher
    from gxsmith.testrun.run import run_selection, select

    kept: dict[str, Any] = {"tests": tests, "keep_in": keep_in, "root": root}
    if authoring.init:
        authoring.write_outline(paths[0], galaxy_url, root, form)
    if authoring.strength and not (galaxy_url or authoring.record):
        authoring.report_strength(paths[0], form, **kept)
    if offline and not recheck:
        raise click.UsageError("Tests need a Galaxy server. `gxsmith validate` checks them offline.")
    if recheck and (authoring.record or keep_report):
        raise click.UsageError("--recheck runs nothing, so it does not go with --record or --keep-report.")
    selection = select(paths, base=base, **kept)
    report = Report(selection, folder, form, junit, keep_report)
    report.begin(base)
    try:
        with _stoppable(), progress_bar() as progress:
            report.hide_progress = lambda: progress("", 1, 1)
            watcher = Watcher(lambda text: click.echo(text, err=True), progress)
            options: dict[str, Any] = {"timeout": timeout, "at_once": at_once, "planemo": keep_report}
            options |= {"key": os.environ.get("GALAXY_API_KEY"), "check": not no_check, "watcher": watcher}
            if authoring.record:
                authoring.record_checks(selection, folder, report.add, galaxy_url=galaxy_url, **options)
            else:
                run_selection(selection, galaxy_url, recheck=recheck, finished=report.add, **options)
    except KeyboardInterrupt:
        written = f"Wrote {report.written()}" if report.written() else "Nothing was written."
        click.echo(f"Interrupted. The tests that had not ended were stopped. {written}", err=True)
        context.exit(INTERRUPTED)
    exit_code = report.end()
    if authoring.strength and exit_code == 0:
        authoring.report_strength(paths[0], form, **kept)
    context.exit(exit_code)


@contextmanager
def _stoppable() -> Iterator[None]:
    """Treat a closed terminal or a cancelled CI job as Ctrl-C, so that nothing runs on alone."""
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    heeded = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores one
    for number in heeded:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)
