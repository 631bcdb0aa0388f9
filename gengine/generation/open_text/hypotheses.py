"""Lines that are written from left to right."""

from dataclasses import dataclass

import numpy as np

from gengine.generation.grammar.arcs import NOTHING_RECENT
from gengine.lm.hypotheses.lines import Lines, ParsedLines
from gengine.lm.pack.automaton import BETWEEN_SENTENCES
from gengine.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class Prefixes(ParsedLines):
    """Written from the left; beyond that, only words with fixed places."""

    written: Ints
    """The same for all rows that are still on the beam."""
    blank: Ints
    """Which of the search's blanks a row fills."""
    first_family: int
    state: Ints
    """Of the automaton."""
    path_odds: Floats
    """log10 odds of the edges so far, and of finishing from here."""
    forced: Ints
    """How many typed words or marks went in against the grammar."""
    recent: Ints
    """What `add_arcs` remembers."""

    @classmethod
    def of(cls, blanks: Lines, first_family: int) -> "Prefixes":
        rows, no_syntax = np.arange(len(blanks)), np.zeros((3, *blanks.words.shape), dtype=np.uint8)
        heads, relations, usages = no_syntax
        return cls(
            rows, blanks.words, blanks.marks, blanks.length, blanks.owed, heads, relations, usages,
            written=np.zeros_like(rows), blank=rows, first_family=first_family,
            state=np.full(len(rows), BETWEEN_SENTENCES), path_odds=np.zeros(len(rows)), forced=np.zeros_like(rows),
            recent=np.tile(NOTHING_RECENT, (len(rows), 1)),
        )  # fmt: skip

    @property
    def column(self) -> int:
        """The next to be written."""
        return int(self.written.max(initial=0))

    @property
    def last_words(self) -> Ints:
        return self.words[:, self.column - 1]

    @property
    def last_marks(self) -> Ints:
        return self.marks[:, self.column - 1]

    @property
    def marks_decided(self) -> Ints:
        return self.written

    @property
    def families(self) -> Ints:
        return self.first_family + np.column_stack([self.blank, self.blank])

    @property
    def doubt(self) -> float:
        return 1
