"""What ``gxsmith test`` prints and writes. Each workflow's result goes out as soon as it is known."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import click

from gxsmith.document.writing import write_files
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.names import TEST_RESULTS_FOLDER
from gxsmith.phrases import counted
from gxsmith.render.terminal import shown
from gxsmith.render.testrun import render_test_run, render_totals
from gxsmith.testrun.result import TestRun, unreadable
from gxsmith.testrun.run import Selection

__all__ = ["Report"]

_FOLDER_FOR_SEVERAL = Path(TEST_RESULTS_FOLDER)


class Report:
    """One workflow's result goes into ``folder``. Of several, each gets a folder of its own under it."""

    def __init__(
        self, selection: Selection, folder: Path | None, form: str, junit: Path | None, with_planemo_files: bool
    ) -> None:
        self.hide_progress: Callable[[], None] = lambda: None
        """Called before a result is printed, which would tear a progress bar."""
        self._selection = selection
        self._folder = folder or (Path() if selection.is_single else _FOLDER_FOR_SEVERAL)
        self._form = form
        self._junit = junit
        self._with_planemo_files = with_planemo_files
        unfinished = GxsmithError("the tests did not come to their end")
        self._runs = {path: unreadable(path, unfinished) for path in selection.workflows}
        self._written: dict[Path, Path] = {}

    def begin(self, base: str | None) -> None:
        """Say what is left out. The JUnit file is written at once, so that an earlier one is never taken for it."""
        for path in self._selection.untested:
            click.echo(f"Left out {shown(path)}, which has no tests.", err=True)
        if unaffected := self._selection.unaffected:
            workflows = counted(len(unaffected), "workflow")
            click.echo(f"Left out {workflows} that the change since {shown(base)} cannot affect.", err=True)
        self._write_junit()

    def add(self, run: TestRun) -> None:
        """Print and write one workflow's result. That of an interrupted run is not written."""
        path = Path(run.result.workflow_path or "")
        self._runs[path] = run
        if self._form == "text":
            self.hide_progress()
            click.echo(render_test_run(run, is_named=not self._selection.is_single))
        if not run.is_interrupted:
            self._written[path] = run.write(self._folder_of(path), with_planemo_files=self._with_planemo_files)
        self._write_junit()

    def end(self) -> int:
        """Print the totals, and give the exit code."""
        runs = list(self._runs.values())
        if self._form == "json":
            texts = [self._written[path].read_text("utf-8") for path in self._runs]
            several = {"version": 1, "results": [json.loads(text) for text in texts]}
            click.echo(texts[0] if self._selection.is_single else json.dumps(several, indent=2) + "\n", nl=False)
        elif not self._selection.is_single:
            click.echo(render_totals(runs) if runs else "There is nothing to test.")
        if written := self.written():
            click.echo(f"Wrote {written}", err=True)
        return max(map(_exit_code, runs), default=0)

    def written(self) -> str:
        """The files that were written so far, in words."""
        names = [str(path) for run in self._runs.values() for path in run.changed]
        if len(self._written) > 1:
            names.append(f"{len(self._written)} results under {self._folder}")
        else:
            names += map(str, self._written.values())
        return shown(", ".join([*names, str(self._junit)] if self._junit else names))

    def _folder_of(self, workflow: Path) -> Path:
        """For ``workflows/qc/trim.ga``, the folder ``workflows/qc/trim_ga``, which nothing takes for a workflow."""
        if self._selection.is_single:
            return self._folder
        whole = Path(os.path.normpath(workflow.absolute()))
        relative = whole.relative_to(Path.cwd() if whole.is_relative_to(Path.cwd()) else whole.anchor)
        return self._folder / relative.parent / f"{relative.stem}_{relative.suffix.removeprefix('.')}"

    def _write_junit(self) -> None:
        if self._junit:
            from gxsmith.render.junit import render_junit

            write_files({self._junit: render_junit(self._runs.values())})


def _exit_code(run: TestRun) -> int:
    if run.passed:
        return 0
    return 1 if run.result.status == "fail" else 2
