"""Learns afresh for each input how to build a summary that scores well (ASRL: Ryang and Abekawa, 2012).

The only reward comes at the end, so the score can be any function of the whole summary.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gengine.runtime.arrays import Bools, Floats
from gengine.summarization.methods.knapsack import best_within
from gengine.summarization.problem import Problem

_EPISODES, _COOLING, _TRACE, _RATE = 600, 0.995, 1.0, 0.3
_CONCEPTS = 100
_COMPRESSIONS = (1.0, 0.7, 0.45)


def solve(problem: Problem, score: Callable[[str], float] | None = None) -> Bools:
    """TD(λ) over a linear value of the state, with Boltzmann selection. Returns the best summary of any episode."""
    actions, random = _Actions(problem), np.random.default_rng(0)
    rewards: dict[bytes, tuple[float, Bools]] = {}
    weights, history = np.zeros(actions.size), []
    for episode in range(_EPISODES):
        states, kept = actions.play(weights, 0.5 * _COOLING**episode, random)
        if (key := kept.tobytes()) not in rewards:
            rewards[key] = (score(problem.text(kept)) if score and kept.any() else problem.value(kept)), kept
        history.append(rewards[key][0])
        # A user's score may be on any scale.
        reward = (history[-1] - np.mean(history)) / (np.std(history) + 1e-9)
        trace = np.zeros(actions.size)
        for state, following in zip(states, [*states[1:], None], strict=False):
            trace = _TRACE * trace + state
            error = (reward if following is None else following @ weights) - state @ weights
            weights += _RATE * error * trace / (len(states) * (states[-1] @ states[-1]))
    return max(rewards.values(), key=lambda entry: (entry[1].any(), entry[0]))[1]


class _Actions:
    """An action inserts a sentence, whole or compressed; or else it finishes."""

    def __init__(self, problem: Problem) -> None:
        self._problem, values = problem, problem.gains(np.zeros(len(problem.costs), dtype=bool))
        found: dict[bytes, Bools] = {}
        for tree, (start, end) in zip(problem.trees, pairwise(problem.starts), strict=True):
            parents, costs = tree.parents, problem.costs[start:end]
            for share in _COMPRESSIONS:
                kept = np.zeros(len(values), dtype=bool)
                worth = np.where(parents < 0, 1e4, values[start:end] + (1e3 if share == 1 else 0))
                kept[start:end] = best_within(parents, worth, costs, min(int(share * costs.sum()), problem.budget))
                if kept.any():
                    found[kept.tobytes()] = kept
        self._units = np.array(list(found.values()), dtype=bool).reshape(-1, len(values))
        self._costs, self._sentence = self._units @ problem.costs, problem.sentence_of[self._units.argmax(axis=1)]
        main = np.argsort(-problem.occurrences.weights, kind="stable")[:_CONCEPTS]
        self._covers = 0.3 * (problem.occurrences.counts(self._units)[:, main] > 0)
        # These add up over a summary: its length, its sentences, its worth by the battery, its place, and which it has.
        sums = [
            self._costs / problem.budget,
            np.full(len(self._costs), 0.3),
            3 * (self._units @ values) / (np.abs(values).sum() / 5 + 1),
            self._units @ problem.unit_values["position"],
            self._sentence[:, None] == np.arange(len(problem.trees)),
        ]
        self._adds = np.column_stack(sums)
        self.size = 1 + len(main) + self._adds.shape[1]

    def play(self, weights: Floats, temperature: float, random: np.random.Generator) -> tuple[list[Floats], Bools]:
        """The states of one episode, and its summary. A state is a constant, the concepts covered, and the sums."""
        covered, sums = np.zeros(self._covers.shape[1]), np.zeros(self._adds.shape[1])
        chosen: list[int] = []
        of_covers, of_sums = weights[1 : 1 + len(covered)], self._adds @ weights[1 + len(covered) :]
        is_open, room, states = np.ones(len(self._costs), dtype=bool), self._problem.budget, []
        while len(options := np.flatnonzero(is_open & (self._costs <= room))):
            gains = (self._covers[options] - covered).clip(0) @ of_covers + of_sums[options]
            # The last option is to finish. Gumbel noise turns the best into a draw from the Boltzmann distribution.
            pick = (
                np.append(gains, 0 if chosen else -np.inf) + temperature * random.gumbel(size=len(gains) + 1)
            ).argmax()
            if pick == len(options):
                break
            chosen.append(action := options[pick])
            covered = np.maximum(covered, self._covers[action])
            sums += self._adds[action]
            room -= self._costs[action]
            is_open &= self._sentence != self._sentence[action]
            states.append(np.concatenate([[1], covered, sums]))
        return states, np.logical_or.reduce(self._units[chosen])
