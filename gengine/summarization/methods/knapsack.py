"""The exact step that several methods share."""

import numpy as np

from gengine.lm.hypotheses.prunings import best_prunings, kept_at
from gengine.runtime.arrays import Bools, Floats, Ints

_MOST_CELLS = 4_000_000


def best_within(parents: Ints, values: Floats, costs: Ints, budget: int) -> Bools:
    """The pruning of most value. A huge table is avoided by rounding costs, so the result may then be a little over."""
    possible = costs <= budget
    budget = min(budget, int(costs[possible].sum()))
    step = len(costs) * budget // _MOST_CELLS + 1
    costs = np.where(possible, np.diff(np.append(0, (costs * possible).cumsum()) // step), budget + 1)
    return kept_at(parents, costs, best_prunings(parents, values, costs, budget // step)[1], budget // step)
