"""Extract more than the budget by the SVM's ranking, then eliminate phrases (Hirao et al., 2003)."""

import numpy as np

from gengine.runtime.arrays import Bools
from gengine.summarization.problem import Problem

_SURPLUS = 1.3
# These bring values in words' worth to the scale of the SVM's margin.
_ROLES, _ANSWER = 0.02, 0.3


def solve(problem: Problem) -> Bools:
    kept, costs = np.zeros(len(problem.costs), dtype=bool), problem.costs
    roles = problem.weights["point"] * problem.unit_values["point"]
    roles += problem.weights["standing"] * problem.unit_values["standing"]
    ranking = problem.importance + _ROLES * np.bincount(problem.sentence_of, roles) + _ANSWER * problem.relevance
    most = problem.budget * (_SURPLUS if len(costs) > len(problem.roots) else 1)
    for sentence in np.argsort(-ranking, kind="stable"):
        least = costs[problem.roots][kept[problem.roots]].sum() + costs[problem.roots[sentence]]
        if least <= problem.budget and costs[kept].sum() < most:
            kept[problem.sentence_of == sentence] = True
    return problem.trimmed(kept, lambda rest: costs[rest].sum() <= problem.budget)
