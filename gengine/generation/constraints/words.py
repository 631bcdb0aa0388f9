"""Constraints on which words may stand where."""

from dataclasses import dataclass

import numpy as np

from gengine.generation.constraints.base import Rule
from gengine.lm.english.traits import spelling_of
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.tables import GAP, PAD
from gengine.runtime.arrays import Array, Bools, count_rows


@dataclass(frozen=True)
class WordRule(Rule):
    """Only the `allowed` words, anywhere in the line or at one position (from 1, or from -1 backwards)."""

    name: str
    demand: str
    allowed: Bools
    position: int | None = None

    def __post_init__(self) -> None:
        self.allowed[GAP], self.allowed[PAD] = True, self.position is None

    def allows(self, batch: Lines) -> Bools:
        if self.position is None:
            return count_rows(~self.allowed[batch.words]) == 0
        return self.allowed[batch.word_at(self.position)]

    def excess(self, lines: Lines) -> Array:
        return count_rows(~self.allowed[lines.words]) if self.position is None else super().excess(lines)

    def fault(self, line: Lines, lexicon: Lexicon) -> str:
        words = line.words[0] if self.position is None else line.word_at(self.position)
        wrong = ", ".join(lexicon.text(word) for word in words.tolist() if word and not self.allowed[word])
        place = "" if self.position is None else f" at position {self.position}"
        return f"has {wrong or 'no word'}{place}, which {self.demand}"


class Articles(Rule):
    """`a` before a consonant and `an` before a vowel."""

    name = "a/an"

    def __init__(self, lexicon: Lexicon, takes_an: Bools, settled: list[int]) -> None:
        """The `settled` words stand as typed, since the user chose the next word too: `plan a early`."""
        spelling = lexicon.trait("spelling")
        self._article = (spelling == spelling_of("a")) + (spelling == spelling_of("an")) * np.int8(2)
        self._refuses = np.where(takes_an, 1, 2).astype(np.int8)
        self._refuses[: GAP + 1] = -1
        self._article[settled] = 0

    def allows(self, batch: Lines) -> Bools:
        first, second = batch.words[:, :-1], batch.words[:, 1:]
        wrong = (self._article[first] == self._refuses[second]) & (batch.marks[:, :-1] == 0)
        return count_rows(wrong) == 0
