"""Hashed linear models. A feature's weights for all classes lie side by side, so it costs one look-up."""

from collections.abc import Callable

import numpy as np

from gengine.runtime.arrays import Array
from gengine.runtime.jit import kernel

MAX_CLASSES = 256
DROPOUT = 0.1


def fit(size: int, train: Callable[[Array, Array], int], runs: int = 1) -> Array:
    """The mean of averaged perceptrons, as bytes. Only ratios matter, so no scale is kept.

    `train` takes the weights and their step-weighted sums, and returns how many steps it made.
    """
    average = np.zeros(size + MAX_CLASSES)
    for _ in range(runs):
        weights, sums = np.zeros(len(average), dtype=np.float32), np.zeros(len(average))
        steps = train(weights, sums)
        average += weights - sums / max(steps, 1)
    magnitudes = np.abs(average[average != 0])
    ceiling = np.quantile(magnitudes, 0.99999) if len(magnitudes) else 1
    return np.clip(np.rint(average * (127 / ceiling)), -127, 127).astype(np.int8)


@kernel
def place(values: Array, count: int, weights: Array, features: Array) -> None:
    """Hash the first `count` raw feature values, each with its template's number, to offsets in `weights`."""
    size = np.uint64(len(weights) - MAX_CLASSES)
    for template in range(count):
        value = (np.uint64(values[template]) * np.uint64(131) + np.uint64(template)) * np.uint64(0x9E3779B97F4A7C15)
        value = (value ^ (value >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
        features[template] = (value >> np.uint64(32)) * size >> np.uint64(32)


@kernel
def place_all(found: tuple[int, ...], weights: Array, values: Array, features: Array) -> int:
    """`place` for a tuple of raw values, with `values` as scratch space. Returns how many there are."""
    for index, value in enumerate(found):
        values[index] = value
    place(values, len(found), weights, features)
    return len(found)


@kernel
def pair(first: int, second: int) -> int:
    return first * 0x2545F4914F6CDD1D + second


@kernel
def triple(first: int, second: int, third: int) -> int:
    return pair(pair(first, second), third)


@kernel
def quad(first: int, second: int, third: int, fourth: int) -> int:
    return pair(triple(first, second, third), fourth)


@kernel
def drop_some(features: Array, count: int) -> int:
    """Drop features at random while training, so that rare ones cannot mask the rest."""
    kept = 0
    for index in range(count):
        if np.random.random() >= DROPOUT:  # noqa: NPY002 (numba's own generator, not NumPy's)
            features[kept] = features[index]
            kept += 1
    return kept


@kernel
def seed_dropout(seed: int) -> None:
    np.random.seed(seed)  # noqa: NPY002


@kernel
def score_classes(weights: Array, features: Array, count: int, scores: Array) -> None:
    scores[:] = 0
    for index in range(count):
        row = weights[features[index] :]
        for label in range(len(scores)):
            scores[label] += row[label]


@kernel
def reward(weights: Array, sums: Array | None, features: Array, count: int, label: int, by: int, step: int) -> None:
    # numba compiles this away when parsing, where the weights are read-only.
    if sums is not None:
        for index in range(count):
            weights[features[index] + label] += by
            sums[features[index] + label] += by * step
