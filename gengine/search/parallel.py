"""The one ordered parallel map, behind every `--jobs`."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ContextDecorator
from functools import cached_property
from itertools import chain, islice
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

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


def parallel_map(function: Callable[[T], R], items: Iterable[T], jobs: int | None = None) -> Iterator[R]:
    """`map` over `jobs` processes (default: one a core), in order, reading only a little ahead.

    `function` must be importable. A single item runs in this process, since starting workers costs more.
    """
    jobs = jobs or available_cores()
    stream = iter(items)
    first = list(islice(stream, jobs))
    if len(first) < 2:
        yield from map(function, chain(first, stream))
        return

    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, since forking a process that has threads can deadlock. Ctrl-C is the parent's to handle.
    pool = ProcessPoolExecutor(len(first), get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    pending: deque[Future[R]] = deque()
    try:
        for item in chain(first, stream):
            pending.append(pool.submit(function, item))
            if len(pending) >= jobs * _QUEUED_PER_JOB:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
