"""Keep the outputs of each test's last run, so that its checks can be tried again with no server."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from gxsmith.document.writing import locked
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files.test_result import Problem
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.fingerprint import Fingerprint, fingerprint_of
from gxsmith.testrun.outputs import Dataset, Output, walk
from gxsmith.testrun.suite import Suite

__all__ = ["CACHE_LIMIT", "UNCHECKED_LIMIT", "KeptRun", "OutputStore", "file_name"]

CACHE_LIMIT = 2_000_000_000
"""The most bytes that stay in the user's cache, for all workflows together."""
UNCHECKED_LIMIT = 200_000_000
"""The most bytes that one test puts into the cache for datasets that it does not check."""

_INDEX = "run.json"
_PARTIAL = ".partial-"
_LEAST_SIZE = 1_000_000  # bytes that a run counts as, so that their number has a limit too
_ABANDONED_AFTER = 24 * 3600  # seconds
_LONGEST_NAME = 50  # characters, of up to four bytes each
_RUN_AGAIN = "run the test on a Galaxy server again, with --galaxy-url"
_RUN_FIRST = "first run the test with --galaxy-url; if a run had --keep-outputs DIR, name that folder here too"


class KeptRun(Struct, frozen=True, kw_only=True):
    """One test's run on Galaxy, before any of its checks."""

    test: int
    """The number that the test had then, from 1."""
    fingerprint: Fingerprint
    finished: datetime
    folder: Path
    outputs: dict[str, Output] = {}
    """Every output of the workflow that has a label."""
    problems: list[Problem] = []
    """Failed jobs and the like. Empty if the workflow ran to its end."""
    substituted_tools: list[Problem] = []
    """The steps that did not run with the tool version that they pin."""
    unconfirmed_tools: str | None = None
    """Why it is not known which tool versions ran."""
    galaxy_url: str | None = None
    galaxy_version: str | None = None
    invocation_id: str | None = None
    history_id: str | None = None
    workflow_id: str | None = None

    @property
    def downloads(self) -> Path:
        """The folder for the expected files that the test names by an address."""
        return self.folder / "expected"

    def datasets(self) -> Iterator[Dataset]:
        """The datasets among its outputs and their elements."""
        parts = (part for output in self.outputs.values() for _, part in walk(output))
        return (part for part in parts if isinstance(part, Dataset))


class OutputStore:
    """A folder of kept runs. By default it is in the user's cache, and only then is its size limited."""

    def __init__(self, folder: Path | None = None) -> None:
        from platformdirs import user_cache_path

        self.is_limited = folder is None
        self.folder = folder or user_cache_path("gxsmith") / "test-outputs"

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder to download into. It is removed unless ``keep`` takes it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=_PARTIAL, dir=self.folder, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def keep(self, suite: Suite, run: KeptRun) -> KeptRun:
        """Take a run in place of the test's earlier ones. One that did not reach its end replaces only its like."""
        (run.folder / _INDEX).write_bytes(msgspec.json.encode(run, enc_hook=lambda path: _relative(path, run.folder)))
        home = self._home(suite)
        home.mkdir(exist_ok=True)
        ending = "-failed" if run.problems else ""
        target = home / f"test-{run.test}-{run.fingerprint.key}{ending}"
        with locked(home):
            for index in home.glob(f"test-{run.test}-*{ending}/{_INDEX}"):
                shutil.rmtree(index.parent)
            shutil.rmtree(target, ignore_errors=True)
            run.folder.rename(target)
        return _read(target)

    def load(self, suite: Suite, case: Case) -> KeptRun:
        """A test's last run. Raises if there is none, or if the workflow, the job or an input file has changed."""
        now = fingerprint_of(suite, case)
        runs, damaged = _runs_in(self._home(suite))
        own = [run for run in runs if run.test == case.index + 1]
        fitting = next((run for run in [*own, *runs] if run.fingerprint == now), None)  # the test may have moved
        if fitting is None:
            if damaged:
                raise GxsmithError("the record of a kept run cannot be read", Location(str(damaged[0])), _RUN_AGAIN)
            if not own:
                raise GxsmithError(f"{case.title}: no outputs are kept", hint=_RUN_FIRST)
            cause = f"{now.change_since(own[0].fingerprint)} has changed since the outputs were kept"
            raise GxsmithError(f"{case.title}: {cause}", hint=_RUN_AGAIN)
        for dataset in fitting.datasets():
            if dataset.path and not (dataset.path.is_file() and dataset.path.stat().st_size == dataset.size):
                raise GxsmithError(f"{case.title}: the kept file {dataset.path} is gone or changed", hint=_RUN_AGAIN)
        return fitting

    def trim(self, spared_seconds: float = 0) -> None:
        """Remove the oldest runs until the cache is within its limit, but none that is younger than so many seconds."""
        if not self.is_limited:
            return
        now, total = time.time(), 0
        with suppress(OSError):  # another gxsmith may be trimming too
            for partial in self.folder.glob(f"{_PARTIAL}*"):
                if now - partial.stat().st_mtime > _ABANDONED_AFTER:
                    shutil.rmtree(partial)
            written = {index.parent: index.stat().st_mtime for index in self.folder.glob(f"*/test-*/{_INDEX}")}
            for folder in sorted(written, key=written.__getitem__, reverse=True):
                size = max(sum(path.stat().st_size for path in folder.rglob("*")), _LEAST_SIZE)
                if total + size > CACHE_LIMIT and now - written[folder] >= spared_seconds:
                    shutil.rmtree(folder)
                    if not any(folder.parent.iterdir()):
                        folder.parent.rmdir()
                else:
                    total += size

    def _home(self, suite: Suite) -> Path:
        whole = suite.path.parent.resolve() / suite.path.name
        return self.folder / f"{file_name(suite.path.stem)}-{hashlib.sha256(os.fsencode(whole)).hexdigest()[:8]}"


def file_name(name: str) -> str:
    """A label or identifier as part of a file's name: ``Reads / trimmed`` gives ``Reads_trimmed``."""
    return re.sub(r"[^\w.-]+", "_", name).strip("._-")[:_LONGEST_NAME] or "unnamed"


def _runs_in(home: Path) -> tuple[list[KeptRun], list[Path]]:
    """A workflow's kept runs, the newest first, and the records that cannot be read."""
    runs, damaged = [], []
    for index in sorted(home.glob(f"test-*/{_INDEX}")):
        try:
            runs.append(_read(index.parent))
        except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            damaged.append(index)
    return sorted(runs, key=lambda run: run.finished, reverse=True), damaged


def _relative(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _read(folder: Path) -> KeptRun:
    return msgspec.json.decode((folder / _INDEX).read_bytes(), type=KeptRun, dec_hook=lambda _, name: folder / name)
