"""Coverage plus compression under the knapsack constraint, by dual decomposition (Almeida and Martins, 2013).

One side picks concepts and the other prunes the forest. A price on each concept makes them agree. The forest's side is
solved exactly with the budget inside it, so every round gives a summary, and rounding starts from the best of those.
"""

import numpy as np

from gengine.runtime.arrays import Bools
from gengine.summarization.methods.knapsack import best_within
from gengine.summarization.problem import Problem

_ROUNDS, _STARTS, _MOST_RETRIED = 40, 4, 24


def solve(problem: Problem) -> Bools:
    occurrences = problem.occurrences
    prices, found = np.ones(len(occurrences.weights)), {}
    for step in range(_ROUNDS):
        kept = best_within(
            problem.parents, problem.values_at(prices[occurrences.concept]), problem.costs, problem.budget
        )
        found[kept.tobytes()] = kept
        # A concept that is bought twice is too dear, and one that is not bought too cheap.
        prices = (prices - 0.5 / np.sqrt(step + 1) * (occurrences.counts(kept[None])[0] - 1).clip(-1, 2)).clip(0, 1)
    candidates = np.array(list(found.values()))
    best = np.argsort(-problem.shares(candidates).sum(axis=1), kind="stable")[:_STARTS]
    return max((_rounded(problem, kept) for kept in candidates[best]), key=problem.value)


def _rounded(problem: Problem, kept: Bools) -> Bools:
    """Take out a sentence, or just its leaves, and spend the room afresh, for as long as that helps."""
    value, tries = problem.value(kept), 0
    while tries < _MOST_RETRIED:
        used = np.flatnonzero(kept[problem.roots])
        for sentence, barred in ((at, barred) for barred in (False, True) for at in used):
            rest = kept & (problem.sentence_of != sentence)
            values = np.where(rest, problem.budget, problem.gains(rest))
            values[problem.roots[sentence]] -= 1e4 * barred
            room = problem.budget - int(problem.costs[rest].sum())
            trial, tries = rest | best_within(problem.parents, values, problem.costs * ~rest, max(room, 0)), tries + 1
            if (better := problem.value(trial)) > value + 1e-9 or tries >= _MOST_RETRIED:
                kept, value = (trial, better) if better > value else (kept, value)
                break
        else:
            break
    return kept
