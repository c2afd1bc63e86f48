"""A progress bar on standard error, for a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock, Timer
from typing import TYPE_CHECKING

from gxsmith.cli.streams import guard
from gxsmith.errors import spelt_out

if TYPE_CHECKING:
    from rich.progress import Progress

__all__ = ["progress_bar"]

_PATIENCE = 0.3  # seconds; quicker work shows no bar, and does not pay for importing rich


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives ``report(doing, done, total)``. A total of 0 means unknown. The bar goes when all is done."""
    bar = _Bar()
    try:
        yield bar.report if sys.stderr.isatty() else lambda doing, done, total: None
    finally:
        bar.hide()


class _Bar:
    def __init__(self) -> None:
        self._lock = Lock()
        self._latest = ("", 0, 0)
        self._timer: Timer | None = None
        self._shown: Progress | None = None

    def report(self, doing: str, done: int, total: int) -> None:
        if 0 < total <= done:
            self.hide()
            return
        with self._lock:
            self._latest = doing, done, total
            self._update()
            if not self._timer:
                self._timer = Timer(_PATIENCE, self._show)
                self._timer.start()

    def hide(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._shown:
                self._shown.stop()
            self._timer = self._shown = None

    def _show(self) -> None:
        from rich import progress
        from rich.console import Console

        text = progress.TextColumn("{task.description}", markup=False)
        columns = text, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
        with self._lock:
            if self._timer and not self._shown:
                self._shown = progress.Progress(
                    *columns, console=Console(file=sys.__stderr__), transient=True, redirect_stdout=False
                )
                self._shown.add_task("", total=None)
                self._update()
                self._shown.start()
                sys.stderr = guard(sys.stderr)  # rich has put its own stream there, to print above the bar

    def _update(self) -> None:
        if self._shown:
            doing, done, total = self._latest
            lines = "\n".join(map(spelt_out, doing.split("\n")))
            self._shown.update(self._shown.task_ids[0], description=lines, completed=done, total=total or None)
