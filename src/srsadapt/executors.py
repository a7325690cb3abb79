"""Heavy work on all cores, or on a Dask cluster, with the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TypeVar, cast

from srsadapt import progress
from srsadapt.errors import InputError, SourceError, SrsadaptError, import_extra

T = TypeVar("T")
R = TypeVar("R")
MAX_THREADS = 1_024
_JOBS_PER_WORKER = 2  # under way at a time, so that none waits for its next


@dataclass
class _WorkerState:
    is_in_job: bool = False
    is_interrupted: bool = False


_worker = _WorkerState()  # each process has its own


def all_cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count(asked: int | None) -> int:
    """The number of threads that the user asked for, checked, or else one a core."""
    if asked is not None and not 1 <= asked <= MAX_THREADS:
        raise InputError(f"The number of threads is from 1 to {MAX_THREADS:,}, not {asked}.")
    return asked or all_cores()


def map_in_order(
    work: Callable[[T], R], jobs: Iterable[T], workers: int | None = None, scheduler: str | None = None
) -> Iterator[R]:
    """Like `map`. Only a few jobs are under way at a time, so memory does not grow with their number.

    Args:
        work: What to do with each job. It is pickled.
        jobs: They are taken as they are needed.
        workers: How many processes to use. By default, one a core.
        scheduler: The address of a Dask cluster to use in their place.
    """
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers is 1 or more, not {workers}.")
    workers = workers or all_cores()
    remaining = iter(jobs)
    first_two = list(islice(remaining, 2))
    all_jobs = chain(first_two, remaining)
    if scheduler:
        with _cluster(scheduler) as (executor, threads):
            yield from _results_in_order(executor, work, all_jobs, threads)
    elif workers == 1 or len(first_two) < 2:
        yield from map(work, all_jobs)
    else:
        with _processes(workers) as executor:
            yield from _results_in_order(executor, partial(_stoppable, work), all_jobs, workers)


def _results_in_order(executor: Executor, work: Callable[[T], R], jobs: Iterable[T], workers: int) -> Iterator[R]:
    running: deque[Future[R]] = deque()
    for job in jobs:
        running.append(executor.submit(work, job))
        if len(running) > _JOBS_PER_WORKER * workers:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _note_interrupt(*_: object) -> None:
    _worker.is_interrupted = True
    if _worker.is_in_job:
        _worker.is_in_job = False
        raise KeyboardInterrupt


def _stoppable(work: Callable[[T], R], job: T) -> R:
    """In a worker, an interrupt ends its job and those that wait, and never the sending of a result."""
    try:
        _worker.is_in_job = True
        if _worker.is_interrupted:
            raise KeyboardInterrupt
        return work(job)
    finally:
        _worker.is_in_job = False


def _follow_parent() -> None:
    """A worker leaves progress bars to its parent, and does not outlive it."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        if parent:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, _note_interrupt)
    progress.hide()
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    try:
        with ProcessPoolExecutor(workers, initializer=_follow_parent) as executor:
            try:
                yield executor
            except BaseException:
                for worker in set(multiprocessing.active_children()) - others:
                    # Their jobs may take an hour. A kill could cut a result short, and so hang the pool.
                    with suppress(ProcessLookupError):
                        os.kill(cast(int, worker.pid), signal.SIGINT)
                raise
    except BrokenExecutor:
        raise SrsadaptError("A worker process was killed, perhaps for lack of memory. Try fewer --workers.") from None


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster, and how many jobs it can run at once."""
    from srsadapt import net

    distributed = import_extra("distributed", "dask")
    net.require_reachable(address if "://" in address else f"tcp://{address}")
    try:
        client = distributed.Client(address, timeout=net.answer_seconds(10), set_as_default=False)
    except (OSError, ValueError):
        raise SourceError(f"No Dask scheduler answers at {address}. Start one, or leave out --scheduler.") from None
    with client:  # closing it cancels the jobs that are left
        try:
            yield client.get_executor(pure=False), max(2, sum(client.nthreads().values()))
        except distributed.KilledWorker:
            raise SrsadaptError(
                "One job killed several Dask workers, perhaps for lack of memory. See their logs."
            ) from None
