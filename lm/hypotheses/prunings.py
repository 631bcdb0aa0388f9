"""Trees of units laid end to end, and partial choices of which units to keep."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.runtime.jit import kernel
from gengine.search.protocols import Batch

COLUMNS = ("words", "characters", "arcs", "importance", "relevance")
WORDS, CHARACTERS, ARCS, IMPORTANCE, RELEVANCE = range(len(COLUMNS))


@dataclass(frozen=True)
class Forest:
    """Each tree is in postorder, so its root comes last."""

    starts: Ints
    parents: Ints
    """In the numbering of the whole forest; -1 for a root."""
    values: Floats
    """What each unit adds to each of COLUMNS."""

    @cached_property
    def roots(self) -> Ints:
        return self.starts[1:] - 1

    @cached_property
    def paths(self) -> tuple[Ints, Floats]:
        """Each unit's depth, and the sum of the values from its root down to it."""
        return _paths(self.parents, self.values)


@kernel
def _paths(parents: Ints, values: Floats) -> tuple[Ints, Floats]:
    depths, sums = np.zeros(len(parents), np.int64), values.copy()
    for unit in range(len(parents) - 1, -1, -1):
        if parents[unit] >= 0:
            depths[unit] = depths[parents[unit]] + 1
            for column in range(values.shape[1]):
                sums[unit, column] += sums[parents[unit], column]
    return depths, sums


@dataclass(frozen=True)
class Prunings(Batch):
    """`group` is the tree. Keeping a unit keeps its ancestors at once, so the sums look ahead."""

    unit: Ints
    """The next to be decided. A row is finished when that is the root."""
    anchor: Ints
    """The lowest unit on the way from `unit` to the root that is already kept."""
    sums: Floats
    kept: Bools
    """A column for each unit that has been decided, counting within the tree."""


@kernel
def best_prunings(parents: Ints, values: Floats, costs: Ints, budget: int) -> tuple[Floats, Bools]:
    """Exact tree Viterbi under a budget. A unit needs its parent, and whole trees may be dropped.

    Returns the best value at each cost up to the budget, and the table that `kept_at` reads the units from.
    """
    first = _first_below(parents)
    # best[u, c]: the most that the units before u can add for at most c, if their ancestors from u on are kept.
    best, keeps = np.zeros((len(parents) + 1, budget + 1), np.float32), np.zeros((len(parents), budget + 1), np.bool_)
    for unit in range(len(parents)):
        cost, value = min(costs[unit], budget + 1), np.float32(values[unit])
        best[unit + 1] = best[first[unit]]
        after, kept, before = best[unit + 1, cost:], keeps[unit, cost:], best[unit]
        for room in range(len(after)):
            kept[room] = before[room] + value > after[room]
            after[room] = max(before[room] + value, after[room])
    return best[-1], keeps


@kernel
def kept_at(parents: Ints, costs: Ints, keeps: Bools, room: int) -> Bools:
    first, kept, unit = _first_below(parents), np.zeros(len(parents), np.bool_), len(parents) - 1
    while unit >= 0:
        kept[unit] = keeps[unit, room]
        unit, room = (unit - 1, room - costs[unit]) if kept[unit] else (first[unit] - 1, room)
    return kept


@kernel
def _first_below(parents: Ints) -> Ints:
    first = np.arange(len(parents))
    for unit in range(len(parents)):
        if parents[unit] >= 0:
            first[parents[unit]] = min(first[parents[unit]], first[unit])
    return first
