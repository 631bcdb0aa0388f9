"""How likely a line is as a neural model's answer to the brief."""

import numpy as np

from gengine.lm.hypotheses.lines import ReadLines
from gengine.lm.models.transformer import QUOTE
from gengine.runtime.arrays import Floats, count_rows
from gengine.runtime.parallel import chunked
from gengine.scorers.generation.base import LineScorer
from gengine.search import Stage

_LINES_AT_ONCE = 32
_RARITY_FORGIVEN = 0.5


class Neural(LineScorer):
    """About -1 to 1: the log probability a word, less part of the words' own rarity."""

    stage = Stage.FINAL
    opaque = slow = True

    def score(self, batch: ReadLines) -> Floats:  # type: ignore[override]
        model, prompt = self.goals.neural_prompt
        tokens, totals = model.tokens([text + QUOTE for text in batch.texts]), np.zeros(len(batch))
        # Lines of like length go together, so that little is padding.
        for rows in chunked(sorted(range(len(batch)), key=lambda row: len(tokens[row])), _LINES_AT_ONCE):
            _, totals[rows] = model.extend(prompt, np.zeros(len(rows), dtype=int), [tokens[r] for r in rows], keep=True)
        rarity = count_rows(self.lexicon.log_frequency[batch.words] * batch.filled)
        return (totals - _RARITY_FORGIVEN * rarity) / (batch.length + 1) + 0.5
