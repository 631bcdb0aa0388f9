"""The compression space: keep or drop each node of a dependency tree, in postorder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gengine.search import Batch, Expansion, StepScorer
from gengine.search.arrays import Array, Bools, Floats, Ints, mix

DROP, KEEP = range(2)


@dataclass(frozen=True)
class Prunings(Batch):
    """`group` is the sentence."""

    visited: Ints
    node: Ints
    """The node that the last move decided."""
    kept: Bools
    """A column a node. Keeping a node keeps its ancestors at once, so the count looks ahead."""


def postorder(heads: Sequence[int]) -> list[int]:
    children: dict[int, list[int]] = {}
    for node, head in enumerate(heads):
        children.setdefault(head, []).append(node)
    stack, order = list(children[-1]), []
    while stack:
        order.append(stack.pop())
        stack += children.get(order[-1], [])
    return order[::-1]


class CompressionSpace:
    """A tree is each word's head, counted from 0, with -1 for the root. The root is always kept."""

    def __init__(self, trees: Sequence[Sequence[int]]) -> None:
        self._sizes = np.array([len(heads) for heads in trees])
        width = int(self._sizes.max())
        self._order = np.zeros((len(trees), width), dtype=int)
        self._lineage = np.zeros((len(trees), width, width), dtype=bool)
        for tree, heads in enumerate(trees):
            order = self._order[tree, : len(heads)] = postorder(heads)
            for node in reversed(order):
                self._lineage[tree, node] = self._lineage[tree, heads[node]] & (heads[node] >= 0)
                self._lineage[tree, node, node] = True
        self._turn = np.argsort(np.where(np.arange(width) < self._sizes[:, None], self._order, width), axis=1)

    def start(self) -> Prunings:
        trees = np.arange(len(self._sizes))
        roots = self._order[trees, self._sizes - 1]
        return Prunings(trees, np.zeros_like(trees), roots, self._lineage[trees, roots])

    def extend(self, batch: Prunings) -> Expansion[Prunings]:
        node = self._order[batch.group, batch.visited]
        may_drop = ~batch.kept[np.arange(len(batch)), node]
        parents, moves = np.nonzero(np.column_stack([may_drop, np.ones(len(batch), dtype=bool)]))
        group, node = batch.group[parents], node[parents]
        kept = batch.kept[parents] | (self._lineage[group, node] & (moves == KEEP)[:, None])
        return Expansion(parents, moves, Prunings(group, batch.visited[parents] + 1, node, kept))

    def finished(self, batch: Prunings) -> Bools:
        return batch.visited == self._sizes[batch.group]

    def keys(self, batch: Prunings) -> Array:
        """The future depends on how many words are kept, and on which nodes to come are already bound."""
        bound = batch.kept & (self._turn[batch.group] >= batch.visited[:, None])
        return mix(batch.kept.sum(axis=1), *np.packbits(bound, axis=1).T)


@dataclass(frozen=True)
class MaxWords:
    words: int
    name = "max_words"

    def allows(self, batch: Prunings) -> Bools:
        return batch.kept.sum(axis=1) <= self.words


class ArcScores(StepScorer[Prunings]):
    """The sum of a table's values, one for each kept word's arc to its head: a row a sentence, a column a word."""

    def __init__(self, table: Floats) -> None:
        self._table = table

    def advance(self, batch: Prunings, memory: Ints) -> tuple[Floats, Ints]:
        return self._table[batch.group, batch.node] * batch.kept[np.arange(len(batch)), batch.node], memory
