"""Lines under construction, as the spaces, constraints and scorers of generation share them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gengine.lm.pack.tables import GAP, PAD, Patterns
from gengine.runtime.arrays import Array, Bools, Floats, Ints, expand_runs
from gengine.search.protocols import Batch


@dataclass(frozen=True)
class Skeletons(Batch):
    """Parsed lines, a row each and a column a word. `group` is the pattern that a row comes from."""

    donor: Ints
    """The pattern that its end comes from, which is another if the row is a graft."""
    strain: Floats
    """0 to 1: how far the row was reworked from an unaltered bank or corpus line."""
    kind: Array
    hints: Ints
    """The pattern's own words, or PAD where a row has a word that the pattern did not."""
    marks: Array
    length: Ints
    heads: Array
    """Columns, in two layers as in `Roles`."""
    relations: Array
    usage: Array
    dependency: Array
    scion: Bools
    """The words that come from the donor."""

    @classmethod
    def of(cls, patterns: Patterns, numbers: Ints) -> "Skeletons":
        length = np.diff(patterns.starts)
        row, column = expand_runs(length)

        def padded(values: Array) -> Array:
            matrix = np.zeros((len(length), *values.shape[:-1], length.max(initial=1)), dtype=values.dtype)
            matrix[row, ..., column] = values.T
            return matrix

        heads = (patterns.heads + column).astype(np.int16)
        words, scion = patterns.word.astype(np.intp), np.zeros(len(row), dtype=bool)
        syntax = map(padded, (heads, patterns.relations, patterns.usage, patterns.dependency, scion))
        strain = np.zeros(len(length))
        return cls(numbers, numbers, strain, patterns.kind, padded(words), padded(patterns.mark), length, *syntax)

    @classmethod
    def blank(cls, length: Ints, marks: Array) -> "Skeletons":
        """For lines that come from no pattern."""
        flat, layered = marks.shape, (len(marks), 2, marks.shape[1])
        syntax = (
            np.zeros(layered, np.int16),
            np.zeros(layered, np.uint8),
            np.zeros(flat, np.uint8),
            np.zeros(flat, np.uint8),
            np.zeros(flat, bool),
        )
        numbers, nothing = np.arange(len(length)), np.zeros_like(length)
        return cls(numbers, numbers, np.zeros(len(length)), nothing, np.full(flat, PAD), marks, length, *syntax)

    @classmethod
    def stack(cls, parts: list["Skeletons"]) -> "Skeletons":
        """`join`, for parts of different widths."""
        width = max(int(part.length.max(initial=1)) for part in parts)
        return cls.join([cls(*(fitted(values, width) for values in vars(part).values())) for part in parts])

    def lines(self, words: Ints) -> "Lines":
        """One line a row, each in a group of its own."""
        return Lines(np.arange(len(self)), words, self.marks, self.length, np.zeros(len(self), dtype=int), self)


@dataclass(frozen=True)
class Lines(Batch):
    words: Ints
    """Numbers in the request's lexicon. GAP is a word still to be chosen; PAD lies beyond the end."""
    marks: Array
    """The punctuation after each word."""
    length: Ints
    owed: Ints
    """A bit for each required entry that is still to be placed."""
    skeletons: Skeletons
    """The syntax of each group's lines."""

    @cached_property
    def filled(self) -> Bools:
        return self.words > GAP

    @cached_property
    def gaps(self) -> Ints:
        return count_rows(self.words == GAP)

    @cached_property
    def changed(self) -> Bools:
        """Where a word differs from the pattern's own."""
        return self.filled & (self.words != self.skeletons.hints[self.group])

    @cached_property
    def from_pattern(self) -> Bools:
        return (count_rows(self.skeletons.hints) > 0)[self.group]

    def word_at(self, position: int) -> Ints:
        """Each line's word at a position counted from 1, or from -1 backwards; PAD if it has none."""
        column = np.full(len(self), position - 1) if position > 0 else self.length + position
        inside = (column >= 0) & (column < self.length)
        return np.where(inside, self.words[np.arange(len(self)), np.where(inside, column, 0)], PAD)

    def with_words(self, words: Ints) -> "Lines":
        return replace(self, words=words)


def fitted(values: Array, width: int) -> Array:
    """Columns cut or padded to a width. A plain list of values has none, and stays as it is."""
    if values.ndim == 1 or values.shape[-1] == width:
        return values
    result = np.zeros((*values.shape[:-1], width), dtype=values.dtype)
    result[..., : values.shape[-1]] = values[..., :width]
    return result


def count_rows(values: Array) -> Array:
    """Row sums. Several times faster than `sum` on short rows."""
    return np.einsum("ij->i", values, dtype=np.int32 if values.dtype.kind in "bui" else None, casting="unsafe")
