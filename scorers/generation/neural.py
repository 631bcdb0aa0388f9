"""How likely a line is as a neural model's answer to the brief."""

import numpy as np

from gengine.lm.english.printed import core, fold
from gengine.lm.hypotheses.lines import ReadLines
from gengine.runtime.arrays import Floats
from gengine.scorers.generation.base import LineScorer
from gengine.search import Stage

_OF_THE_ENDING, _OF_THE_WORST = 0.3, 0.1
_LEAST = -2


class Neural(LineScorer):
    """-2 to 1: the mean log probability of a token. The ending and the worst token count again.

    Those two are where a constraint shows, if it forced the model's hand.
    """

    stage = Stage.FINAL
    slow = True

    def score(self, batch: ReadLines) -> Floats:  # type: ignore[override]
        answers = self.goals.answers
        tokens = answers.model.pieces([f" {self._as_prose(batch, row)}\n" for row in range(len(batch))])
        return np.array([_value(by_token) for by_token in answers.log_probabilities(tokens)]).clip(_LEAST, 1)

    def _as_prose(self, batch: ReadLines, row: int) -> str:
        """With the capitals and the closing mark that the prompt's lines have, since those are not the model's call."""
        runs, words = batch.printed(row).split(), iter(batch.words[row].tolist())
        for at, run in enumerate(runs):
            if core(run) and fold(usual := core(self.lexicon.text(next(words, 0)))) == fold(core(run)):
                opens = not at or runs[at - 1].endswith((".", "!", "?"))
                runs[at] = run.replace(core(run), usual[0].upper() + usual[1:] if opens else usual)
        text = " ".join(runs)
        return f"{text}." if text[-1].isalnum() else text


def _value(by_token: Floats) -> float:
    worst = by_token[1:].min(initial=0)
    return 1 + float(by_token.mean() + _OF_THE_ENDING * by_token[-2:].sum() + _OF_THE_WORST * worst) / 2
