"""N-gram fluency."""

import numpy as np

from gengine.lm.grammar import ENDS_SENTENCE
from gengine.lm.lines import Lines, count_rows
from gengine.lm.ngram import NO_CONTEXT, SENTENCE_START, ngram_scorer
from gengine.lm.tables import MARK_WORDS
from gengine.scorers.base import Goals, LineScorer, row_max
from gengine.search.arrays import Array, Bools, Floats, Ints

# How much of a word's own rarity is forgiven, so that fluent does not just mean commonplace.
_RARITY_FORGIVEN = 0.6
# A set phrase such as `purple rain` is no better than any other good joint.
FLUENT_ENOUGH = 0.7


class Fluency(LineScorer):
    """About -1 to 1: KenLM's log probability a word, less the word's rarity, with the worst joint counted again."""

    costly = True

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._ngrams = ngram_scorer(goals.ngram_models, goals.lexicon.pack.tokens)

    def step(self, states: Ints, words: Ints, marks: Array) -> tuple[Floats, Ints]:
        """The gain of a word and its mark after each state, and the next state."""
        gain, states = self._ngrams.advance(states, self.lexicon.token[words])
        gain = gain - _RARITY_FORGIVEN * self.lexicon.log_frequency[words]
        if len(marked := np.flatnonzero(marks)):
            extra, after = self._ngrams.advance(states[marked], MARK_WORDS[marks[marked]])
            gain[marked] += extra + _RARITY_FORGIVEN
            states[marked] = np.where(ENDS_SENTENCE[marks[marked]], SENTENCE_START, after)
        return gain, states

    def score(self, batch: Lines) -> Floats:
        # A pattern's own stretches are fluent, and the model has seen them, so only the joints are judged.
        judged = _spread(batch.changed, (1, 2)) & batch.filled
        judged[~judged.any(axis=1)] = batch.filled[~judged.any(axis=1)]
        read = _spread(judged, (-1, -2, -3)) & batch.filled
        gains = np.zeros(batch.words.shape)
        states = np.full(len(batch), SENTENCE_START)
        for column in range(batch.length.max(initial=0)):
            rows = np.flatnonzero(read[:, column])
            gains[rows, column], after = self.step(states[rows], batch.words[rows, column], batch.marks[rows, column])
            # A gap breaks the context.
            states = np.where(ENDS_SENTENCE[batch.marks[:, column]], SENTENCE_START, NO_CONTEXT)
            states[rows] = after
        gains = np.minimum(gains, FLUENT_ENOUGH) * judged
        mean = count_rows(gains) / np.maximum(count_rows(judged), 1)
        return 0.6 + 0.45 * mean - 0.2 * row_max(-gains)


def _spread(columns: Bools, shifts: tuple[int, ...]) -> Bools:
    spread = columns.copy()
    for shift in shifts:
        if shift > 0:
            spread[:, shift:] |= columns[:, :-shift]
        else:
            spread[:, :shift] |= columns[:, -shift:]
    return spread
