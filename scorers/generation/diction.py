"""The choice of words: the required ones used as they usually are, and the rest varied and in voice."""

from functools import lru_cache

import numpy as np

from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.pack.pack import Pack, Style
from gengine.runtime.arrays import Floats
from gengine.scorers.generation.base import Goals, LineScorer, mean_where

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
        self._lemma = (self.lexicon.lemma * self.lexicon.content).astype(np.int32)

    def _repeats(self, lemmas: np.ndarray) -> np.ndarray:
        lemmas = np.sort(lemmas, axis=1)
        return count_rows((lemmas[:, 1:] == lemmas[:, :-1]) & (lemmas[:, 1:] > 0))

    def score(self, batch: Lines) -> Floats:
        lemmas = self._lemma[batch.words]
        return np.maximum(0.7 * (self._repeats(lemmas * ~batch.changed) - self._repeats(lemmas)), -1)


class Brevity(LineScorer):
    """-1 to 0: a line costs by its distance from five words. Under four, it seldom says anything."""

    def score(self, batch: Lines) -> Floats:
        return -np.minimum(np.where(batch.length < 4, 0.25 * (5 - batch.length), np.abs(batch.length - 5) / 12), 1)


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
    """-1 to 1: how far the chosen words are the style's own. Words that it shuns, such as `he`, cost."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        familiar, shunned = _habits(self.lexicon.pack, goals.style)
        self.values = familiar[self.lexicon.lexeme] * goals.free
        self._shunned = np.append(shunned, np.zeros(len(self.lexicon.typed), dtype=np.float32))

    def score(self, batch: Lines) -> Floats:
        return np.maximum(super().score(batch) + count_rows(self._shunned[batch.words] * batch.changed), -1)

    def appeal(self) -> Floats:
        return super().appeal() + self._shunned


@lru_cache(maxsize=16)
def _habits(pack: Pack, style: Style) -> tuple[Floats, Floats]:
    """How familiar each lexeme is in a style, and how far each word falls short of its usual frequency there."""
    words = style.patterns.word
    uses = np.bincount(pack.lexeme[words], minlength=len(pack.lemma)).astype(np.float32)
    seen = np.bincount(pack.token[words], minlength=len(pack.text))[pack.token].astype(np.float32)
    expected = len(words) * 10**pack.log_frequency
    return uses / (uses + 1), np.clip(np.log10(2 * (seen + 3) / (expected + 3)), -1, 0)
