"""The compression space: keep or drop each unit of a tree, in postorder (Wang et al., 2013)."""

from dataclasses import dataclass

import numpy as np

from gengine.lm.hypotheses.prunings import Forest, Prunings
from gengine.runtime.arrays import Bools, Floats, Ints, offsets_of
from gengine.runtime.jit import kernel
from gengine.search import Expansion

DROP, KEEP = range(2)
_MOST_STEPS = 200


class CompressionSpace:
    def __init__(self, forest: Forest) -> None:
        self._forest, self._sums = forest, forest.paths[1]

    def start(self) -> Prunings:
        forest, sizes = self._forest, np.diff(self._forest.starts)
        kept = np.arange(sizes.max(initial=1)) == sizes[:, None] - 1
        return Prunings(np.arange(len(sizes)), forest.starts[:-1], forest.roots, self._sums[forest.roots], kept)

    def extend(self, batch: Prunings) -> Expansion[Prunings]:
        droppable = (batch.anchor != batch.unit).nonzero()[0]
        parents = np.concatenate([droppable, np.arange(len(batch))])
        keeps, group = np.arange(len(parents)) >= len(droppable), batch.group[parents]
        anchor, sums, kept = batch.anchor[parents], batch.sums[parents], batch.kept[parents]
        anchor[len(droppable) :] = self._forest.parents[batch.unit]
        sums[len(droppable) :] += self._sums[batch.unit] - self._sums[batch.anchor]
        kept[keeps, batch.unit - self._forest.starts[batch.group]] = True
        return Expansion(parents, keeps.view(np.int8), Prunings(group, batch.unit[parents] + 1, anchor, sums, kept))

    def finished(self, batch: Prunings) -> Bools:
        return self._forest.parents[batch.unit] < 0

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


class Outlook:
    """The most that a row's undecided units can still add within a budget; 0 once it is finished.

    Without it the first units would use up the budget. With it, a narrow beam holds the best few whole compressions.
    """

    costly = False

    def __init__(self, forest: Forest, weights: Floats, budget: Budget | None) -> None:
        self._depths, sums = forest.paths
        self._budget = budget
        limits = budget.limits if budget else np.zeros(len(forest.roots), dtype=int)
        # A large budget is counted in coarser steps.
        self._step = limits // _MOST_STEPS + 1
        costs = (
            sums[:, budget.column].astype(int) // self._step.repeat(np.diff(forest.starts))
            if budget
            else 0 * self._depths
        )
        self._rows = offsets_of(self._depths + 1)
        room = int((limits // self._step).max(initial=0))
        self._table = _outlooks(forest.parents, self._depths, self._rows, (sums * weights).sum(axis=1), costs, room)

    def score(self, batch: Prunings) -> Floats:
        row, budget = self._rows[batch.unit] + self._depths[batch.anchor], self._budget
        if budget is None:
            return self._table[row, 0]
        room = budget.limits[batch.group] - batch.sums[:, budget.column].astype(int)
        return self._table[row, room // self._step[batch.group]]


@kernel
def _outlooks(parents: Ints, depths: Ints, rows: Ints, values: Floats, costs: Ints, most: int) -> Floats:
    """By next unit and depth of the anchor, and by room. `values` and `costs` are sums from the root."""
    table = np.zeros((rows[-1], most + 1), np.float32)
    for unit in range(len(parents) - 1, -1, -1):
        anchor = unit if parents[unit] >= 0 else -1
        while anchor >= 0:
            value, cost = values[unit] - values[anchor], costs[unit] - costs[anchor]
            here, after_keeping = table[rows[unit] + depths[anchor]], table[rows[unit + 1] + depths[unit] - 1]
            after_dropping = table[rows[unit + 1] + min(depths[anchor], depths[unit] - 1)]
            for room in range(most + 1):
                here[room] = after_dropping[room]
                if room >= cost:
                    here[room] = max(here[room], value + after_keeping[room - cost])
            anchor = parents[anchor]
    return table
