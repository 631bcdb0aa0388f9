"""numba, as gengine uses it."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, without the GIL, and cache on disk if any cache folder is writable.

    The cache misses an edit to a kernel called from another file: delete `__pycache__` after one.
    """
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:
        return numba.njit(nogil=True, error_model="numpy")(function)


def inlined(function: F) -> F:
    """A small helper of kernels, compiled into each caller. It may not allocate, so it counts no references."""
    return numba.njit(forceinline=True, _nrt=False)(function)
