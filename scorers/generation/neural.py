"""How likely a line is as a neural model's answer to the brief."""

from collections.abc import Callable

import numpy as np

from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.models.transformer import QUOTE, CausalModel
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Floats
from gengine.runtime.parallel import chunked

_LINES_AT_ONCE = 32
_RARITY_FORGIVEN = 0.5


class Neural:
    """About -1 to 1: the log probability a word, less part of the words' own rarity."""

    costly = True

    def __init__(
        self, model: CausalModel, instruction: str, lexicon: Lexicon, printed: Callable[[Lines], list[str]]
    ) -> None:
        self.model, self.lexicon, self._printed = model, lexicon, printed
        self.prompt = model.start(instruction)

    def score(self, batch: Lines) -> Floats:
        texts = self._printed(batch)
        tokens, totals = self.model.tokens([text + QUOTE for text in texts]), np.zeros(len(batch))
        # Lines of like length go together, so that little is padding.
        for rows in chunked(sorted(range(len(batch)), key=lambda row: len(tokens[row])), _LINES_AT_ONCE):
            totals[rows] = self.model.extend(
                self.prompt, np.zeros(len(rows), dtype=int), [tokens[r] for r in rows], keep=True
            )[1]
        rarity = count_rows(self.lexicon.log_frequency[batch.words] * batch.filled)
        return (totals - _RARITY_FORGIVEN * rarity) / (batch.length + 1) + 0.5
