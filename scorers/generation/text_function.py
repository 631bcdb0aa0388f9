"""A user's own scorer: a plain function of the printed line."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from gengine.errors import SpecError
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Floats
from gengine.scorers.generation.base import LineScorer
from gengine.scorers.generation.goals import Goals
from gengine.search import Stage

TextScorer = Callable[[str], float]


class TextFunction(LineScorer):
    """Sees only whole lines, each once. A line with gaps scores the mean of those seen so far."""

    stage = Stage.COSTLY
    opaque = True

    def __init__(self, goals: Goals, name: str, function: TextScorer, printed: Callable[[Lines], list[str]]) -> None:
        super().__init__(goals)
        self._name, self._function, self._printed = name, function, printed
        self._value = cache(self._checked)
        self._typical = 0.0

    def score(self, batch: Lines) -> Floats:
        whole = batch.gaps == 0
        values = np.full(len(batch), self._typical)
        if whole.any():
            values[whole] = [self._value(text) for text in self._printed(batch.take(whole))]
            values[~whole] = self._typical = values[whole].mean()
        return values

    def _checked(self, text: str) -> float:
        value = self._function(text)
        if not isinstance(value, int | float | np.number | np.bool_) or not math.isfinite(value):
            raise SpecError(f"the scorer {self._name} gave {value!r} for {text!r}; it must give a finite number")
        return float(value)
