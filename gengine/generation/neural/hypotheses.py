"""Lines that a neural model is writing, a token at a time."""

from dataclasses import dataclass

import numpy as np

from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Bools, Floats, Ints, mix


@dataclass(frozen=True)
class TokenLines(Lines):
    """`words` and `length` leave out the word that is being spelt, which is a node of the trie."""

    node: Ints
    """In the tree of the model's answers."""
    start: Ints
    end: Ints
    depth: Ints
    """0 between words."""
    recent: Ints
    """The last three tokens."""
    is_over: Bools
    log_probability: Floats
    log_share: Floats
    """What the words' frequencies alone would give."""
    prospect: Floats
    """The look-ahead's."""
    opening: Ints
    """A hash of the first tokens."""

    knows_the_brief = True

    @property
    def doubt(self) -> float:
        return 1

    @property
    def families(self) -> Ints:
        return np.column_stack([self.opening, mix(self.word_at(-1), self.word_at(-2)) >> np.uint64(2)]).astype(int)
