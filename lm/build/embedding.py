"""From co-occurrence counts to vectors and clusters."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from gengine.search.arrays import Array, Floats, Ints, unit

_CONTEXT_SMOOTHING = 0.75
_KMEANS_ROUNDS = 12
_DENSE_SIZE = 1000


def count_pairs(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)


def to_bytes(vectors: Floats) -> Array:
    """Directions as int8, each row scaled to use the whole range."""
    return np.rint(vectors * 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)).astype(np.int8)


def embed(counts: Any, dimensions: int) -> Floats:
    """Unit row vectors: the SVD of positive pointwise mutual information, weakest dimension first, zero-padded."""
    matrix = counts.tocoo()
    contexts = counts.sum(axis=0) ** _CONTEXT_SMOOTHING
    expected = counts.sum(axis=1)[matrix.row] * contexts[matrix.col] / max(contexts.sum(), 1)
    # The second factor discounts pairs seen only once or twice, which PMI overrates.
    values = np.maximum(np.log(matrix.data / expected), 0) * (matrix.data / (matrix.data + 1))
    ppmi = sparse.csr_array((values.astype(np.float32), (matrix.row, matrix.col)), shape=counts.shape)
    ppmi.eliminate_zeros()
    # Without this, the commonest words would take up all the dimensions.
    ppmi = sparse.diags_array(np.maximum((ppmi * ppmi).sum(axis=1), 1) ** -0.25) @ ppmi
    vectors = np.zeros((counts.shape[0], dimensions), dtype=np.float32)
    rank = min(dimensions, min(counts.shape) - 1)
    if rank > 0 and ppmi.nnz:
        if min(counts.shape) > _DENSE_SIZE:
            left, strengths, _ = svds(ppmi, k=rank, rng=0)
        else:
            # The sparse solver does not repeat itself on a matrix of low rank.
            left, strengths, _ = np.linalg.svd(ppmi.toarray(), full_matrices=False)
            left, strengths = left[:, rank - 1 :: -1], strengths[rank - 1 :: -1]
        vectors[:, :rank] = left * np.sqrt(strengths)
    return unit(vectors)


def cluster(vectors: Floats, weights: Floats, count: int) -> Ints:
    """Spherical k-means, seeded from rows drawn by weight."""
    count = min(count, len(vectors))
    seeds = np.random.default_rng(0).choice(len(vectors), count, replace=False, p=weights / weights.sum())
    centres = vectors[seeds]
    for _ in range(_KMEANS_ROUNDS):
        nearest = (vectors @ centres.T).argmax(axis=1)
        members = sparse.csr_array((weights, (nearest, np.arange(len(vectors)))), shape=(count, len(vectors)))
        centres = unit(members @ vectors).astype(np.float32)
    return nearest
