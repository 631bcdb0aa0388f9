"""The choice of words: the required ones used as they usually are, and the rest varied and in voice."""

import numpy as np

from gengine.lm.lines import Lines, count_rows
from gengine.scorers.base import Goals, LineScorer, mean_where
from gengine.search.arrays import Floats

# In log10 frequency: `unusual` starts at the first, and stops rising at the second, below which typos lie.
_COMMON, _RARE = -4.0, -6.0


class SpecSatisfaction(LineScorer):
    """0 to 1: the share of required entries placed, each counting less in an unusual part of speech."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._values = np.zeros(len(self.lexicon), dtype=np.float32)
        self._values[self.lexicon.first_typed :] = np.sqrt([reading.share for reading in self.lexicon.typed])

    def score(self, batch: Lines) -> Floats:
        if not self.goals.required_count:
            return np.ones(len(batch))
        met = self.goals.required[batch.words]
        placed = np.bitwise_count(np.bitwise_or.reduce(met, axis=1)) / self.goals.required_count
        return placed * mean_where(self._values[batch.words], met > 0)


class Variety(LineScorer):
    """-1 to 0: each content word that a line repeats costs, unless its pattern repeats it on purpose."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._lemma = (self.lexicon.pack.lemma_number[self.lexicon.lexeme] * self.lexicon.content).astype(np.int32)

    def _repeats(self, lemmas: np.ndarray) -> np.ndarray:
        lemmas = np.sort(lemmas, axis=1)
        return count_rows((lemmas[:, 1:] == lemmas[:, :-1]) & (lemmas[:, 1:] > 0))

    def score(self, batch: Lines) -> Floats:
        lemmas = self._lemma[batch.words]
        return np.maximum(0.7 * (self._repeats(lemmas * ~batch.changed) - self._repeats(lemmas)), -1)


class _WordValue(LineScorer):
    values: Floats

    def score(self, batch: Lines) -> Floats:
        return mean_where(self.values[batch.words], self.goals.free[batch.words])

    def appeal(self) -> Floats:
        return 0.3 * self.values


class Unusual(_WordValue):
    """0 to 1: how rare the chosen words are."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self.values = np.clip((self.lexicon.log_frequency - _COMMON) / (_RARE - _COMMON), 0, 1) * goals.free


class Voice(_WordValue):
    """0 to 1: how far the chosen words are ones that the style itself uses."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        uses = np.bincount(self.lexicon.lexeme[goals.style.patterns.word], minlength=len(self.lexicon.pack.lemma))
        self.values = (uses / (uses + 0.7)).astype(np.float32)[self.lexicon.lexeme] * goals.free
