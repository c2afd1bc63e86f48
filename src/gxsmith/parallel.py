"""Spread independent jobs over the machine's cores."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

__all__ = ["OBJECTS_BETWEEN_COLLECTIONS", "allow_workers", "parallel_map", "rare_collections"]

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 8
_BATCHES_PER_PROCESS = 16
"""More batches even out the load, and each one costs a semaphore."""
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000

_work: Callable[[], dict[int, Any]]
"""What a worker is to do. It comes through the fork, so it need not be picklable."""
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
        count = min(len(jobs), processes * _BATCHES_PER_PROCESS)
        results = _run_in_pool(run_job, [order[start::count] for start in range(count)], processes)
        return [results[index] for index in range(len(jobs))]


@contextmanager
def rare_collections() -> Iterator[None]:
    """Collect garbage seldom while the block runs. Parsing makes many objects, and few of them are garbage."""
    before = gc.get_threshold()
    if not 0 < before[0] < OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, *before[1:])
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


def _run_in_pool(run_job: Callable[[int], R], batches: list[list[int]], processes: int) -> dict[int, R]:
    """This process works beside the pool, which saves a fork and the pickling of its share."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor  # multiprocessing.Pool would hang if a worker were killed

    def work() -> dict[int, R]:
        results: dict[int, R] = {}
        for batch, claim in zip(batches, claims, strict=True):
            if claim.acquire(block=False):  # the first process to get here takes the batch
                results.update((index, run_job(index)) for index in batch)
        return results

    context = multiprocessing.get_context("fork")
    try:
        claims = [context.Semaphore() for _ in batches]
        pool = ProcessPoolExecutor(processes - 1, context, _start_worker, (work,))
    except (ImportError, OSError, NotImplementedError):  # some sandboxes have no semaphores
        return {index: run_job(index) for batch in batches for index in batch}
    callers_children = set(multiprocessing.active_children())
    gc.freeze()  # or each worker's collections would copy all the memory that it shares
    try:
        futures = [pool.submit(_do_work) for _ in range(processes - 1)]
        results = work()
        for future in futures:
            results.update(future.result())
        return results
    except BaseException:
        for worker in set(multiprocessing.active_children()) - callers_children:
            worker.kill()  # after Ctrl-C or an error, nobody waits for the other jobs
        raise
    finally:
        pool.shutdown()
        gc.unfreeze()


def _start_worker(work: Callable[[], dict[int, Any]]) -> None:
    import signal
    import threading

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """End this worker if its parent is killed. It would otherwise wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do_work() -> dict[int, Any]:
    return _work()
