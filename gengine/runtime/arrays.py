"""Array types, and the few array idioms that NumPy has no single call for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def offsets_of(counts: Ints | list[int]) -> Ints:
    """Where each run starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def expand_runs(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each element's run, and its place in that run."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - offsets_of(counts)[owner]


def run_starts(values: Array) -> Bools:
    """True where an element differs from the one before it."""
    starts = np.ones(len(values), dtype=bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def best_first(scores: Array) -> Ints:
    """Indices by falling score, compared in single precision. Ties go to the earlier one."""
    # Packing a score and its index into one integer lets NumPy use its fastest sort, and settles ties.
    bits = (np.float32(0) - scores.astype(np.float32)).view(np.int32)
    ordered = bits ^ (bits >> 31 & 0x7FFFFFFF)
    return np.sort(ordered.astype(np.int64) << 32 | np.arange(len(scores))) & 0xFFFFFFFF


def best_per_group(groups: Array, scores: Array, limit: int | Ints) -> Ints:
    """Indices of each group's `limit` best, by group and then best first. Ties go to the earlier one."""
    if groups.dtype.kind != "i" or groups.max(initial=0) >> 31:
        groups = np.unique(groups, return_inverse=True)[1]
    order, place = best_first(scores), np.arange(len(scores))
    packed = np.sort(groups[order].astype(np.int64) << 32 | place)
    order = order[packed & 0xFFFFFFFF]
    rank = place - np.maximum.accumulate(place * run_starts(packed >> 32))
    return order[rank < (limit if isinstance(limit, int) else limit[order])]


def top(scores: Array, limit: int) -> Ints:
    """Indices of the `limit` best finite scores, best first. Ties go to the earlier one."""
    if len(scores) > max(1000, 2 * limit):
        finite = np.flatnonzero(scores > -np.inf)
        values = scores[finite]
        kept = finite[values >= np.partition(values, -limit)[-limit]] if len(finite) > limit else finite
        return kept[best_first(scores[kept])[:limit]]
    best = (-scores).argsort(kind="stable")[:limit]
    return best[scores[best] > -np.inf]


def find_sorted(keys: Array, wanted: Array) -> Ints:
    """The index of each wanted value in sorted `keys`, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    at = np.minimum(np.searchsorted(keys, wanted.astype(keys.dtype)), len(keys) - 1)
    return np.where(keys[at] == wanted, at, -1)


def logistic(log_odds: Array) -> Floats:
    """By way of tanh, which cannot overflow."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def unit(vectors: Array) -> Floats:
    """Rows scaled to length 1; a zero row stays zero."""
    scaled = vectors.astype(np.float32)
    scaled /= np.maximum(np.sqrt(np.einsum("...d,...d->...", scaled, scaled)), 1e-9)[..., None]
    return scaled


def mix(*columns: Array | int) -> NDArray[np.uint64]:
    """A 64-bit hash of integer columns, the same on every machine."""
    state = np.zeros(1, dtype=np.uint64)
    for column in columns:
        state = (state + np.asarray(column).astype(np.uint64) + np.uint64(1)) * _MULTIPLIER
        state ^= state >> np.uint64(29)
    return state


def noise(*columns: Array | int) -> Floats:
    """A repeatable number in [0, 1) for each combination of values."""
    return (mix(*columns, 0) >> np.uint64(40)).astype(np.float32) / (1 << 24)


def count_rows(values: Array) -> Array:
    """Row sums. Several times faster than `sum` on short rows."""
    return np.einsum("ij->i", values, dtype=np.int32 if values.dtype.kind in "bui" else None, casting="unsafe")


def row_max(values: Array) -> Array:
    """Several times faster than `max` on short rows."""
    return np.ascontiguousarray(values.T).max(axis=0)


def mean_where(values: Array, chosen: Bools) -> Floats:
    """Row means over the chosen columns; 0 where there are none."""
    return count_rows(values * chosen) / np.maximum(count_rows(chosen), 1)
