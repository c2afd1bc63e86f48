"""Wait for a request in such a way that a server which never answers cannot hold up Ctrl-C or a timeout."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

__all__ = ["in_background", "wait_unless_stopped"]

_TICK = 0.5  # seconds

T = TypeVar("T")


def in_background(request: Callable[[], T]) -> Future[T]:
    """Make a call in a thread that does not keep the process alive, as those of an executor would."""
    future: Future[T] = Future()

    def call() -> None:
        try:
            future.set_result(request())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=call, daemon=True).start()
    return future


def wait_unless_stopped(future: Future[T], check: Callable[[], object]) -> T:
    """A call's result. While it is slow to come, ``check`` is called, and may raise to end the wait."""
    while not wait([future], _TICK).done:
        check()
    return future.result()
