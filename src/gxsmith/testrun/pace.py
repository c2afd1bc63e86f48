"""When to ask the server again, and when to stop."""

import time
from collections.abc import Iterator
from threading import Event

from gxsmith.errors import GxsmithError

__all__ = ["Pace", "Stopped"]

_QUICKEST_POLL = 0.5  # seconds
_SLOWEST_POLL = 30
_POLLS_PER_ELAPSED_TIME = 20  # after 100 seconds, the server is asked every 5


class Stopped(GxsmithError):
    """The user has interrupted the tests, or their time is up."""


class Pace:
    """Shared by all the tests that run at once."""

    def __init__(self, timeout: float | None = None) -> None:
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout if timeout else float("inf")
        self._interrupted = Event()

    @property
    def is_interrupted(self) -> bool:
        """Whether ``interrupt`` was called."""
        return self._interrupted.is_set()

    def interrupt(self) -> None:
        """End all waits."""
        self._interrupted.set()

    def check(self) -> None:
        """Raise Stopped if the work must not go on."""
        if self.is_interrupted:
            raise Stopped("the run was interrupted")
        if time.monotonic() >= self._deadline:
            raise Stopped(f"the tests did not end within {self._timeout:g} seconds")

    def polls(self) -> Iterator[None]:
        """Yield each time that the server should be asked: less often as the wait gets longer. Ends by raising."""
        started = time.monotonic()
        while True:
            self._interrupted.wait(min(self.pause_after(started), self._deadline - time.monotonic()))
            self.check()
            yield

    @staticmethod
    def pause_after(started: float) -> float:
        """The seconds until the next request, in a wait that began at this monotonic time."""
        return min(max((time.monotonic() - started) / _POLLS_PER_ELAPSED_TIME, _QUICKEST_POLL), _SLOWEST_POLL)
