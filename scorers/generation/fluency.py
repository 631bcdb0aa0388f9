"""N-gram fluency."""

from typing import Any

import numpy as np

from gengine.lm.english.grammar import ENDS_SENTENCE
from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.models.ngram import NO_CONTEXT, SENTENCE_START, ngram_scorer
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import GAP, MARK_WORDS
from gengine.runtime.arrays import Array, Bools, Floats, Ints
from gengine.scorers.generation.base import Goals, LineScorer, row_max

# How much of a word's own rarity is forgiven, so that fluent does not just mean commonplace.
_RARITY_FORGIVEN = 0.6
# A set phrase such as `purple rain` is no better than any other good joint.
FLUENT_ENOUGH = 0.7


class Joints:
    """About -1 to 1: KenLM's log probability a word, less the word's rarity, with the worst joint counted again."""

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

    def score(self, words: Ints, marks: Array, new: Bools) -> Floats:
        """The source line is fluent already, so only the `new` words and the two after each are judged."""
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
        gains = np.minimum(gains, FLUENT_ENOUGH) * judged
        mean = count_rows(gains) / np.maximum(count_rows(judged), 1)
        return 0.6 + 0.45 * mean - 0.2 * row_max(-gains)


class Fluency(LineScorer):
    """The joints round a line's new words, and where it is grafted."""

    costly = True

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._joints = Joints(goals.ngram_models, self.lexicon.pack, self.lexicon)
        self.step = self._joints.step

    def score(self, batch: Lines) -> Floats:
        scion = batch.skeletons.scion[batch.group]
        return self._joints.score(batch.words, batch.marks, batch.changed | (scion & ~np.roll(scion, 1, axis=1)))


def _spread(columns: Bools, shifts: tuple[int, ...]) -> Bools:
    spread = columns.copy()
    for shift in shifts:
        if shift > 0:
            spread[:, shift:] |= columns[:, :-shift]
        else:
            spread[:, :shift] |= columns[:, -shift:]
    return spread
