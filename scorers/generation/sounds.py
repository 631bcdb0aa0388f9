"""Sound devices. They count content words only, or `the` and `-ing` would win."""

import numpy as np

from gengine.lm.english.traits import is_vowel_sound
from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.runtime.arrays import Array, Floats, Ints
from gengine.scorers.generation.base import Goals, LineScorer, mean_where


class Echo(LineScorer):
    """0 to 1: 0.6 for one pair of different words that share a sound, and full for two."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self.sound = self.sound_of_words() * self.lexicon.content
        """0 for a word that takes no part."""
        self.identity = self.identity_of_words()
        """Words that agree in this repeat each other rather than echo."""

    def sound_of_words(self) -> Array:
        raise NotImplementedError

    def identity_of_words(self) -> Array:
        return self.lexicon.trait("spelling")

    def score(self, batch: Lines) -> Floats:
        sounds, identities = self.sound[batch.words].T.copy(), self.identity[batch.words].T.copy()
        echoes = np.zeros(len(batch), dtype=int)
        for column in range(1, len(sounds)):
            same = (sounds[:column] == sounds[column]) & (identities[:column] != identities[column])
            echoes += same.any(axis=0) & (sounds[column] > 0)
        return np.array([0, 0.6, 1.0])[np.minimum(echoes, 2)]

    def appeal(self) -> Floats:
        return np.float32(0.3) * self.echoing(np.flatnonzero(self.goals.required))

    def echoing(self, words: Ints) -> Array:
        """Which words of the lexicon echo one of these."""
        found = np.zeros(len(self.sound), dtype=bool)
        for sound, identity in {(self.sound[word], self.identity[word]) for word in words if self.sound[word]}:
            found |= (self.sound == sound) & (self.identity != identity)
        return found


class Alliteration(Echo):
    def sound_of_words(self) -> Array:
        first = self.lexicon.trait("first_sound")
        return first * ~is_vowel_sound(first)


class Rhyme(Echo):
    def sound_of_words(self) -> Array:
        return self.lexicon.trait("rhyme")

    def identity_of_words(self) -> Array:
        return self.lexicon.trait("rhyme_onset")


class Assonance(Echo):
    def sound_of_words(self) -> Array:
        return self.lexicon.trait("main_vowel")


class Plosives(LineScorer):
    """0 to 1: the share of p, t, k, b, d and g among the content words' consonants."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        shares = self.lexicon.trait("plosives") / (self.lexicon.trait("consonants") + np.float32(0.2))
        self._values = shares * self.lexicon.content

    def score(self, batch: Lines) -> Floats:
        return mean_where(self._values[batch.words], self.lexicon.content[batch.words])

    def appeal(self) -> Floats:
        return 0.3 * self._values


class Stress(LineScorer):
    """0 to 1: under a meter, the share of one-syllable words that fall naturally, content words on the beat."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._beats = np.array([goals.beats >> syllable & 1 for syllable in range(64)], dtype=bool)

    def score(self, batch: Lines) -> Floats:
        syllables = self.lexicon.trait("syllables")[batch.words].astype(int)
        on_beat = self._beats[np.clip(syllables.cumsum(axis=1) - 1, 0, 63)]
        # After a gap, nobody knows where the beats fall.
        short = (syllables == 1) & np.logical_and.accumulate(batch.filled, axis=1)
        return 1 - count_rows(short & (on_beat != self.lexicon.content[batch.words])) / np.maximum(count_rows(short), 3)
