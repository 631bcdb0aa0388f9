"""The choice of words: the required ones used as they usually are, and the rest varied."""

import numpy as np

from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Floats, Ints, count_rows, mean_where, row_max
from gengine.scorers.generation.base import SOFT_GOAL, LineScorer
from gengine.scorers.generation.goals import Goals

# In log10 frequency: `unusual` starts at the first, and stops rising at the second, below which typos lie.
_COMMON, _RARE = -4.0, -6.0


class SpecSatisfaction(LineScorer):
    """0 to 4.5: the share of required entries placed, each less in an unusual part of speech, and an offered name."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._values = np.zeros(len(self.lexicon), dtype=np.float32)
        self._values[self.lexicon.first_typed :] = np.sqrt([reading.share for reading in self.lexicon.typed])

    def score(self, batch: Lines) -> Floats:
        return self._required(batch) + row_max(self.goals.offered[batch.words])

    def _required(self, batch: Lines) -> Floats:
        if not self.goals.required_count:
            return np.ones(len(batch))
        met = self.goals.required[batch.words]
        placed = np.bitwise_count(np.bitwise_or.reduce(met, axis=1)) / self.goals.required_count
        return placed * mean_where(self._values[batch.words], met > 0)


class Variety(LineScorer):
    """At most 0: saying anything twice costs. A content word costs most, then a pair of words, then a small word."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._lemma = (self.lexicon.lemma * self.lexicon.content).astype(np.int32)

    def score(self, batch: Lines) -> Floats:
        tokens = self.lexicon.token[batch.words].astype(np.int64) * batch.filled
        first, second = tokens[:, :-1], tokens[:, 1:]
        pairs = _repeats((first << 32 | second) * (first > 0) * (second > 0))
        stutters = count_rows((first == second) & (first > 0))
        return -(0.7 * _repeats(self._lemma[batch.words]) + 0.35 * (pairs + stutters) + 0.06 * _repeats(tokens))


def _repeats(values: Ints) -> Ints:
    """For each row, how many of its values above 0 have come before."""
    values = np.sort(values, axis=1)
    return count_rows((values[:, 1:] == values[:, :-1]) & (values[:, 1:] > 0))


class Brevity(LineScorer):
    """-1 to 0: a line costs by its distance from five words. Under four, it seldom says anything."""

    def score(self, batch: Lines) -> Floats:
        return -np.minimum(np.where(batch.length < 4, 0.25 * (5 - batch.length), np.abs(batch.length - 5) / 12), 1)


class Unusual(LineScorer):
    """0 to 1: how rare the chosen words are."""

    must_show = SOFT_GOAL

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._values = np.clip((self.lexicon.log_frequency - _COMMON) / (_RARE - _COMMON), 0, 1) * goals.free

    def score(self, batch: Lines) -> Floats:
        return mean_where(self._values[batch.words], self.goals.free[batch.words])

    def word_scores(self) -> Floats:
        return 0.3 * self._values
