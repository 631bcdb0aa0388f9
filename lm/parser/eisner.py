"""The best projective tree with one root (Eisner, 1996)."""

import numpy as np

from gengine.runtime.arrays import Floats, Ints
from gengine.runtime.jit import kernel


@kernel
def best_tree(scores: Floats) -> Ints:
    """Each word's head, or -1. `scores[word, head]` is for an arc, and `scores[word, word]` for being the root."""
    size = len(scores)
    # Indexed by a span's head and its far end. A complete span takes no more words; in an open one, the end still may.
    complete, is_open = np.zeros((size, size), np.float32), np.zeros((size, size), np.float32)
    complete_split, open_split = np.zeros((size, size), np.int64), np.zeros((size, size), np.int64)
    for width in range(1, size):
        for left in range(size - width):
            right, best = left + width, -np.inf
            for split in range(left, right):
                value = complete[left, split] + complete[right, split + 1]
                if value > best:
                    best, open_split[left, right] = value, split
            is_open[left, right], is_open[right, left] = best + scores[right, left], best + scores[left, right]
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                best = -np.inf
                for child in range(first, first + width):
                    value = is_open[head, child] + complete[child, end]
                    if value > best:
                        best, complete_split[head, end] = value, child
                complete[head, end] = best

    root, best = 0, -np.inf
    for word in range(size):
        value = scores[word, word] + complete[word, 0] + complete[word, size - 1]
        if value > best:
            root, best = word, value
    heads, spans = np.full(size, -1), [(root, 0), (root, size - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            child = complete_split[head, end]
            left, right = min(head, child), max(head, child)
            heads[child] = head
            spans.append((child, end))
            spans.append((left, open_split[left, right]))
            spans.append((right, open_split[left, right] + 1))
    return heads
