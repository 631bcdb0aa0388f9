"""Greedy submodular extraction of subtrees (Morita, Sasano, Takamura and Okumura, 2013)."""

from itertools import pairwise

import numpy as np

from gengine.lm.hypotheses.prunings import kept_at, tree_knapsack
from gengine.runtime.arrays import Bools
from gengine.summarization.methods.knapsack import best_within
from gengine.summarization.problem import Problem

_DAMPING, _COST_POWER, _SPREAD = 0.2, 0.75, 0.3


def solve(problem: Problem) -> Bools:
    """Add the subtree of most gain for its added cost. Then the best single subtree may still be better."""
    occurrences, kept = problem.occurrences, np.zeros(len(problem.costs), dtype=bool)
    boost = 1 + _SPREAD * problem.spread_relevance if len(problem.documents.query) else 1
    single = kept
    while (room := problem.budget - int(problem.costs[kept].sum())) > 0:
        prices = boost * _DAMPING ** occurrences.counts(kept[None])[0].astype(float)
        values, costs = np.where(kept, 1e-3, problem.values_at(prices[occurrences.concept])), problem.costs * ~kept
        options = []
        for tree, (start, end) in zip(problem.trees, pairwise(problem.starts), strict=True):
            parents, most = tree.parents, min(room, int(costs[start:end].sum()))
            table = tree_knapsack(parents, values[start:end], costs[start:end], most)
            best = table[-1]
            density = (best - best[0]) / np.arange(len(best)).clip(1) ** _COST_POWER
            options.append((density.max(), best[-1], start, end, parents, table, int(density.argmax())))
        if not kept.any():
            _, _, start, end, parents, *_ = max(options, key=lambda option: option[1])
            single = kept.copy()
            single[start:end] = best_within(parents, values[start:end], costs[start:end], room)
        gain, _, start, end, parents, table, cost = max(options, key=lambda option: option[0])
        if gain <= 0:
            break
        kept = kept.copy()
        kept[start:end] |= kept_at(parents, costs[start:end], table, cost)
    return max(kept, single, key=problem.value)
