"""The one ordered parallel map, behind every `--jobs`."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ContextDecorator
from functools import cached_property
from itertools import chain, islice
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

Jobs = int | str | None
"""How many workers to start (None is one a core), or else the address of a Dask scheduler."""
_QUEUED_PER_JOB = 4


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _OneBlasThread(ContextDecorator):
    """Our matrices are small, and idle BLAS threads spin. The limit lasts while any caller is inside."""

    def __init__(self) -> None:
        self._lock, self._inside = Lock(), 0

    @cached_property
    def _controller(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = self._controller.limit(limits=1, user_api="blas")
            self._inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()


def chunked(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk


def chunked_by_size(items: Iterable[T], size_of: Callable[[T], int], size: int) -> Iterator[list[T]]:
    """Each chunk closes once its items' sizes add up to `size`."""
    chunk: list[T] = []
    total = 0
    for item in items:
        chunk.append(item)
        if (total := total + size_of(item)) >= size:
            yield chunk
            chunk, total = [], 0
    yield from [chunk] if chunk else []


def parallel_map(function: Callable[[T], R], items: Iterable[T], jobs: Jobs = None) -> Iterator[R]:
    """`map` over processes or a cluster, in order, reading only a little ahead.

    `function` must be importable. A single item runs in this process, since starting workers costs more.
    """
    return _on_a_cluster(function, items, jobs) if isinstance(jobs, str) else _here(_processes, function, items, jobs)


def threaded_map(function: Callable[[T], R], items: Iterable[T], jobs: int | None = None) -> Iterator[R]:
    """`parallel_map` on threads, for work that is mostly in kernels."""
    return _here(_threads, function, items, jobs)


def _processes(count: int) -> "Executor":
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, since forking a process that has threads can deadlock. Ctrl-C is the parent's to handle.
    return ProcessPoolExecutor(count, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))


def _threads(count: int) -> "Executor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(count)


def _on_a_cluster(function: Callable[[T], R], items: Iterable[T], address: str) -> Iterator[R]:
    from gengine.runtime.cluster import dask_workers

    with dask_workers(address) as (pool, size):
        yield from _in_order(pool, size, function, items)


def _here(
    workers: "Callable[[int], Executor]", function: Callable[[T], R], items: Iterable[T], jobs: int | None
) -> Iterator[R]:
    jobs = jobs or available_cores()
    stream = iter(items)
    first = list(islice(stream, jobs))
    if len(first) < 2:
        yield from map(function, chain(first, stream))
    else:
        yield from _in_order(workers(len(first)), jobs, function, chain(first, stream))


def _in_order(pool: "Executor", size: int, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= size * _QUEUED_PER_JOB:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        pool.shutdown()
