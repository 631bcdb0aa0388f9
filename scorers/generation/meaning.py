"""Whether a line is about the right thing, and about one thing."""

from functools import lru_cache

import numpy as np

from gengine.lm.english.grammar import NAME, NOUN
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import NAME_LEXEME
from gengine.runtime.arrays import Floats, count_rows, mean_where, row_max, unit
from gengine.scorers.generation.base import LineScorer
from gengine.scorers.generation.goals import Goals
from gengine.search import Stage

_COHESION_DIMENSIONS = 48
_CONCRETE = "spoon brick shoe horse apple roof tire bottle towel tree"
_ABSTRACT = "idea hope time future quality chance reason life moment care"


class Topic(LineScorer):
    """0 to 1: how near the line's words lie to the topic, the nearest counting most."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        # Without a topic the required words stand in for it, and must not count as near themselves.
        self._values = goals.topicality[self.lexicon.lexeme] * (self.lexicon.content if goals.topic else goals.free)
        self.must_show = 1.2 * goals.topic_is_unnamed

    def score(self, batch: Lines) -> Floats:
        values = self._values[batch.words]
        return 0.7 * row_max(values) + 0.3 * mean_where(values, self.lexicon.content[batch.words])

    def word_scores(self) -> Floats:
        return np.float32(0.3) * self._values**2


class Focus(LineScorer):
    """-1 to 0: each word that belongs to some other subject costs, a concrete noun most. General words are free."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        away = np.clip(1 - goals.topicality * np.float32(1.4), 0, 1) * goals.topicality.any() * (1 - goals.belonging)
        self._values = -(_specificity(self.lexicon.pack) * away)[self.lexicon.lexeme] * (goals.required == 0)

    def score(self, batch: Lines) -> Floats:
        return np.maximum(count_rows(self._values[batch.words]), -1)

    def word_scores(self) -> Floats:
        return self._values


@lru_cache(maxsize=8)
def _specificity(pack: Pack) -> Floats:
    """For each lexeme, how strongly it ties a line to a subject."""

    def centre(words: str) -> Floats:
        return pack.topic[pack.lexeme[[word for text in words.split() for word in pack.find(text)]]].sum(axis=0)

    concreteness = np.clip(pack.topic @ unit(unit(centre(_CONCRETE)) - unit(centre(_ABSTRACT))) * 2 + 0.5, 0, 1)
    by_pos = np.array([0.5, 0.3, 0.3, 0.15, 0.4, 0], dtype=np.float32)[pack.pos]
    specificity = by_pos * (1 - pack.generality) + np.float32(0.4) * concreteness * (pack.pos == NOUN)
    specificity[: NAME_LEXEME + 1] = 0
    return specificity * (pack.content | (pack.pos == NAME))


class Cohesion(LineScorer):
    """About 0 to 1: the mean cosine between the line's content words."""

    stage = Stage.COSTLY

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
