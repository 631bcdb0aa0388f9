"""Emotion and colour: the wanted class is rewarded and its rivals are penalised."""

import numpy as np

from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.tables import COLORS, EMOTIONS
from gengine.runtime.arrays import Array, Floats, count_rows, row_max
from gengine.scorers.generation.base import SOFT_GOAL, LineScorer
from gengine.scorers.generation.goals import Goals

_PLEASANT = ("joy", "love", "positive")


class _Association(LineScorer):
    must_show = SOFT_GOAL

    def __init__(self, goals: Goals, wanted: Array, rival: Array) -> None:
        super().__init__(goals)
        self._values = ((wanted - rival) / np.float32(255))[self.lexicon.lexeme] * goals.free

    def score(self, batch: Lines) -> Floats:
        values = self._values[batch.words]
        return np.clip(0.6 * row_max(values) + 0.3 * count_rows(values), -1, 1)

    def word_scores(self) -> Floats:
        return 0.6 * self._values


class Emotion(_Association):
    """-1 to 1. A word of the same valence helps a little; one of the opposite valence counts against."""

    # A line can be glad without a glad word, and one that is forced in often spoils it.
    must_show = SOFT_GOAL / 2

    def __init__(self, goals: Goals) -> None:
        table, emotion = goals.lexicon.pack.emotion, goals.emotion or "positive"
        wanted = table[:, EMOTIONS.index(emotion)].astype(np.float32)
        same, opposite = table[:, -2:].T if emotion in _PLEASANT else table[:, -2:].T[::-1]
        if emotion == "surprise":
            super().__init__(goals, wanted, 0.2 * row_max(table[:, :5]))
        else:
            super().__init__(goals, 0.8 * wanted + 0.2 * same, opposite)


class Color(_Association):
    """-1 to 1. Words of any other colour count against."""

    def __init__(self, goals: Goals) -> None:
        table, column = goals.lexicon.pack.color, COLORS.index(goals.color or "")
        super().__init__(goals, table[:, column].astype(np.float32), 0.5 * row_max(np.delete(table, column, axis=1)))


class Tone(LineScorer):
    """-1 to 0: unpleasant words cost, which suits a line that sells. It is off when an emotion is asked for."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        negative = self.lexicon.pack.emotion[:, EMOTIONS.index("negative")] / np.float32(255)
        self._values = -negative[self.lexicon.lexeme] * goals.free

    def score(self, batch: Lines) -> Floats:
        return np.maximum(count_rows(self._values[batch.words]), -1)

    def word_scores(self) -> Floats:
        return self._values
