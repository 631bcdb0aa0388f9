"""Runs the recurrent model along a beam, one step behind it, so that only the surviving lines are read."""

import numpy as np

from gengine.generation.open_text.state import OpenLines
from gengine.runtime.arrays import Floats, Ints
from gengine.scorers.generation.coherence import Coherence

# How much of a word's rarity still counts against it.
_RARITY_CHARGED = 0.6


class Reader:
    def __init__(self, coherence: Coherence) -> None:
        self._coherence = coherence
        self._states = coherence.first_state
        self._state_of_row = np.zeros(1, dtype=np.intp)

    def read(self, batch: OpenLines, column: int, rows: Ints, words: Ints) -> tuple[Floats, Floats]:
        """The gain of each word after its row, and log10 of each mark's probability after that word."""
        if column:
            # Rows that differ only in their syntax share a state.
            before, last = self._state_of_row[batch.parent], batch.words[:, column - 1]
            keys, self._state_of_row = np.unique(
                before << 32 | last << 8 | batch.marks[:, column - 1], return_inverse=True
            )
            self._states = self._coherence.after(self._states[keys >> 32], keys >> 8 & 0xFFFFFF, keys & 0xFF)
        else:
            self._states, self._state_of_row = self._coherence.first_state, np.zeros(len(batch), dtype=np.intp)
        pairs, inverse = np.unique(self._state_of_row[rows] << 32 | words, return_inverse=True)
        lift, marks = self._coherence.gains(self._coherence.model.read(self._states), pairs >> 32, pairs & 0xFFFFFFFF)
        lexicon = self._coherence.lexicon
        return lift[inverse] + _RARITY_CHARGED * lexicon.log_frequency[words] * (words < lexicon.first_typed), marks[
            inverse
        ]
