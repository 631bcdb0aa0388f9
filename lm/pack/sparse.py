"""A compact sparse table that is searched in place, many queries at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gengine.runtime.arrays import Array, Ints, find_sorted, run_starts


@dataclass(frozen=True)
class SparseRows:
    """Maps (key, item) to a value from 1 to 255, at three bytes a pair."""

    keys: Array
    starts: Array
    items: Array
    values: Array

    @classmethod
    def of(cls, keys: Ints, items: Ints, values: Array) -> Self:
        order = np.argsort(keys.astype(np.int64) << 16 | items, kind="stable")
        first = np.flatnonzero(run_starts(keys[order]))
        return cls(
            keys[order][first].astype(np.uint32),
            np.append(first, len(keys)).astype(np.uint32),
            items[order].astype(np.uint16),
            np.clip(np.rint(values[order]), 1, 255).astype(np.uint8),
        )

    def bounds(self, keys: Array) -> tuple[Ints, Ints]:
        """Where each key's items start and end."""
        row = find_sorted(self.keys, keys)
        start = self.starts[row].astype(np.int64)
        return start, np.where(row >= 0, self.starts[row + 1], start)

    def get(self, keys: Array, items: Ints) -> Ints:
        """The value of each pair, or 0."""
        low, end = self.bounds(keys)
        if not (end > low).any():
            return np.zeros(len(keys), dtype=np.int64)
        size, last = end - low, len(self.items) - 1
        for _ in range(int(size.max()).bit_length()):
            half = size >> 1
            low += half * (self.items[np.minimum(low + half, last)] <= items)
            size -= half
        at = np.minimum(low, last)
        return np.where((low < end) & (self.items[at] == items), self.values[at], 0).astype(np.int64)
