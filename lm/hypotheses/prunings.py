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
    def first_below(self) -> Ints:
        """Where each unit's subtree starts."""
        return _first_below(self.parents)


@dataclass(frozen=True)
class Prunings(Batch):
    """`group` is the tree. Units are decided from its root backwards, so a parent comes before its children."""

    unit: Ints
    """The next to be decided."""
    sums: Floats
    kept: Bools
    """A column for each unit, counting within the tree."""


@kernel
def tree_knapsack(parents: Ints, values: Floats, costs: Ints, budget: int) -> Floats:
    """Exact tree Viterbi under a budget. A unit needs its parent, and whole trees may be dropped.

    best[u, c] is the most that the units before u can add for at most c, if their ancestors from u on are kept.
    """
    first, best = _first_below(parents), np.zeros((len(parents) + 1, budget + 1), np.float32)
    for unit in range(len(parents)):
        cost, value = min(costs[unit], budget + 1), np.float32(values[unit])
        best[unit + 1] = best[first[unit]]
        after, before = best[unit + 1, cost:], best[unit]
        for room in range(len(after)):
            after[room] = max(before[room] + value, after[room])
    return best


@kernel
def kept_at(parents: Ints, costs: Ints, best: Floats, room: int) -> Bools:
    """The units of the best pruning that costs at most `room`, read from the table of `tree_knapsack`."""
    first, kept, unit = _first_below(parents), np.zeros(len(parents), np.bool_), len(parents) - 1
    while unit >= 0:
        kept[unit] = best[unit + 1, room] > best[first[unit], room]
        unit, room = (unit - 1, room - costs[unit]) if kept[unit] else (first[unit] - 1, room)
    return kept


def in_steps(costs: Ints, step: Ints | int) -> Ints:
    """Costs in a coarser unit, rounded so that the errors of neighbours cancel."""
    ends = costs.cumsum()
    return ends // step - (ends - costs) // step


@kernel
def _first_below(parents: Ints) -> Ints:
    first = np.arange(len(parents))
    for unit in range(len(parents)):
        if parents[unit] >= 0:
            first[parents[unit]] = min(first[parents[unit]], first[unit])
    return first
