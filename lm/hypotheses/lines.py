"""Lines under construction, as the spaces, constraints and scorers of generation share them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from gengine.lm.pack.tables import GAP, PAD
from gengine.runtime.arrays import Array, Bools, Floats, Ints, count_rows
from gengine.search.protocols import Batch


class Arcs(NamedTuple):
    """Dependency arcs. The head and the child are columns of the row."""

    row: Ints
    head: Ints
    child: Ints
    relation: Array


class Swaps(NamedTuple):
    """Words that stand where a pattern had another, its hint."""

    row: Ints
    word: Ints
    hint: Ints
    place: Array


@dataclass(frozen=True)
class Lines(Batch):
    """Words and marks, which are all that a constraint reads. Each source's subclass adds what it knows."""

    words: Ints
    """Numbers in the brief's lexicon. GAP is a word still to be chosen; PAD lies beyond the end."""
    marks: Array
    """The punctuation after each word."""
    length: Ints
    owed: Ints
    """A bit for each required entry that is still to be placed."""

    has_a_pattern = False
    knows_the_brief = False
    """Whether its writer read the brief, so that it is on the subject whatever its words."""

    @cached_property
    def filled(self) -> Bools:
        return self.words > GAP

    @cached_property
    def gaps(self) -> Ints:
        return count_rows(self.words == GAP)

    @property
    def changed(self) -> Bools:
        """The words that a search has to judge: all but those that a pattern vouches for."""
        return self.filled

    @property
    def after_a_join(self) -> Bools:
        """The words that may not follow smoothly from the one before."""
        return self.changed

    @property
    def marks_decided(self) -> Ints:
        """How many of each line's marks are final."""
        return self.length

    @property
    def families(self) -> Ints:
        """Two numbers a row. Lines of one source that share either are likely to be alike."""
        return np.column_stack([self.group, self.group])

    @property
    def doubt(self) -> Array | float:
        """From 0 to 1: how little the way that a line was made vouches for it."""
        return 0

    @property
    def swaps(self) -> Swaps:
        return Swaps(*np.zeros((4, 0), dtype=int))

    @property
    def is_rebuilt(self) -> Bools:
        """Whether a line is more than one pattern with some words swapped."""
        return np.ones(len(self), dtype=bool)

    @property
    def places(self) -> Array:
        """Each word's kind of place in its pattern."""
        return np.zeros_like(self.words)

    @property
    def sections(self) -> Array:
        """Of the bank; 0 for none."""
        return np.zeros(len(self), dtype=int)

    @property
    def trust(self) -> Array | float:
        """From 0 to 1: how far a line is someone else's, and so needs no vouching for."""
        return 0

    def printed(self, row: int) -> str | None:
        """A line's text, if it has one that is not the printer's."""
        return None

    def details(self, row: int) -> dict[str, Any]:
        """What else the result should say of a line."""
        return {}

    @property
    def usage(self) -> Array:
        """How each word is used, as one of `USAGES`; 0 if that is unknown."""
        return np.zeros_like(self.words)

    def new_arcs(self) -> Arcs:
        """The arcs between filled words that no pattern vouches for."""
        return Arcs(*np.zeros((4, 0), dtype=int))

    def kept_of_pattern(self, row: int) -> list[int] | None:
        """A line's words, with a GAP for each that is new; None if it has no pattern."""
        return None

    def word_at(self, position: int) -> Ints:
        """Each line's word at a position counted from 1, or from -1 backwards; PAD if it has none."""
        column = np.full(len(self), position - 1) if position > 0 else self.length + position
        inside = (column >= 0) & (column < self.length)
        return np.where(inside, self.words[np.arange(len(self)), np.where(inside, column, 0)], PAD)

    def with_words(self, words: Ints) -> Self:
        return replace(self, words=words)


@dataclass(frozen=True)
class ParsedLines(Lines):
    """Lines that each have their own syntax, a column a word."""

    heads: Array
    relations: Array
    usages: Array

    @property
    def usage(self) -> Array:
        return self.usages

    def new_arcs(self) -> Arcs:
        row, child = np.nonzero(self.relations)
        return Arcs(row, self.heads[row, child], child, self.relations[row, child])


@dataclass(frozen=True)
class ReadLines(ParsedLines):
    """Whole lines as read from their printed text alone, which is how the final stage sees every line."""

    texts: Array
    fits: Floats
    """log10 of how much likelier the grammar finds each word's kind here than anywhere."""

    def printed(self, row: int) -> str:
        return str(self.texts[row])
