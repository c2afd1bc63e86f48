"""What a test run has going on a Galaxy server: its histories, jobs and collections."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from gxsmith.remote.galaxy import GalaxyServer
from gxsmith.remote.http import RemoteError

__all__ = ["GalaxyRuns"]

_ENDED = frozenset({"ok", "error", "failed", "paused", "deleted", "deleting", "stopped", "skipped"})
_CANCEL_TIMEOUT = 10  # seconds


class _Item(Struct):
    id: str
    state: str = ""
    misc_info: str | None = None


class GalaxyRuns(GalaxyServer):
    """A run is known by the name of its histories, of which Planemo makes one for each test."""

    def histories(self, name: str) -> list[str]:
        """The ids of the user's histories with this name, the newest first."""
        return [history.id for history in self.get("/api/histories", list[_Item], q="name", qv=name)]

    def job_counts(self, history: str) -> tuple[int, int]:
        """How many of a history's jobs have ended, and how many there are so far."""
        jobs = self.get("/api/jobs", list[_Item], history_id=history)
        return sum(job.state in _ENDED for job in jobs), len(jobs)

    def elements(self, collection: str) -> Iterator[tuple[tuple[str, ...], str]]:
        """The identifiers, outer first, and the uuid of each dataset in a collection."""
        return _datasets(self.get(f"/api/dataset_collections/{collection}", dict[str, Any]), ())

    def note(self, dataset: str) -> str | None:
        """What Galaxy shows under a dataset's name."""
        found: _Item = self.get(f"/api/datasets/{dataset}", _Item)
        return found.misc_info

    def cancel(self, name: str) -> None:
        """Stop the invocations of a run, and so their jobs, as far as the server can be reached."""
        with suppress(RemoteError):
            for history in self.histories(name)[:1]:
                for invocation in self.get("/api/invocations", list[_Item], history_id=history):
                    self.delete(f"/api/invocations/{invocation.id}", _CANCEL_TIMEOUT)


def _datasets(collection: dict[str, Any], outer: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    for element in collection.get("elements") or ():
        names, inner = (*outer, str(element.get("element_identifier"))), element.get("object") or {}
        if "elements" in inner:
            yield from _datasets(inner, names)
        elif "uuid" in inner:
            yield names, inner["uuid"]
