"""Spread independent jobs over the machine's cores.

The workers are processes of ``multiprocessing`` that talk through plain pipes. Its pools, queues and locks would take
longer to import and start than several reviews take.
"""

import errno
import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

__all__ = ["allow_workers", "parallel_map", "rare_collections"]

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 8
_MOST_BATCHES = 256
"""A batch's number is one byte, so reading it from a pipe gives the batch to exactly one process."""
_PIPE_BYTES = 1 << 20
"""How much a worker can send before it has to wait for its parent. Linux allows this much by default."""
_LENGTH_BYTES = 8
"""Each message begins with its length."""
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

_process_with_workers: int | None = None
"""A child process that may have workers of its own."""


def parallel_map(
    function: Callable[[T], R], jobs: Sequence[T], *, jobs_per_process: int = 6, size: Callable[[T], int] | None = None
) -> list[R]:
    """``function`` of each job, in order. Results and exceptions must be picklable; jobs and the function need not.

    Workers are forked, so they start with all that is imported and cached. Where that is not safe, or the jobs are
    too few to pay for it, this is a plain loop. With ``size``, the largest jobs start first.
    """

    def run_job(index: int) -> R:
        result = function(jobs[index])
        gc.collect(0)  # a job's garbage is quickest to free while it is in the processor's cache
        return result

    with rare_collections():
        if len(jobs) < 2 * jobs_per_process:
            return [function(job) for job in jobs]
        order = list(range(len(jobs)))
        processes = min(_usable_cores(), len(jobs) // jobs_per_process)
        if processes < 2:
            return [run_job(index) for index in order]
        if size:
            order.sort(key=lambda index: size(jobs[index]), reverse=True)
        count = min(len(jobs), _MOST_BATCHES)
        results = _run_beside_workers(run_job, [order[start::count] for start in range(count)], processes - 1)
        return [results[index] for index in range(len(jobs))]


@contextmanager
def rare_collections() -> Iterator[None]:
    """Collect garbage seldom while the block runs. Parsing makes many objects, and few of them are garbage."""
    before = gc.get_threshold()
    if not 0 < before[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def allow_workers() -> None:
    """Let this child process fork workers. Any other child is taken for one of a pool that fills the cores already."""
    global _process_with_workers
    _process_with_workers = os.getpid()


def _usable_cores() -> int:
    """One where forking is not safe: outside Linux, beside other threads, or in a worker of the caller's own pool."""
    threading, multiprocessing = sys.modules.get("threading"), sys.modules.get("multiprocessing")
    if sys.platform != "linux" or (threading and threading.active_count() > 1):
        return 1
    if multiprocessing and multiprocessing.parent_process() and _process_with_workers != os.getpid():
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def _run_beside_workers(run_job: Callable[[int], R], batches: list[list[int]], count: int) -> dict[int, R]:
    """This process works too, which saves a fork and the pickling of its share."""
    waiting, filling = os.pipe()
    os.write(filling, bytes(range(len(batches))))
    os.close(filling)

    def claimed_jobs() -> Iterator[int]:
        while number := os.read(waiting, 1):
            yield from batches[number[0]]

    results: dict[int, R] = {}
    with ExitStack() as stack:
        stack.callback(os.close, waiting)
        gc.freeze()  # or each worker's collections would copy all the memory that it shares
        stack.callback(gc.unfreeze)
        workers: list[_Worker] = []
        with suppress(OSError):  # where no more processes are allowed, the others do the work
            while len(workers) < count:
                workers.append(_Worker(run_job, claimed_jobs()))
                stack.callback(workers[-1].stop)
        for index in claimed_jobs():
            results[index] = run_job(index)
            for worker in workers:
                results.update(worker.results(wait=False))
        for worker in workers:
            results.update(worker.results(wait=True))
    if len(results) < sum(map(len, batches)):
        raise ChildProcessError(errno.ECHILD, "a worker process was killed, perhaps for lack of memory")
    return results


class _Worker:
    """A forked process that sends the result of each job as soon as it has it."""

    def __init__(self, run_job: Callable[[int], Any], jobs: Iterator[int]) -> None:
        import fcntl
        import multiprocessing

        self._received = bytearray()
        self._pipe, sending = os.pipe()
        with suppress(OSError):
            fcntl.fcntl(sending, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._process = multiprocessing.get_context("fork").Process(target=_work, args=(run_job, jobs, sending))
        try:
            self._process.start()
        except OSError:
            os.close(self._pipe)
            raise
        finally:
            os.close(sending)

    def results(self, *, wait: bool) -> Iterator[tuple[int, Any]]:
        """The results that have come or, with ``wait``, all up to the worker's end. A job's exception is raised."""
        import pickle

        os.set_blocking(self._pipe, wait)
        with suppress(BlockingIOError):
            while data := os.read(self._pipe, _PIPE_BYTES):
                self._received += data
        while (end := _LENGTH_BYTES + int.from_bytes(self._received[:_LENGTH_BYTES])) <= len(self._received):
            index, result = pickle.loads(self._received[_LENGTH_BYTES:end])
            del self._received[:end]
            if index is None:
                raise result
            yield index, result

    def stop(self) -> None:
        """End the process. After Ctrl-C or an error, nobody waits for its other jobs."""
        self._process.kill()
        self._process.join()
        os.close(self._pipe)


def _work(run_job: Callable[[int], Any], jobs: Iterator[int], pipe: int) -> None:
    """Run jobs until none is left, or one fails."""
    import pickle
    import signal
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with open(pipe, "wb") as stream:

        def send(index: int | None, result: object) -> None:
            message = pickle.dumps((index, result), pickle.HIGHEST_PROTOCOL)
            stream.write(len(message).to_bytes(_LENGTH_BYTES) + message)
            stream.flush()

        try:
            for index in jobs:
                send(index, run_job(index))
        except Exception as error:
            import traceback

            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            send(None, error)


def _exit_with_parent() -> None:
    """End this worker if its parent is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        os.read(parent.sentinel, 1)  # it returns when the parent's end is closed
        os._exit(1)
