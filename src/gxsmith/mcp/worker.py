"""A second process for calls on many workflows.

The server has threads, so it cannot fork safely, and a call would be left with one core. This process is forked
before the first thread starts, and has none of its own.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from gxsmith.errors import GxsmithError
from gxsmith.mcp.calls import Call
from gxsmith.parallel import allow_workers

__all__ = ["RunCall", "with_worker"]

RunCall = Callable[[Call], dict[str, Any]]


@contextmanager
def with_worker(run: RunCall) -> Iterator[RunCall]:
    """A function like ``run`` that gives calls with ``paths`` to the second process, whenever that is free."""
    if sys.platform != "linux":
        yield run
        return
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=_answer_calls, args=(run, theirs, ours))
    process.start()
    theirs.close()
    is_busy = threading.Lock()

    def run_in_either(call: Call) -> dict[str, Any]:
        if not hasattr(call, "paths") or not process.is_alive() or not is_busy.acquire(blocking=False):
            return run(call)
        try:
            return _ask(ours, call)
        finally:
            is_busy.release()

    try:
        yield run_in_either
    finally:
        with is_busy:
            ours.close()
        process.join()


def _ask(connection: Connection, call: Call) -> dict[str, Any]:
    try:
        connection.send(call)
        answer: dict[str, Any] | Exception = connection.recv()
    except (EOFError, OSError):
        raise GxsmithError("the process that ran this call was killed", hint="make the call again") from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _answer_calls(run: RunCall, connection: Connection, servers_end: Connection) -> None:
    """Answer until the server closes its end, or is killed."""
    servers_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # standard input and output belong to the protocol
    os.dup2(2, 1)
    allow_workers()
    with suppress(EOFError, OSError):
        while True:
            connection.send(_outcome(run, connection.recv()))


def _outcome(run: RunCall, call: Call) -> dict[str, Any] | Exception:
    try:
        return run(call)
    except GxsmithError as error:
        return error
    except Exception as error:
        import traceback

        error.add_note(traceback.format_exc())  # for the server's log
        return error
