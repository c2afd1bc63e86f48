"""Spread independent jobs over the machine's cores."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

__all__ = ["parallel_map"]

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 8
_MOST_BATCHES = 256
"""A batch is one byte in a pipe."""


def parallel_map(
    function: Callable[[T], R], jobs: Sequence[T], *, jobs_per_process: int = 6, size: Callable[[T], int] | None = None
) -> list[R]:
    """``function`` of each job, in order. Results and exceptions must be picklable; jobs and the function need not.

    Workers are forked, so they start with all that is imported and cached. Where that is not safe (other threads
    are running, or the system is not Linux), or the jobs are too few to pay for it, this is a plain loop.
    Each process takes the next batch when it is free. With ``size``, the largest jobs come first.
    """
    count = 1
    if sys.platform == "linux" and threading.active_count() == 1:
        count = min(len(os.sched_getaffinity(0)), _MOST_PROCESSES, len(jobs) // jobs_per_process)
    if count < 2:
        return [function(job) for job in jobs]
    order = sorted(range(len(jobs)), key=lambda index: -size(jobs[index]) if size else 0)
    queue, filling = os.pipe()
    os.write(filling, bytes(range(min(len(jobs), _MOST_BATCHES))))
    os.close(filling)

    def work() -> Iterator[tuple[int, R]]:
        while batch := os.read(queue, 1):
            for index in order[batch[0] :: _MOST_BATCHES]:
                yield index, function(jobs[index])
                gc.collect(0)  # a job's garbage is quickest to free while it is in the processor's cache

    with ExitStack() as stack:
        stack.callback(os.close, queue)
        gc.freeze()  # or each worker's collections would copy all the memory that it shares
        stack.callback(gc.unfreeze)
        workers = [stack.enter_context(_Worker(work)) for _ in range(1, count)]
        results = dict(work())
        for worker in workers:
            results.update(worker.results())
    return [results[index] for index in range(len(jobs))]


class _Worker:
    """A forked process. The standard library's pools would take longer to import than most runs save."""

    def __init__(self, work: Callable[[], Iterator[Any]]) -> None:
        import pickle

        reading, writing = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                os.close(reading)
                with os.fdopen(writing, "wb") as pipe:
                    try:
                        pickle.dump(list(work()), pipe)
                    except Exception as error:
                        pickle.dump(error, pipe)
            finally:
                os._exit(0)
        os.close(writing)
        self._pipe = os.fdopen(reading, "rb")

    def __enter__(self) -> "_Worker":
        return self

    def __exit__(self, *_: object) -> None:
        import signal

        self._pipe.close()
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)

    def results(self) -> list[Any]:
        import pickle

        outcome: list[Any] | Exception = pickle.load(self._pipe)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome
