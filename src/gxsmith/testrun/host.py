"""The Galaxy that tests run on, and what every way of running them needs of it."""

from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.test_result import Problem
from gxsmith.remote.galaxy_runs import GalaxyRuns, Invocation
from gxsmith.remote.http import RemoteError
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.fetching import Fetcher
from gxsmith.testrun.fingerprint import Fingerprint
from gxsmith.testrun.invocation import Failed
from gxsmith.testrun.kept import KeptRun, OutputStore
from gxsmith.testrun.pace import Pace
from gxsmith.testrun.suite import Suite
from gxsmith.testrun.versions import absent_tools, unknown_tools
from gxsmith.testrun.watcher import Watcher

__all__ = ["Host"]

_KEY_HINT = "set GALAXY_API_KEY to the key under User > Preferences > Manage API Key on that server"


class Host:
    """A server that the user names or, without one, Planemo's own Galaxy."""

    def __init__(self, url: str | None, key: str, watcher: Watcher) -> None:
        self.pace = Pace()
        self.server = GalaxyRuns(url, key, lambda: self.pace.check()) if url is not None else None
        self.key = key
        self.watcher = watcher
        self.version: str | None = None
        self._spare_folder: TemporaryDirectory[str] | None = None

    @property
    def name(self) -> str:
        """How messages name it."""
        return f"{self.server.url} (Galaxy {self.version})" if self.server else "Planemo's own Galaxy"

    @cached_property
    def cache(self) -> OutputStore:
        """The user's cache or, if that cannot be written, a folder that lasts until ``close``."""
        store = OutputStore()
        try:
            with store.scratch():
                return store
        except OSError as error:
            self.watcher.notice(f"The outputs cannot be kept in {store.folder}: {error.strerror}.")
        self._spare_folder = TemporaryDirectory(prefix="gxsmith-", ignore_cleanup_errors=True)
        return OutputStore(Path(self._spare_folder.name))

    def store_for(self, suite: Suite) -> OutputStore:
        """Where a workflow's outputs are kept."""
        return OutputStore(suite.keep_in) if suite.keep_in else self.cache

    def check_store(self, suite: Suite) -> None:
        """Raise now, and not after a long run, if the outputs could not be kept."""
        store = self.store_for(suite)
        try:
            with store.scratch():
                pass
        except OSError as error:
            raise GxsmithError(f"the outputs cannot be kept in {store.folder}: {error.strerror}") from None

    def connect(self) -> None:
        """Read the server's version, and make sure that it accepts the key."""
        if not self.server or self.version:
            return
        if not self.key:
            raise GxsmithError(f"there is no API key for {self.server.url}", hint=_KEY_HINT)
        self.watcher.progress(f"Connecting to {self.server.url}", 0, 0)
        try:
            version = self.server.version()
            if not self.server.whoami():
                raise GxsmithError(f"the API key belongs to no user of {self.server.url}", hint=_KEY_HINT)
        except RemoteError as error:
            if error.status in (401, 403):
                raise GxsmithError(f"the API key was refused: {error.message}", hint=_KEY_HINT) from None
            raise
        self.version = version

    def check_tools(self, suite: Suite) -> list[Problem]:
        """The steps whose pinned tool version the server lacks. Raises Failed if it lacks a tool altogether."""
        if not self.server:
            return []
        absent = absent_tools(suite.workflow, self.server)
        if any(problem.modality == "tool-missing" for problem in absent):
            raise Failed(*absent)
        folder = suite.path.parent.resolve()
        for path in suite.other_files():
            if not path.resolve().is_relative_to(folder):
                self.watcher.notice(f"The tests use {path.resolve()}, which is outside the workflow's folder.")
        for problem in absent:
            self.watcher.notice(f"This run cannot pass: {problem.message}.")
        return absent

    def new_run(self, suite: Suite, case: Case, fingerprint: Fingerprint, substituted: list[Problem]) -> KeptRun:
        """The record of a test that has just ended, still without its outputs."""
        return KeptRun(
            test=case.index + 1,
            fingerprint=fingerprint,
            finished=datetime.now(UTC),
            folder=Path(),
            substituted_tools=substituted,
            unconfirmed_tools=unknown_tools(suite.workflow),
            galaxy_url=self.server.url if self.server else None,
            galaxy_version=self.version,
        )

    def keep(self, suite: Suite, case: Case, run: KeptRun, invocation: Invocation) -> KeptRun:
        """Download an invocation's outputs into the store."""
        assert self.server
        store = self.store_for(suite)
        ids = {"invocation_id": invocation.id, "history_id": invocation.history_id}
        with store.scratch() as folder:
            is_limited = store.is_limited and not suite.keeps_all
            outputs = Fetcher(self.server, invocation, case, folder, is_limited).outputs(suite.labels)
            run = replace(run, folder=folder, outputs=outputs, workflow_id=invocation.workflow_id, **ids)
            return store.keep(suite, run)

    def cancel(self, history: str) -> None:
        """Stop all work in a history, or say that it may go on."""
        if self.server and not self.server.cancel(history):
            address = f"{self.server.url}/histories/view?id={history}"
            self.watcher.notice(f"Galaxy could not be told to stop, so jobs may still be running in {address}")

    def without_key(self, text: str) -> str:
        """Text that may be shown. A server can repeat the key in an error."""
        return text.replace(self.key, "[API key]") if self.key else text

    def close(self) -> None:
        """Close the sockets, and bring the cache back within its limit."""
        if self.server:
            self.server.close()
        if self._spare_folder:
            self._spare_folder.cleanup()
        elif "cache" in vars(self):
            self.cache.trim()
