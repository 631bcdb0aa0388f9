"""From co-occurrence counts to vectors and clusters.

BLAS kernels round differently, and a small corpus is full of exact ties. So the work is in double precision, and no
choice is left to rounding.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from gengine.runtime.arrays import Array, Floats, Ints

_CONTEXT_SMOOTHING = 0.75
_KMEANS_ROUNDS = 12
_DENSE_SIZE = 1000
_BLOCK = 4096
# Both are far above rounding error and far below what a byte can hold. The second is a share of the largest power.
_NOISE = 1e-7
_SAME_POWER = 1e-8


def count_pairs(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)


def to_bytes(vectors: Floats) -> Array:
    """Directions as int8, each row scaled to use the whole range."""
    return rounded(127 * _divided(vectors, np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)


def rounded(values: Floats) -> Floats:
    """To whole numbers. A half goes up, whichever side of it rounding error has put it."""
    return np.floor(values + (0.5 + _NOISE))


def directions(vectors: Array) -> Floats:
    """Rows scaled to length 1, in double precision."""
    precise = vectors.astype(np.float64, copy=False)
    return _divided(precise, np.linalg.norm(precise, axis=1, keepdims=True))


def _divided(vectors: Floats, sizes: Floats) -> Floats:
    """A row of mere rounding error becomes zero."""
    return vectors / np.where(sizes > _NOISE, sizes, np.inf)


def embed(counts: Any, dimensions: int) -> Floats:
    """Unit row vectors: the SVD of positive pointwise mutual information, weakest dimension first, zero-padded."""
    ppmi = _ppmi(counts)
    vectors = np.zeros((counts.shape[0], dimensions))
    rank = min(dimensions, min(counts.shape) - 1)
    if rank > 0 and ppmi.nnz:
        strongest = _strongest_components(ppmi, rank)
        vectors[:, rank - strongest.shape[1] : rank] = strongest[:, ::-1]
    return directions(vectors)


def _ppmi(counts: Any) -> Any:
    matrix = counts.tocsr().astype(np.float64)
    contexts = matrix.sum(axis=0) ** _CONTEXT_SMOOTHING
    expected = np.repeat(matrix.sum(axis=1) / max(contexts.sum(), 1), np.diff(matrix.indptr)) * contexts[matrix.indices]
    # The second factor discounts pairs seen only once or twice, which PMI overrates.
    matrix.data = np.maximum(np.log(matrix.data / expected), 0) * (matrix.data / (matrix.data + 1))
    matrix.eliminate_zeros()
    # Without this, the commonest words would take up all the dimensions.
    matrix.data *= np.repeat(np.maximum(matrix.power(2).sum(axis=1), 1) ** -0.25, np.diff(matrix.indptr))
    return matrix


def _strongest_components(matrix: Any, count: int) -> Floats:
    """At most `count` left singular vectors, strongest first, each times the root of its singular value."""
    wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if wide else matrix
    if tall.shape[1] <= _DENSE_SIZE:
        powers, axes = principal_axes((tall.T @ tall).toarray(), count)
    else:
        powers, axes = _largest_eigenpairs(tall, count + 1)
        # The last run of equals may go on past what the solver found, and which part it found is chance.
        whole = _runs_of_equals(powers)[-1].start
        powers, axes = _settle(powers[:whole], axes[:, :whole], count)
    return axes * powers**0.25 if wide else tall @ axes / powers**0.25


def _largest_eigenpairs(tall: Any, count: int) -> tuple[Floats, Floats]:
    """Of `tall.T @ tall`, largest first. Lanczos misses copies of a repeated eigenvalue, so it searches again."""
    size, random = tall.shape[1], np.random.default_rng(0)
    powers, axes = np.zeros(0), np.zeros((size, 0))

    def remainder(vector: Floats) -> Floats:
        # The solver cannot converge on an eigenvalue of zero, so all are raised by one.
        return tall.T @ (tall @ vector) - axes @ (powers * (vector @ axes)) + vector

    operator, searches = LinearOperator((size, size), remainder, dtype=np.float64), 0
    while True:
        wanted = min(2 ** (searches - 1), count) if searches else count
        raised, found = eigsh(operator, wanted, which="LA", v0=random.random(size) - 0.5)
        if len(powers) and raised.max() - 1 <= powers[-1] + _SAME_POWER * powers[0]:
            return powers, axes
        powers, axes = np.append(powers, raised - 1), np.hstack([axes, found])
        best = np.argsort(-powers, kind="stable")[:count]
        powers, axes = powers[best], axes[:, best]
        searches += 1


def principal_axes(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    """At most `count` positive eigenvalues, largest first, and their eigenvectors as columns."""
    powers, axes = np.linalg.eigh(symmetric)
    return _settle(powers[::-1], axes[:, ::-1], count)


def _settle(powers: Floats, axes: Floats, count: int) -> tuple[Floats, Floats]:
    """A solver may flip any axis, turn axes of equal power among themselves, and put null axes anywhere.

    So null axes go, and each run of equals is turned to face fixed probes.
    """
    count = min(count, int((powers > _SAME_POWER * powers.max(initial=0)).sum()))
    probes, settled = np.random.default_rng(0).random((count, len(axes))).T - 0.5, np.zeros((len(axes), count))
    for run in _runs_of_equals(powers):
        if run.start < count:
            turn, triangle = np.linalg.qr(axes[:, run].T @ probes[:, run])
            settled[:, run] = axes[:, run] @ (turn * np.sign(triangle.diagonal()))
    return powers[:count], settled


def _runs_of_equals(powers: Floats) -> list[slice]:
    drops = np.flatnonzero(-np.diff(powers) > _SAME_POWER * powers.max(initial=0)) + 1
    return [slice(start, end) for start, end in pairwise([0, *drops.tolist(), len(powers)])]


def cluster(vectors: Floats, weights: Floats, count: int) -> Ints:
    """Spherical k-means, seeded from rows drawn by weight."""
    count, vectors = min(count, len(vectors)), vectors.astype(np.float64, copy=False)
    seeds = np.random.default_rng(0).choice(len(vectors), count, replace=False, p=weights / weights.sum())
    centres: Floats = vectors[seeds]
    for _ in range(_KMEANS_ROUNDS):
        blocks = (vectors[start : start + _BLOCK] for start in range(0, len(vectors), _BLOCK))
        nearest = np.concatenate([_first_best(block @ centres.T) for block in blocks])
        members = sparse.csr_array((weights, (nearest, np.arange(len(vectors)))), shape=(count, len(vectors)))
        centres = directions(members @ vectors)
    return nearest


def _first_best(likeness: Floats) -> Ints:
    return (likeness >= likeness.max(axis=1, keepdims=True) - _NOISE).argmax(axis=1)
