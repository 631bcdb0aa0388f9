"""The exact optimum of a summary problem, as an integer program for HiGHS (through SciPy)."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array


def exact_optimum(problem):
    """The variables are the units, then the occurrences, then the concepts."""
    concept, lower, upper, weights, _ = problem.occurrences
    units, count = len(problem.costs), len(concept)
    first_concept, penalty = units + count, problem.weights["redundancy"]
    rules = [({unit: 1, parent: -1}, 0) for unit, parent in enumerate(problem.parents) if parent >= 0]
    rules.append((dict(enumerate(problem.costs)), problem.budget))
    covering = [{first_concept + at: 1} for at in range(len(weights))]
    for at, (own, *ends) in enumerate(zip(concept, lower, upper, strict=True), units):
        rules += [({at: 1, end: -1}, 0) for end in set(ends)]
        rules.append(({at: -1} | dict.fromkeys(ends, 1), len(set(ends)) - 1))
        covering[own][at] = -1
    rules += [(rule, 0) for rule in covering]
    matrix = lil_array((len(rules), first_concept + len(weights)))
    for row, (rule, _) in enumerate(rules):
        matrix[row, list(rule)] = list(rule.values())
    gains = np.concatenate(
        [problem.linear, -penalty * weights[concept], (problem.weights["coverage"] + penalty) * weights]
    )
    limits = LinearConstraint(matrix.tocsr(), ub=[most for _, most in rules])
    return -milp(-gains, constraints=limits, integrality=np.arange(len(gains)) < units, bounds=Bounds(0, 1)).fun
