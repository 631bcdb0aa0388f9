"""How likely a line is as a neural model's answer to the brief."""

import numpy as np

from gengine.lm.hypotheses.lines import ReadLines
from gengine.runtime.arrays import Floats
from gengine.scorers.generation.base import LineScorer
from gengine.search import Stage

_OF_THE_ENDING, _OF_THE_WORST = 0.3, 0.1


class Neural(LineScorer):
    """About -1 to 1: the mean log probability of a token. The ending and the worst token count again.

    Those two are where a constraint shows, if it forced the model's hand.
    """

    stage = Stage.FINAL
    slow = True

    def score(self, batch: ReadLines) -> Floats:  # type: ignore[override]
        answers = self.goals.answers
        tokens = answers.model.pieces([f" {text}\n" for text in batch.texts])
        return np.array([_value(by_token) for by_token in answers.log_probabilities(tokens)])


def _value(by_token: Floats) -> float:
    worst = by_token[1:].min(initial=0)
    return 1 + float(by_token.mean() + _OF_THE_ENDING * by_token[-2:].sum() + _OF_THE_WORST * worst) / 2
