"""The exact step that several methods share."""

import numpy as np

from gengine.lm.hypotheses.prunings import in_steps, kept_at, tree_knapsack
from gengine.runtime.arrays import Bools, Floats, Ints

_MOST_CELLS = 4_000_000


def best_within(parents: Ints, values: Floats, costs: Ints, budget: int) -> Bools:
    """The pruning of most value. A huge table is avoided by rounding costs, so the result may then be a little over."""
    possible = costs <= budget
    budget = min(budget, int(costs[possible].sum()))
    step = len(costs) * budget // _MOST_CELLS + 1
    costs = np.where(possible, in_steps(costs * possible, step), budget + 1)
    return kept_at(parents, costs, tree_knapsack(parents, values, costs, budget // step), budget // step)
