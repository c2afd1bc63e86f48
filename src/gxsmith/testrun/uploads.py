"""Upload a test's inputs with Galaxy's own staging code, which Planemo uses too."""

import io
import json
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from galaxy.tool_util.client.staging import StagingInterface

from gxsmith.errors import GxsmithError, quoted
from gxsmith.remote.galaxy_runs import GalaxyRuns
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.pace import Pace

__all__ = ["Uploads"]


class Uploads(StagingInterface):  # type: ignore[misc]
    """The uploads of one test. Planemo waits for each before it sends the next; here all are sent first."""

    use_fetch_api = True

    def __init__(self, server: GalaxyRuns, pace: Pace, case: Case, files: list[Path]) -> None:
        self.jobs: list[str] = []
        self._server = server
        self._pace = pace
        self._case = case
        self._allowed = {path.resolve() for path in files}
        self._cleanup = ExitStack()

    def send(self, history: str) -> dict[str, Any]:
        """Start the uploads, and give the job as Galaxy takes it. A malformed job raises an error of any kind."""
        assert self._case.job
        job = json.loads(json.dumps(self._case.job.value, default=str))
        folder = str(Path(self._case.job.document.name).parent.absolute())
        with self._cleanup:
            inputs, _ = self.stage("tool", history, job, use_path_paste=False, job_dir=folder)  # "tool": keep values
        return dict(inputs)

    def _post(self, api_path: str, payload: dict[str, Any]) -> dict[str, Any]:
        self._pace.check()
        files = payload.pop("__files", {})
        with ExitStack() as stack:
            opened = {name: stack.enter_context(_StoppableFile(path, self._pace)) for name, path in files.items()}
            return self._server.post(f"/api/{api_path}", payload, opened, payload["history_id"])

    def _attach_file(self, path: str) -> str:
        """Let only the job's own files through, and the archive that the staging code makes of a directory."""
        real = Path(path).resolve()
        if real not in self._allowed:
            if not self._is_archive(real):
                raise GxsmithError(f"{quoted(path)} is not one of the test's input files")
            self._cleanup.callback(os.unlink, real)
        return path

    def _is_archive(self, path: Path) -> bool:
        has_directory = any(given.kind == "directory" for given in self._case.job_values())
        return has_directory and path.parent == Path(tempfile.gettempdir()).resolve() and path.name.startswith("tmp")

    def _handle_job(self, job_response: dict[str, Any]) -> None:
        self.jobs.append(job_response["id"])


class _StoppableFile(io.FileIO):
    def __init__(self, path: str, pace: Pace) -> None:
        super().__init__(path)
        self._pace = pace

    def read(self, size: int | None = -1, /) -> bytes:
        self._pace.check()
        return super().read(size)
