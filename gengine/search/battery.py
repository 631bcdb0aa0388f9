"""The weighted sum of scorers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic

import numpy as np

from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.search.protocols import B, Scorer, StepScorer


@dataclass(frozen=True)
class Tally:
    """Each row's unweighted value and memory, one column a scorer."""

    raw: Floats
    memory: Ints

    def take(self, rows: Ints | Bools) -> "Tally":
        return Tally(self.raw[rows], self.memory[rows])


class Battery(Generic[B]):
    """score = sum(weight * value). A scorer weighs 1 unless set, and one that weighs 0 never runs."""

    def __init__(
        self, scorers: Mapping[str, Scorer[B] | StepScorer[B]], weights: Mapping[str, float] | None = None
    ) -> None:
        weights = weights or {}
        self.names = tuple(name for name in scorers if weights.get(name, 1.0))
        self.weights = np.array([weights.get(name, 1.0) for name in self.names], dtype=np.float64)
        self._scorers = [scorers[name] for name in self.names]
        self.has_costly = any(scorer.costly for scorer in self._scorers)
        self.stepwise = [i for i, scorer in enumerate(self._scorers) if isinstance(scorer, StepScorer)]

    def begin(self, batch: B) -> Tally:
        shape = (len(batch), len(self.names))
        tally = Tally(np.zeros(shape), np.zeros(shape, dtype=np.int64))
        for column, scorer in enumerate(self._scorers):
            if isinstance(scorer, StepScorer):
                tally.memory[:, column] = scorer.begin(batch)
            else:
                tally.raw[:, column] = scorer.score(batch)
        return tally

    def update(self, batch: B, tally: Tally, *, costly: bool) -> None:
        """Bring the cheap or the costly columns from the parents' values to those of `batch`."""
        for column, scorer in enumerate(self._scorers):
            if scorer.costly != costly:
                continue
            if isinstance(scorer, StepScorer):
                gain, tally.memory[:, column] = scorer.advance(batch, tally.memory[:, column])
                tally.raw[:, column] += gain
            else:
                tally.raw[:, column] = scorer.score(batch)

    def total(self, raw: Floats) -> Floats:
        # Not a matrix product: BLAS rounds a row differently according to where it lies in the batch.
        return (raw * self.weights).sum(axis=1)
