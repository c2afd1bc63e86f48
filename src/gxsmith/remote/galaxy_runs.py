"""The part of Galaxy's API that runs a workflow: histories, invocations, jobs and their outputs."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from gxsmith.foundry.files.planemo_report import galaxy_complaint
from gxsmith.remote.abandoning import in_background, wait_unless_stopped
from gxsmith.remote.connection import BUSY
from gxsmith.remote.downloads import Downloader
from gxsmith.remote.galaxy import GalaxyServer
from gxsmith.remote.http import RemoteError, Server

if TYPE_CHECKING:
    import httpx

__all__ = ["ENDED_JOB_STATES", "SCHEDULED", "GalaxyRuns", "Invocation", "Item", "Refused"]

ENDED_JOB_STATES = frozenset({"ok", "error", "failed", "paused", "deleted", "deleting", "stop", "stopped", "skipped"})
SCHEDULED = ("scheduled", "completed")
"""The states of an invocation that has made all its jobs."""
_NOT_ABOUT_THE_REQUEST = (401, 403, 407, 408, 429)
"""The statuses that speak of the key, a timeout or a rate limit."""
_SERVER_ERROR = 500
"""Galaxy's answer when its database is busy, but also to some workflows that it cannot read."""
_SERVER_ERROR_HINT = "try again later; if only this workflow gets that answer, the server's log has the cause"
_WAITS_AFTER_SERVER_ERROR = (1, 3)  # seconds
_POST_TIMEOUT = 600  # seconds; a large workflow takes minutes to import
_CANCEL_TIMEOUT = 20
_MOST_JOBS = 1_000_000


class Refused(RemoteError):
    """Galaxy would not do what a request asked for. The message is Galaxy's own."""


class Item(Struct):
    """A history, job, dataset or collection. Each kind has only some of the fields."""

    id: str
    state: str | None = None
    uuid: str | None = None
    file_ext: str | None = None
    file_size: int | None = None
    misc_info: str | None = None
    misc_blurb: str | None = None
    collection_type: str | None = None
    elements: "list[Element] | None" = None


class Element(Struct):
    """A dataset or collection inside a collection."""

    element_identifier: str
    object: Item | None = None


class Invocation(Struct):
    """One run of a workflow. Its outputs go by their labels."""

    id: str
    state: str
    history_id: str
    workflow_id: str
    steps: list[dict[str, Any]] = []
    messages: list[dict[str, Any]] = []
    outputs: dict[str, Item] = {}
    output_collections: dict[str, Item] = {}
    output_values: dict[str, Any] = {}


class _JobSummary(Struct):
    states: dict[str, int] = {}


class GalaxyRuns(GalaxyServer):
    """A client that threads can share. ``check`` is called while it waits or downloads, and may raise to stop that."""

    def __init__(self, url: str, key: str, check: Callable[[], object] = bool) -> None:
        super().__init__(url, key)
        self._check = check
        self._headers = {"x-api-key": key}
        self._downloader = Downloader(self.url, self._headers, check)
        self._connection.busy = self._downloader.busy = (_SERVER_ERROR, *BUSY)
        self._abandoned: dict[str, Future[Any]] = {}
        """By history, a request that was still on its way when the wait for it was stopped."""

    def get(self, path: str, shape: Any = Any, **query: str | int) -> Any:
        """The JSON at a path, which must have the given type."""
        return wait_unless_stopped(in_background(partial(super().get, path, shape, **query)), self._check)

    def post(
        self, path: str, payload: dict[str, Any], files: dict[str, Any] | None = None, history: str = ""
    ) -> dict[str, Any]:
        """Make something on the server, in a ``history`` if it can be cancelled there.

        Raises Refused if Galaxy blames the payload.
        """
        request = in_background(partial(self._send, path, payload, files))
        try:
            reply = wait_unless_stopped(request, self._check)
        finally:
            if not request.done():
                self._abandoned[history] = request
        words = reply.text or reply.reason_phrase
        if reply.is_client_error and reply.status_code not in _NOT_ABOUT_THE_REQUEST:
            raise Refused(words, reply.status_code)
        with suppress(ValueError):
            if reply.is_success and isinstance(made := reply.json(), dict) and ("id" in made or "jobs" in made):
                return made
        message = f"{self.url} answered {reply.status_code} to {path}: {galaxy_complaint(words)}"
        raise RemoteError(message, reply.status_code, _SERVER_ERROR_HINT if reply.is_server_error else None)

    def _send(self, path: str, payload: dict[str, Any], files: dict[str, Any] | None) -> "httpx.Response":
        body: dict[str, Any] = {"content": json.dumps(payload), "headers": {"content-type": "application/json"}}
        if files:
            fields = {name: value if isinstance(value, str) else json.dumps(value) for name, value in payload.items()}
            body = {"data": fields, "files": files}
        send = partial(self._connection.send, "POST", self.url + path, timeout=_POST_TIMEOUT, **body)
        reply = send()
        for seconds in _WAITS_AFTER_SERVER_ERROR:
            if reply.status_code == _SERVER_ERROR:
                time.sleep(seconds)
                self._check()
                reply = send()
        return reply

    def new_history(self, name: str) -> str:
        """Make a history, and give its id."""
        return str(self.post("/api/histories", {"name": name})["id"])

    def import_workflow(self, native: dict[str, Any]) -> str:
        """Import a workflow in the native format, and give its id."""
        return str(self.post("/api/workflows", {"workflow": native, "publish": False})["id"])

    def invoke(self, workflow: str, history: str, inputs: dict[str, Any]) -> str:
        """Start a workflow with the settings that Planemo uses, and give the invocation's id."""
        payload = {
            "inputs": inputs,
            "inputs_by": "name",
            "history": f"hist_id={history}",
            "no_add_to_history": True,
            "allow_tool_state_corrections": True,
            "use_cached_job": False,
        }
        return str(self.post(f"/api/workflows/{workflow}/invocations", payload, history=history)["id"])

    def invocation(self, invocation: str, *, with_jobs: bool = False) -> Invocation:
        """An invocation as it is now. ``with_jobs`` adds each step's jobs."""
        found: Invocation = self.get(f"/api/invocations/{invocation}", Invocation, step_details=json.dumps(with_jobs))
        return found

    def job_states(self, invocation: str) -> Counter[str]:
        """How many of an invocation's jobs are in each state."""
        return Counter(self.get(f"/api/invocations/{invocation}/jobs_summary", _JobSummary).states)

    def jobs(self, history: str) -> list[Item]:
        """The jobs in a history."""
        found: list[Item] = self.get("/api/jobs", list[Item], history_id=history, limit=_MOST_JOBS)
        return found

    def job(self, job: str) -> dict[str, Any]:
        """A job with its outputs, exit code and messages."""
        found: dict[str, Any] = self.get(f"/api/jobs/{job}", dict[str, Any], full="true")
        return found

    def histories(self, name: str) -> list[str]:
        """The ids of the user's histories with this name, the newest first. A cancelled run can still ask."""
        return [history.id for history in super().get("/api/histories", list[Item], q="name", qv=name)]

    def dataset(self, dataset: str) -> Item:
        """A dataset's type, state and size."""
        found: Item = self.get(f"/api/datasets/{dataset}", Item)
        return found

    def note(self, dataset: str) -> str | None:
        """What Galaxy shows under a dataset's name, if it can be asked."""
        with suppress(RemoteError):
            return self.dataset(dataset).misc_info
        return None

    def collection(self, collection: str) -> Item:
        """A collection with its elements to any depth."""
        found: Item = self.get(f"/api/dataset_collections/{collection}", Item)
        return found

    def elements(self, collection: str) -> Iterator[tuple[tuple[str, ...], str]]:
        """The identifiers, outer first, and the uuid of each dataset in a collection."""
        return _datasets(self.collection(collection), ())

    def download(self, history: str, dataset: str, path: Path) -> None:
        """Write a dataset's content to a path."""
        url = f"{self.url}/api/histories/{history}/contents/{dataset}/display"
        wait_unless_stopped(in_background(partial(self._downloader.save, url, path)), self._check)

    def cancel(self, history: str) -> bool:
        """Stop the invocations and uploads in a history. Returns whether the server agreed to all of that.

        It takes a new connection, because the usual one may have given the server up.
        """
        pending = [self._abandoned.pop(history)] if history in self._abandoned else []
        is_settled = not wait(pending, _CANCEL_TIMEOUT).not_done  # or else it may yet start something
        with suppress(RemoteError), closing(Server(self.url, self._headers, _CANCEL_TIMEOUT)) as server:
            invocations = server.get("/api/invocations", list[Item], history_id=history)
            paths = [f"/api/invocations/{invocation.id}" for invocation in invocations]
            if not paths:
                jobs = server.get("/api/jobs", list[Item], history_id=history, limit=_MOST_JOBS)
                paths = [f"/api/jobs/{job.id}" for job in jobs if job.state not in ENDED_JOB_STATES]
            agreed = [server.delete(path, _CANCEL_TIMEOUT) for path in paths]
            return is_settled and all(agreed)
        return False

    def close(self) -> None:
        """Close the sockets, and end any wait."""
        self._downloader.close()
        super().close()


def _datasets(collection: Item, outer: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    for element in collection.elements or ():
        names, inner = (*outer, element.element_identifier), element.object
        if inner and inner.elements is not None:
            yield from _datasets(inner, names)
        elif inner and inner.uuid:
            yield names, inner.uuid
