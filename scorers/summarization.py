"""The scorers of whole summaries."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.search.protocols import Batch, Scorer


@dataclass(frozen=True)
class Selections(Batch):
    kept: Bools
    """A column for each unit of each sentence."""


class Occurrences(NamedTuple):
    """The concept matrix. An occurrence counts if both its units are kept."""

    concept: Ints
    lower: Ints
    upper: Ints
    weights: Floats
    """Of each concept."""
    numbers: Ints
    """Each concept's number in the whole input."""

    def counts(self, kept: Bools) -> Ints:
        """How often each row of solutions has each concept."""
        row, at = np.nonzero(kept[:, self.lower] & kept[:, self.upper])
        size = len(self.weights)
        return np.bincount(row * size + self.concept[at], minlength=len(kept) * size).reshape(len(kept), size)


@dataclass(frozen=True)
class Coverage(Scorer[Selections]):
    """The weights of the concepts that a summary has, each counted once."""

    occurrences: Occurrences

    def score(self, batch: Selections) -> Floats:
        return (self.occurrences.counts(batch.kept) > 0) @ self.occurrences.weights


class Redundancy(Coverage):
    """At most 0: a concept's weight for each time that it comes again."""

    def score(self, batch: Selections) -> Floats:
        return -((self.occurrences.counts(batch.kept) - 1).clip(0) @ self.occurrences.weights)


@dataclass(frozen=True)
class UnitTotal(Scorer[Selections]):
    values: Floats

    def score(self, batch: Selections) -> Floats:
        return batch.kept @ self.values
