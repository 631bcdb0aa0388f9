"""The weighted sum of scorers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic

import numpy as np

from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.search.protocols import B, Scorer, Stage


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
        self,
        scorers: Mapping[str, Scorer[B]],
        weights: Mapping[str, float] | None = None,
        final_form: Callable[[B], B] = lambda batch: batch,
    ) -> None:
        """`final_form` turns whole solutions into what the final stage reads."""
        self._all_weights, self._final_form = weights or {}, final_form
        self.scorers = {name: scorer for name, scorer in scorers.items() if self._all_weights.get(name, 1)}
        self.names = tuple(self.scorers)
        self.weights = np.array([self._all_weights.get(name, 1) for name in self.names], dtype=np.float64)
        self._unguided: Battery[B] | None = None
        self._columns = columns = list(enumerate(self.scorers.values()))
        self._stages = {stage: [entry for entry in columns if entry[1].stage is stage] for stage in Stage}
        self.has_costly = bool(self._stages[Stage.COSTLY])
        self.with_memory = [column for column, scorer in columns if scorer.has_memory]
        self.in_futures = [column for column in self.with_memory if columns[column][1].splits_futures]

    @property
    def unguided(self) -> "Battery[B]":
        """The battery whose scores a search returns."""
        return self._unguided or self

    def weight(self, name: str) -> float:
        """0 for a scorer that is off."""
        return self._all_weights.get(name, 1) if name in self.scorers else 0

    def guided(self, guides: Mapping[str, Scorer[B]]) -> "Battery[B]":
        """The same weights, with what steers one search.

        A guide stands in for the scorer of its name until the final stage. Under a new name it is a heuristic, such
        as an estimate of what a row can still gain, and is no part of a result's score.
        """
        battery = Battery(self.scorers | dict(guides), self._all_weights)
        battery._unguided = self.unguided
        return battery

    def start(self, batch: B) -> Tally:
        """The cheap and the costly stage, from scratch."""
        shape = (len(batch), len(self.names))
        tally = Tally(np.zeros(shape), np.zeros(shape, dtype=np.int64))
        if len(batch):
            for column, scorer in self._stages[Stage.CHEAP] + self._stages[Stage.COSTLY]:
                tally.raw[:, column], tally.memory[:, column] = scorer.start(batch)
        return tally

    def update(self, batch: B, tally: Tally, stage: Stage) -> None:
        """Bring one stage's columns from the parents' values to those of `batch`."""
        raw, memory = tally.raw, tally.memory
        for column, scorer in self._stages[stage]:
            raw[:, column], memory[:, column] = scorer.update(batch, raw[:, column], memory[:, column])

    def survive(self, batch: B, tally: Tally) -> None:
        """Tell the scorers with state that these rows, and no others, will be extended next."""
        for column in self.with_memory:
            tally.memory[:, column] = self._columns[column][1].survive(batch, tally.memory[:, column])

    def finish(self, batch: B, raw: Floats) -> Floats:
        """The final stage: the values of whole solutions, given those that the search reached."""
        raw = raw.copy()
        if len(batch):
            batch = self._final_form(batch)
            for column, scorer in self._columns:
                raw[:, column] = scorer.finish(batch, raw[:, column])
        return raw

    def total(self, raw: Floats) -> Floats:
        # Not a matrix product: BLAS rounds a row differently according to where it lies in the batch.
        return (raw * self.weights).sum(axis=1)
