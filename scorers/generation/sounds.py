"""Sound devices. They count content words only, or `the` and `-ing` would win."""

import numpy as np

from gengine.lm.english.traits import is_vowel_sound
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Array, Floats, count_rows, mean_where
from gengine.scorers.generation.base import SOFT_GOAL, Echo, LineScorer
from gengine.scorers.generation.goals import Goals


class _EchoScorer(LineScorer):
    """0 to 1: 0.6 for one pair of different words that share a sound, and full for two."""

    must_show = SOFT_GOAL
    inherited = 0.4
    echo: Echo

    def __init__(self, goals: Goals, sound: Array, identity: str = "spelling") -> None:
        super().__init__(goals)
        self.echo = Echo(sound * self.lexicon.content, self.lexicon.trait(identity))

    def score(self, batch: Lines) -> Floats:
        words, echoes = batch.words, np.zeros(len(batch), dtype=int)
        for column in range(1, words.shape[1]):
            echoes += self.echo.between(words[:, column], words[:, :column])
        return np.array([0, 0.6, 1.0])[np.minimum(echoes, 2)]

    def word_scores(self) -> Floats:
        required = np.flatnonzero((self.goals.required > 0) & (self.echo.sound > 0))
        return np.float32(0.3) * self.echo.between(np.arange(len(self.lexicon)), required[None])


class Alliteration(_EchoScorer):
    def __init__(self, goals: Goals) -> None:
        first = goals.lexicon.trait("first_sound")
        super().__init__(goals, first * ~is_vowel_sound(first))


class InnerRhyme(_EchoScorer):
    def __init__(self, goals: Goals) -> None:
        super().__init__(goals, goals.lexicon.trait("rhyme"), "rhyme_onset")


class Assonance(_EchoScorer):
    def __init__(self, goals: Goals) -> None:
        super().__init__(goals, goals.lexicon.trait("main_vowel"))


class Plosives(LineScorer):
    """0 to 1: the share of p, t, k, b, d and g among the content words' consonants."""

    must_show = SOFT_GOAL

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        shares = self.lexicon.trait("plosives") / (self.lexicon.trait("consonants") + np.float32(0.2))
        self._values = shares * self.lexicon.content

    def score(self, batch: Lines) -> Floats:
        return mean_where(self._values[batch.words], self.lexicon.content[batch.words])

    def word_scores(self) -> Floats:
        return 0.3 * self._values


class Stress(LineScorer):
    """0 to 1: under a meter, the share of one-syllable words that fall naturally, content words on the beat."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._beats = np.array([(goals.beats or 0) >> syllable & 1 for syllable in range(64)], dtype=bool)

    def score(self, batch: Lines) -> Floats:
        syllables = self.lexicon.trait("syllables")[batch.words].astype(int)
        on_beat = self._beats[np.clip(syllables.cumsum(axis=1) - 1, 0, 63)]
        # After a gap, nobody knows where the beats fall.
        short = (syllables == 1) & np.logical_and.accumulate(batch.filled, axis=1)
        return 1 - count_rows(short & (on_beat != self.lexicon.content[batch.words])) / np.maximum(count_rows(short), 3)
