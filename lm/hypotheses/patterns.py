"""Lines that grow from patterns, and the syntax that they inherit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gengine.lm.english.grammar import DEP
from gengine.lm.hypotheses.lines import Arcs, Lines, Swaps
from gengine.lm.pack.tables import GAP, PAD, Patterns
from gengine.runtime.arrays import Array, Bools, Floats, Ints, count_rows, expand_runs
from gengine.search.protocols import Batch

# Few subtrees of a short line are deeper.
_DEPTH = 4


@dataclass(frozen=True)
class Skeletons(Batch):
    """Parsed lines, a row each and a column a word. `group` is the pattern that a row comes from."""

    donor: Ints
    """The pattern that its end comes from, which is another if the row is a graft."""
    graft_cost: Floats
    """0 to 1: how far the row was reworked from an unaltered bank or corpus line."""
    trim_cost: Floats
    """0 to 1: how risky the cut is, if the row is a line with something left out."""
    section: Array
    is_from_a_poem: Bools
    merit: Array
    hints: Ints
    """The pattern's own words, or PAD where a row has a word that the pattern did not."""
    marks: Array
    length: Ints
    heads: Array
    """Columns, in two layers as in `Roles`."""
    relations: Array
    usage: Array
    dependency: Array
    from_donor: Bools
    place: Array
    """Each word's kind of place."""

    @classmethod
    def of(cls, patterns: Patterns, numbers: Ints) -> "Skeletons":
        length = np.diff(patterns.starts)
        row, column = expand_runs(length)

        def padded(values: Array) -> Array:
            matrix = np.zeros((len(length), *values.shape[:-1], length.max(initial=1)), dtype=values.dtype)
            matrix[row, ..., column] = values.T
            return matrix

        hints, marks = padded(patterns.word.astype(np.intp)), padded(patterns.mark)
        heads = (patterns.heads + column).astype(np.int16)
        syntax = heads, patterns.relations, patterns.usage, patterns.dependency, np.zeros(len(row), bool)
        origin = (
            numbers,
            numbers,
            np.zeros(len(length)),
            np.zeros(len(length)),
            patterns.kind,
            patterns.poem > 0,
            patterns.merit,
        )
        return cls(*origin, hints, marks, length, *map(padded, (*syntax, patterns.place)))

    @classmethod
    def stack(cls, parts: list["Skeletons"]) -> "Skeletons":
        """`join`, for parts of different widths."""
        width = max(int(part.length.max(initial=1)) for part in parts)
        return cls.join([cls(*(fitted(values, width) for values in vars(part).values())) for part in parts])

    def subtrees(self) -> tuple[Ints, Ints]:
        """For each word, the first and the last column of it and all that depends on it."""
        width = self.hints.shape[1]
        child = np.flatnonzero(self.dependency > DEP["root"])
        head = child - child % width + self.heads[:, 0].ravel()[child]
        edges = []
        for extreme in (np.minimum, np.maximum):
            edge = np.tile(np.arange(width), len(self))
            for _ in range(_DEPTH):
                extreme.at(edge, head, edge[child])
            edges.append(edge.reshape(self.hints.shape))
        return edges[0], edges[1]

    def lines(self, words: Ints) -> "PatternLines":
        """One line a row, each in a group of its own."""
        return PatternLines(np.arange(len(self)), words, self.marks, self.length, np.zeros(len(self), dtype=int), self)


@dataclass(frozen=True)
class PatternLines(Lines):
    skeletons: Skeletons
    """A row for each group."""
    has_a_pattern = True

    @cached_property
    def hints(self) -> Ints:
        return self.skeletons.hints[self.group]

    @cached_property
    def changed(self) -> Bools:
        return self.filled & (self.words != self.hints)

    @cached_property
    def swaps(self) -> Swaps:
        row, column = np.nonzero(self.changed & (self.hints != PAD))
        return Swaps(
            row, self.words[row, column], self.hints[row, column], self.skeletons.place[self.group[row], column]
        )

    @property
    def is_rebuilt(self) -> Bools:
        skeletons = self.skeletons
        has_a_wedge = count_rows((skeletons.hints == PAD) & (skeletons.dependency > 0)) > 0
        return ((skeletons.donor != skeletons.group) | (skeletons.trim_cost > 0) | has_a_wedge)[self.group]

    @property
    def places(self) -> Array:
        return self.skeletons.place[self.group]

    @property
    def sections(self) -> Array:
        return self.skeletons.section[self.group]

    @property
    def after_a_join(self) -> Bools:
        from_donor = self.skeletons.from_donor[self.group]
        return self.changed | (from_donor & ~np.roll(from_donor, 1, axis=1))

    @property
    def families(self) -> Ints:
        return np.column_stack([self.skeletons.group, self.skeletons.donor])[self.group]

    @property
    def doubt(self) -> Floats:
        """A little for each word that was changed, and more for one that is half of a compound."""
        dependency = self.skeletons.dependency[self.group]
        costs = 0.03 + 0.1 * (dependency == DEP["compound"])
        return np.minimum(count_rows(self.changed * costs), 0.6)

    @property
    def usage(self) -> Array:
        return self.skeletons.usage[self.group]

    def new_arcs(self) -> Arcs:
        skeletons, changed, filled = self.skeletons, self.changed, self.filled
        row, layer, child = np.nonzero((skeletons.relations[self.group] > 0) & filled[:, None, :])
        group = self.group[row]
        head = skeletons.heads[group, layer, child]
        joins = skeletons.from_donor[group, head] != skeletons.from_donor[group, child]
        new = (changed[row, head] | changed[row, child] | joins) & filled[row, head]
        return Arcs(row[new], head[new], child[new], skeletons.relations[group, layer, child][new])

    def kept_of_pattern(self, row: int) -> list[int]:
        return np.where(self.changed[row], GAP, self.words[row])[: self.length[row]].tolist()


def fitted(values: Array, width: int) -> Array:
    """Columns cut or padded to a width. A plain list of values has none, and stays as it is."""
    if values.ndim == 1 or values.shape[-1] == width:
        return values
    result = np.zeros((*values.shape[:-1], width), dtype=values.dtype)
    result[..., : values.shape[-1]] = values[..., :width]
    return result
