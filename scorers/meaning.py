"""Whether a line is about the right thing, and about one thing."""

import numpy as np

from gengine.lm.lines import Lines, count_rows
from gengine.scorers.base import Goals, LineScorer, mean_where, row_max
from gengine.search.arrays import Floats, unit

_COHESION_DIMENSIONS = 48


class Topic(LineScorer):
    """0 to 1: how near the chosen words lie to the topic and the required words, the nearest counting most."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._values = (0.6 * goals.topicality + 0.4 * goals.relevance)[self.lexicon.lexeme] * goals.free

    def score(self, batch: Lines) -> Floats:
        values = self._values[batch.words]
        return 0.5 * row_max(values) + 0.5 * mean_where(values, self.goals.free[batch.words])

    def appeal(self) -> Floats:
        return 0.4 * self._values


class Focus(LineScorer):
    """-1 to 0: each word that belongs to some other subject costs. General words are free."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        pack = self.lexicon.pack
        stray = np.clip(0.8 - pack.generality, 0, 1) * np.clip(1 - goals.relevance * 1.6, 0, 1)
        # Nouns carry a subject far more than verbs do; names are last.
        stray *= np.array([1, 0.6, 0.6, 0.3, 0.6, 0], dtype=np.float32)[pack.pos] * goals.relevance.any()
        self._values = -stray[self.lexicon.lexeme] * (goals.required == 0)
        self._values[:2] = 0

    def score(self, batch: Lines) -> Floats:
        return np.maximum(count_rows(self._values[batch.words]), -1)

    def appeal(self) -> Floats:
        return self._values


class Cohesion(LineScorer):
    """About 0 to 1: the mean cosine between the line's content words."""

    costly = True

    def score(self, batch: Lines) -> Floats:
        row, column = np.nonzero(self.lexicon.content[batch.words])
        lexemes, inverse = np.unique(self.lexicon.lexeme[batch.words[row, column]], return_inverse=True)
        vectors = np.zeros((len(lexemes) + 1, _COHESION_DIMENSIONS), dtype=np.float32)
        vectors[1:] = unit(self.lexicon.pack.topic[lexemes, :_COHESION_DIMENSIONS])
        slots = np.zeros(batch.words.shape, dtype=np.intp)
        slots[row, column] = inverse + 1
        total = np.zeros((len(batch), _COHESION_DIMENSIONS), dtype=np.float32)
        for chosen in slots.T:
            total += vectors[chosen]
        count = count_rows((vectors[:, 0] != 0)[slots])
        return (np.einsum("nd,nd->n", total, total) - count) / np.maximum(count * (count - 1), 1)
