"""Run ``planemo test`` so that it writes into one scratch folder only, and the key is on no command line."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from gxsmith.errors import GxsmithError
from gxsmith.remote.connection import trusted_certificates

__all__ = ["ExternalGalaxy", "Planemo", "PlanemoRun", "find_planemo"]

_TICK = 1.0  # seconds between two calls of ``waiting``
_STOP_TIMEOUT = 30  # seconds that Planemo gets to stop its own Galaxy
_LOG_TAIL = 1 << 20  # bytes
_GALAXY_VARIABLES = ("GALAXY_API_KEY", "PLANEMO_GALAXY_URL", "PLANEMO_GALAXY_USER_KEY", "PLANEMO_GALAXY_ADMIN_KEY")
"""Not passed on from the user's environment, since they would point Planemo at another server or key."""


class ExternalGalaxy(Struct, frozen=True):
    """A server that is already up, and the name for the histories that the tests make there."""

    url: str
    key: str
    history_name: str

    def __repr__(self) -> str:
        return f"<Galaxy at {self.url}>"


class PlanemoRun(Struct, frozen=True):
    """What Planemo left behind, with the key taken out. It writes no report when it cannot start or crashes."""

    exit_code: int
    log: str
    report: str | None


def find_planemo() -> Path:
    """The Planemo beside this interpreter, otherwise the one on PATH."""
    found = shutil.which("planemo", path=Path(sys.executable).parent) or shutil.which("planemo")
    if not found:
        raise GxsmithError("Planemo is not installed", hint='install it with: pip install "gxsmith[planemo]"')
    return Path(found).absolute()


class Planemo:
    """One run, on an external Galaxy or, without one, on a Galaxy that Planemo installs and starts.

    ``tests`` are the numbers of the tests to run, from 1. Without any, all are run.
    """

    def __init__(self, program: Path, scratch: Path, galaxy: ExternalGalaxy | None, tests: Iterable[int] = ()) -> None:
        self._program = program
        self._only = [f"--test_index={number}" for number in tests]
        self._scratch = scratch
        self._galaxy = galaxy
        self._report = scratch / "report.json"
        self._database = scratch / "galaxy.sqlite"
        self._temporary = scratch / "tmp"

    def command(self, workflow: Path) -> list[str]:
        """The command line. For an external Galaxy it ignores the user's Planemo settings, and installs no tool."""
        reports = ["--test_output_json", str(self._report), "--test_output", str(self._scratch / "report.html")]
        if self._galaxy is None:
            database = f"sqlite:///{self._database}?isolation_level=IMMEDIATE"
            engine = ["--engine", "galaxy", "--database_connection", database]
            return [str(self._program), "test", *engine, *reports, *self._only, str(workflow)]
        settings = ["--config", str(self._scratch / "no-settings.yml"), "--directory", str(self._scratch / "workspace")]
        engine = ["--engine", "external_galaxy", "--galaxy_url", self._galaxy.url, "--no_shed_install"]
        history = ["--history_name", self._galaxy.history_name]
        return [str(self._program), *settings, "test", *engine, *history, *reports, *self._only, str(workflow)]

    def environment(self) -> dict[str, str]:
        """The user's environment, with the key under Planemo's name for it."""
        names = {name: value for name, value in os.environ.items() if name not in _GALAXY_VARIABLES}
        if trusted := trusted_certificates():  # so that Planemo trusts the servers that gxsmith does
            names["REQUESTS_CA_BUNDLE"] = trusted[1]
        names |= {"TMPDIR": str(self._temporary), "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "NO_COLOR": "1"}
        return names | ({"PLANEMO_GALAXY_USER_KEY": self._galaxy.key} if self._galaxy else {})

    def test(self, workflow: Path, waiting: Callable[[], None]) -> PlanemoRun:
        """Run the tests beside a workflow. If ``waiting`` raises, or on Ctrl-C, Planemo is stopped first."""
        self._temporary.mkdir()
        with (self._scratch / "planemo.log").open("w+b") as log:
            try:
                process = subprocess.Popen(
                    self.command(workflow),
                    cwd=self._scratch,
                    env=self.environment(),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            except OSError as error:
                raise GxsmithError(f"cannot start {self._program}: {error.strerror}", hint="install it again") from None
            try:
                while not _ends(process, _TICK):
                    waiting()
            finally:
                _stop(process)
            log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL))
            said = self._without_key(log.read())
        report = self._without_key(self._report.read_bytes()) if self._report.is_file() else ""
        return PlanemoRun(process.returncode, said, report or None)

    def download(self, uuid: str) -> Path | None:
        """Planemo's copy of a dataset that a test looked at."""
        return next((path for path in self._temporary.glob(f"*/*__{uuid}.*") if path.is_file()), None)

    def tools_run(self) -> list[tuple[str, str]]:
        """The id and version of each tool that Planemo's own Galaxy ran. Its database outlives it; its API does not."""
        query = "SELECT DISTINCT tool_id, tool_version FROM job WHERE tool_id IS NOT NULL"
        try:
            with closing(sqlite3.connect(f"{self._database.as_uri()}?mode=rw", uri=True)) as database:
                return [(str(tool), str(version)) for tool, version in database.execute(query)]
        except sqlite3.Error as error:
            raise GxsmithError(f"the database of Planemo's Galaxy cannot be read ({error})") from None

    def _without_key(self, data: bytes) -> str:
        text = data.decode(errors="replace")
        return text.replace(self._galaxy.key, "[API key]") if self._galaxy else text


def _ends(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Interrupt Planemo, so that it shuts its Galaxy down. Kill it after a timeout, or on a second Ctrl-C."""
    if process.poll() is None:
        try:
            os.killpg(process.pid, signal.SIGINT)
            _ends(process, _STOP_TIMEOUT)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
