"""The compression space: keep or drop each unit of a tree (Wang et al., 2013), from the root down."""

from dataclasses import dataclass

import numpy as np

from gengine.lm.hypotheses.prunings import Forest, Prunings, in_steps, tree_knapsack
from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.search import Expansion, Scorer

_MOST_STEPS = 200


class CompressionSpace:
    def __init__(self, forest: Forest) -> None:
        self._forest = forest

    def start(self) -> Prunings:
        forest, sizes = self._forest, np.diff(self._forest.starts)
        kept = np.arange(sizes.max(initial=1)) == sizes[:, None] - 1
        return Prunings(np.arange(len(sizes)), forest.roots - 1, forest.values[forest.roots], kept)

    def extend(self, batch: Prunings) -> Expansion[Prunings]:
        """First each row without its unit, which takes the whole subtree along, and then each row with it."""
        forest, rows = self._forest, np.arange(len(batch))
        parents, keeps = np.tile(rows, 2), len(batch) + rows
        children = batch.take(parents)
        children.unit[:] = np.append(forest.first_below[batch.unit], batch.unit) - 1
        children.sums[keeps] += forest.values[batch.unit]
        children.kept[keeps, batch.unit - forest.starts[batch.group]] = True
        return Expansion(parents, np.repeat([0, 1], len(batch)), children)

    def finished(self, batch: Prunings) -> Bools:
        return batch.unit < self._forest.starts[batch.group]

    def keys(self, batch: Prunings) -> None:
        """The scorers of whole lines tell every row from every other."""


@dataclass(frozen=True)
class Budget:
    name: str
    column: int
    limits: Ints
    """For each tree."""

    def allows(self, batch: Prunings) -> Bools:
        return batch.sums[:, self.column] <= self.limits[batch.group]


class FutureGain(Scorer[Prunings]):
    """The most that a row's undecided units can still add within a budget; 0 once it is finished.

    Without it the first units would use up the budget. With it, a narrow beam holds the best few whole compressions.
    """

    def __init__(self, forest: Forest, weights: Floats, budget: Budget | None) -> None:
        self._budget = budget
        limits = budget.limits if budget else np.zeros(len(forest.roots), dtype=int)
        # A large budget is counted in coarser steps.
        self._step = limits // _MOST_STEPS + 1
        room = int((limits // self._step).max(initial=0))
        costs = np.zeros(len(forest.parents), dtype=int)
        if budget:
            costs = in_steps(forest.values[:, budget.column].astype(int), self._step.repeat(np.diff(forest.starts)))
        # No root is affordable, so each tree's part of the table starts from zero.
        costs[forest.roots] = room + 1
        self._table = tree_knapsack(forest.parents, (forest.values * weights).sum(axis=1), costs, room)

    def score(self, batch: Prunings) -> Floats:
        budget = self._budget
        if budget is None:
            return self._table[batch.unit + 1, 0]
        room = budget.limits[batch.group] - batch.sums[:, budget.column].astype(int)
        return self._table[batch.unit + 1, room // self._step[batch.group]]
