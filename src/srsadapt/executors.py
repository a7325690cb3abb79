"""Heavy work on all cores, or on a Dask cluster, with the results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from types import SimpleNamespace
from typing import TypeVar, cast

from srsadapt import progress
from srsadapt.errors import InputError, SourceError, SrsadaptError, import_extra

T = TypeVar("T")
R = TypeVar("R")
MAX_THREADS = 1_024
_worker = SimpleNamespace(is_in_job=False, is_interrupted=False)


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(asked: int | None) -> int:
    if asked is not None and not 1 <= asked <= MAX_THREADS:
        raise InputError(f"The number of threads is from 1 to {MAX_THREADS:,}, not {asked}.")
    return asked or all_cores()


def map_in_order(
    work: Callable[[T], R], jobs: Iterable[T], workers: int | None = None, scheduler: str | None = None
) -> Iterator[R]:
    """Like `map`. Only a few jobs are under way at a time, so memory does not grow with their number."""
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers is 1 or more, not {workers}.")
    jobs, workers = iter(jobs), workers or all_cores()
    first = list(islice(jobs, 2))
    if not scheduler and (workers == 1 or len(first) < 2):
        yield from map(work, chain(first, jobs))
        return
    with _cluster(scheduler) if scheduler else _processes(workers) as (executor, places):
        running: deque[Future[R]] = deque()
        for job in chain(first, jobs):
            running.append(executor.submit(work if scheduler else partial(_stoppable, work), job))
            if len(running) > 2 * places:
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
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, _note_interrupt)
    progress.hide()
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _processes(workers: int) -> Iterator[tuple[Executor, int]]:
    others = set(multiprocessing.active_children())
    try:
        with ProcessPoolExecutor(workers, initializer=_follow_parent) as executor:
            try:
                yield executor, workers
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
