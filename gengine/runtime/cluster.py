"""A Dask cluster as the workers of the parallel map. Dask runs a lost worker's tasks again."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from warnings import catch_warnings

from gengine import __version__
from gengine.errors import ClusterError

_PATIENCE_SECONDS = 10


@contextmanager
def dask_workers(address: str) -> Iterator[tuple[Executor, int]]:
    """Yields the executor, and how many tasks it can run at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ClusterError('--scheduler needs Dask: pip install ".[cluster]"') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with catch_warnings(action="ignore"):
            client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {str(error).splitlines()[0]}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=3 * _PATIENCE_SECONDS)
            # Written so that it travels by value, to a worker that may lack gengine.
            versions = client.run(lambda: __import__("gengine").__version__, on_error="return")
            if others := [worker for worker, version in versions.items() if version != __version__]:
                raise ClusterError(f"the worker {others[0]} lacks gengine {__version__}; install it on every worker")
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except TimeoutError:
            raise ClusterError(f"the scheduler at {address} has no worker") from None
        except (KilledWorker, CancelledError) as error:
            raise ClusterError(f"the cluster at {address} could not finish a task: {str(error)[:200]}") from None
