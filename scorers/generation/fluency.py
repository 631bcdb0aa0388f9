"""N-gram fluency."""

from typing import Any

import numpy as np

from gengine.lm.english.grammar import ENDS_SENTENCE
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.models.ngram import NO_CONTEXT, SENTENCE_START, ngram_scorer
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import GAP, MARK_WORDS
from gengine.runtime.arrays import Array, Bools, Floats, Ints, mean_where, row_max
from gengine.scorers.generation.base import PER_DECADE, LineScorer
from gengine.scorers.generation.goals import Goals
from gengine.search import Stage

# How much of a word's own rarity is forgiven, so that fluent does not just mean commonplace.
_RARITY_FORGIVEN = 0.6
# A set phrase such as `purple rain` is no better than any other good joint.
FLUENT_ENOUGH = 0.7
# Eight in ten good lines that share nothing with the corpus fall short by less, and nearly all scrambled ones by more.
_WRITERS_SHORTFALL = 1.4


class Joints:
    """A word's gain is KenLM's log10 probability of it and its mark, less part of the word's own rarity."""

    def __init__(self, models: list[tuple[Any, float]], pack: Pack, words: Lexicon | Pack) -> None:
        self._ngrams, self._words = ngram_scorer(models, pack.tokens), words

    def step(self, states: Ints, words: Ints, marks: Array) -> tuple[Floats, Ints]:
        """The gain of a word and its mark after each state, and the next state."""
        gain, states = self._ngrams.advance(states, self._words.token[words])
        gain = gain - _RARITY_FORGIVEN * self._words.log_frequency[words]
        if len(marked := np.flatnonzero(marks)):
            extra, after = self._ngrams.advance(states[marked], MARK_WORDS[marks[marked]])
            gain[marked] += extra + _RARITY_FORGIVEN
            states[marked] = np.where(ENDS_SENTENCE[marks[marked]], SENTENCE_START, after)
        return gain, states

    def gains(self, words: Ints, marks: Array, new: Bools) -> tuple[Floats, Bools]:
        """Each word's gain, and which words were judged: the `new` ones and the two after each, or else all."""
        filled = words > GAP
        judged = _spread(new, (1, 2)) & filled
        judged[~judged.any(axis=1)] = filled[~judged.any(axis=1)]
        read = _spread(judged, (-1, -2, -3)) & filled
        gains = np.zeros(words.shape)
        states = np.full(len(words), SENTENCE_START)
        for column in range(np.flatnonzero(read.any(axis=0)).max(initial=-1) + 1):
            rows = np.flatnonzero(read[:, column])
            gains[rows, column], after = self.step(states[rows], words[rows, column], marks[rows, column])
            # A gap breaks the context.
            states = np.where(ENDS_SENTENCE[marks[:, column]], SENTENCE_START, NO_CONTEXT)
            states[rows] = after
        return np.minimum(gains, FLUENT_ENOUGH) * judged, judged


class Fluency(LineScorer):
    """At most 1: it falls gently with the mean shortfall of the words' gains, and steeply once that is past a writer's.

    While a pattern is filled, only the joints round its new words are judged, and where it is grafted.
    """

    stage = Stage.COSTLY
    measures_soundness = True

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._joints = Joints(goals.ngram_models, self.lexicon.pack, self.lexicon)

    def score(self, batch: Lines) -> Floats:
        gains, judged = self._joints.gains(batch.words, batch.marks, batch.after_a_join)
        gains *= ~self.goals.vouched_for(batch.words)
        shortfall = mean_where(np.maximum(-gains, 0), judged)
        return 1 - 0.4 * shortfall - 0.12 * row_max(-gains) - 5 * np.maximum(shortfall - _WRITERS_SHORTFALL, 0)

    def of_next_word(self, states: Ints, words: Ints, marks: Array) -> tuple[Floats, Ints]:
        gain, after = self._joints.step(states, words, marks)
        rarity = self.lexicon.log_frequency[words] * (words < self.lexicon.first_typed)
        return PER_DECADE * (np.minimum(gain, FLUENT_ENOUGH) + 0.3 * rarity), after


def _spread(columns: Bools, shifts: tuple[int, ...]) -> Bools:
    spread = columns.copy()
    for shift in shifts:
        if shift > 0:
            spread[:, shift:] |= columns[:, :-shift]
        else:
            spread[:, :shift] |= columns[:, -shift:]
    return spread
