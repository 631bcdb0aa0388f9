"""Rank for the query, then compress each sentence on the beam until the budget is spent (Wang et al., 2013)."""

import numpy as np

from gengine.compression.space import Budget, CompressionSpace, FutureGain
from gengine.lm.hypotheses.prunings import Forest, Prunings
from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.scorers.compression import UnitSum
from gengine.search import Battery, Scorer, beam_search
from gengine.summarization.problem import Problem

_BEAM = 4
# A word must be worth this much to stay, since the room could go to a later sentence.
_PRICE = 0.45


def solve(problem: Problem) -> Bools:
    kept = np.zeros(len(problem.costs), dtype=bool)
    fresh, words = problem.gains(kept), problem.unit_words
    worth = np.add.reduceat(fresh, problem.starts[:-1]) / (np.add.reduceat(words, problem.starts[:-1]) + 4) ** 0.8
    for sentence in np.argsort(-worth * (1 + problem.relevance.clip(0)), kind="stable"):
        part, room = slice(*problem.starts[sentence : sentence + 2]), problem.budget - int(problem.costs[kept].sum())
        if problem.costs[problem.roots[sentence]] <= room:
            columns = {
                "relevance": fresh - problem.linear,
                "redundancy": problem.gains(kept) - fresh,
                "sentence": problem.linear,
                "length": -_PRICE * words,
            }
            kept[part] = _compressed(problem, problem.trees[sentence].parents, part, columns, room)
    return kept


def _compressed(problem: Problem, parents: Ints, part: slice, columns: dict[str, Floats], room: int) -> Bools:
    values = np.column_stack([problem.costs, *columns.values()])[part]
    forest = Forest(np.array([0, len(values)]), parents, values)
    budget = Budget("budget", 0, np.array([min(room, int(values[:, 0].sum()))]))
    scorers: dict[str, Scorer[Prunings]] = {name: UnitSum(at) for at, name in enumerate(columns, 1)}
    future = FutureGain(forest, np.arange(values.shape[1]).clip(max=1) * 1.0, budget)
    found = beam_search(CompressionSpace(forest), Battery(scorers).guided({"future": future}), [budget], width=_BEAM)
    return found.batch.kept[0] & (found.scores[0] > 0)
