"""The options of ``gxsmith test`` that write tests, and that measure their strength."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click
import msgspec
from msgspec import Struct

from gxsmith.cli.output import echo_file, finish

if TYPE_CHECKING:
    from gxsmith.testrun.result import TestRun
    from gxsmith.testrun.run import Selection

__all__ = ["Authoring", "authoring_options"]

_OPTIONS = (
    click.option("--init", is_flag=True, help="Write a first test from the workflow's inputs. No server is needed."),
    click.option(
        "--input",
        "inputs",
        metavar="LABEL=VALUE",
        multiple=True,
        help="With --init: a value, file, folder or address for an input. LABEL/NAME=FILE gives one element of a "
        "collection, and LABEL:filetype=TYPE or LABEL/NAME:COLUMN=VALUE a setting. May be repeated.",
    ),
    click.option(
        "--from-invocation",
        "invocation",
        metavar="ID",
        help="With --init and --galaxy-url: take the other inputs from this finished run.",
    ),
    click.option("--record", is_flag=True, help="Run the tests twice, and write checks for each output that has none."),
    click.option(
        "--renew",
        metavar="LABEL",
        multiple=True,
        help="Like --record, and also replace this output's checks after an intended change. May be repeated.",
    ),
    click.option(
        "--runs", metavar="N", type=click.IntRange(2, 10), help="With --record: compare this many runs, and not two."
    ),
    click.option(
        "--strength",
        is_flag=True,
        help="Damage the outputs of the last run, and say what the checks notice. With --galaxy-url, run first.",
    ),
)
_NOT_WITH_INIT = (
    "record",
    "renew",
    "strength",
    "recheck",
    "tests",
    "base",
    "junit",
    "keep_in",
    "keep_report",
    "folder",
)


class Authoring(Struct, frozen=True):
    """The values of these options."""

    init: bool
    inputs: tuple[str, ...]
    invocation: str | None
    record: bool
    renew: tuple[str, ...]
    runs: int | None
    strength: bool

    def write_outline(self, path: Path, galaxy_url: str | None, root: Path | None, form: str) -> NoReturn:
        """Do ``--init``. The exit code is 1 while a required input is missing."""
        from gxsmith.render.authoring import render_outline
        from gxsmith.testrun.authoring.outline import init_tests

        key = os.environ.get("GALAXY_API_KEY")
        outline = init_tests(path, self.inputs, invocation=self.invocation, galaxy_url=galaxy_url, key=key, root=root)
        _show(outline, render_outline, form)
        finish(failed=outline.missing)

    def record_checks(
        self, selection: "Selection", folder: Path | None, finished: "Callable[[TestRun], None]", **options: Any
    ) -> None:
        """Do ``--record`` for each workflow in turn. The options are those of ``Runner``."""
        from gxsmith.foundry.files.names import TEST_PLAN
        from gxsmith.testrun.authoring.record import LEAST_RUNS, record
        from gxsmith.testrun.runner import Runner
        from gxsmith.testrun.suite import Suite

        if self.renew and len(selection.workflows) > 1:
            raise click.UsageError("--renew names the outputs of one workflow, and there are several here.")
        with Runner(**options) as runner:
            for path, suite in selection.workflows.items():
                plans = [path.with_name(TEST_PLAN), (folder or Path()) / TEST_PLAN]
                if isinstance(suite, Suite):
                    finished(record(runner, suite, plans, self.renew, self.runs or LEAST_RUNS))
                else:
                    finished(suite)

    def report_strength(self, path: Path, form: str, **options: Any) -> NoReturn:
        """Do ``--strength``. The exit code is 1 if the checks of an output notice nothing."""
        from gxsmith.render.authoring import render_strength
        from gxsmith.testrun.authoring.strength import measure_strength

        strength = measure_strength(path, **options)
        _show(strength, render_strength, form)
        finish(failed=strength.unguarded)


def authoring_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options to the command, which gets them as one argument, ``authoring``."""

    @wraps(command)
    def with_authoring(*arguments: Any, **values: Any) -> Any:
        values["record"] = values["record"] or bool(values["renew"])
        _refuse_conflicts(values)
        authoring = Authoring(**{name: values.pop(name) for name in Authoring.__struct_fields__})
        return command(*arguments, authoring=authoring, **values)

    decorated: Callable[..., Any] = with_authoring
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _refuse_conflicts(values: dict[str, Any]) -> None:
    init, strength = values["init"], values["strength"]
    runs_first = values["record"] or values["galaxy_url"]
    conflicts = {
        "--input and --from-invocation go with --init.": not init and (values["inputs"] or values["invocation"]),
        "--init only writes the test. Run or record it with a second command.": (
            init and any(values[name] for name in _NOT_WITH_INIT)
        ),
        "--from-invocation needs a server, so it does not go with --offline.": values["invocation"]
        and values["offline"],
        "--runs goes with --record.": values["runs"] and not values["record"],
        "--init and --strength take one workflow.": (init or strength) and (len(values["paths"]) > 1 or values["base"]),
        "For the strength as JSON, run the tests with one command and ask for --strength with another.": (
            strength and runs_first and values["form"] == "json"
        ),
    }
    for message, applies in conflicts.items():
        if applies:
            raise click.UsageError(message)


def _show(found: Any, render: Callable[[Any], str], form: str) -> None:
    if form == "json":
        echo_file(msgspec.json.format(msgspec.json.encode(found).decode()) + "\n")
    else:
        click.echo(render(found))
