"""Spread independent jobs over the machine's cores."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

__all__ = ["parallel_map"]

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 8


def parallel_map(function: Callable[[T], R], jobs: Sequence[T], *, jobs_per_process: int = 6) -> list[R]:
    """``function`` of each job, in order. Results and exceptions must be picklable; jobs and the function need not.

    Workers are forked, so they start with all that is imported and cached. Where that is not safe (other threads
    are running, or the system is not Linux), or the jobs are too few to pay for it, this is a plain loop.
    """
    count = 1
    if sys.platform == "linux" and threading.active_count() == 1:
        count = min(len(os.sched_getaffinity(0)), _MOST_PROCESSES, len(jobs) // jobs_per_process)
    if count < 2:
        return [function(job) for job in jobs]
    results: list[Any] = [None] * len(jobs)
    workers = [_Worker(function, jobs[start::count]) for start in range(1, count)]
    try:
        results[::count] = [function(job) for job in jobs[::count]]
        for start, worker in enumerate(workers, 1):
            results[start::count] = worker.results()
    finally:
        for worker in workers:
            worker.end()
    return results


class _Worker:
    """A forked process. The standard library's pools would take longer to import than most runs save."""

    def __init__(self, function: Callable[[Any], Any], jobs: Sequence[Any]) -> None:
        import pickle

        reading, writing = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                os.close(reading)
                with os.fdopen(writing, "wb") as pipe:
                    try:
                        pickle.dump([function(job) for job in jobs], pipe)
                    except Exception as error:
                        pickle.dump(error, pipe)
            finally:
                os._exit(0)
        os.close(writing)
        self._pipe = os.fdopen(reading, "rb")

    def results(self) -> list[Any]:
        import pickle

        outcome: list[Any] | Exception = pickle.load(self._pipe)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def end(self) -> None:
        import signal

        self._pipe.close()
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
