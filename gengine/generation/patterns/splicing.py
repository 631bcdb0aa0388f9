"""Puts fillers into sketches at their sites, moving the other columns and their arcs to make room."""

import numpy as np

from gengine.generation.patterns.sites import Filler, Sites
from gengine.lm.english.grammar import DEP, REL
from gengine.lm.hypotheses.patterns import PatternLines, Skeletons, fitted
from gengine.runtime.arrays import Array, Ints


def spliced(sketches: PatternLines, sites: Sites, fillers: list[Filler]) -> PatternLines:
    """A new sketch for each site."""
    old, rows = sketches.skeletons.take(sites.group), np.arange(len(sites))
    columns = np.arange(sketches.words.shape[1])
    inserts, size, head = np.array([(bool(u.insertion), len(u.words), u.head) for u in fillers], dtype=int)[
        sites.filler
    ].T
    anchor = np.where(inserts, sites.first, sites.column)

    # How many columns each old one becomes, and which of those is its own.
    width = (columns < old.length[:, None]).astype(int)
    width[(columns >= sites.first[:, None]) & (columns <= sites.last[:, None])] = 0
    width[rows, anchor] = size + inserts
    moved = width.cumsum(axis=1) - width
    start = moved[rows, anchor]
    moved[rows, anchor] += head + inserts
    length = width.sum(axis=1)
    row, column = np.nonzero(width)
    target = moved[row, column]

    def carried(values: Array) -> Array:
        result = np.zeros((*values.shape[:-1], length.max(initial=1)), dtype=values.dtype)
        result[row, ..., target] = values[row, ..., column]
        return result

    at_head = rows[:, None, None], old.heads
    syntax = (
        # A head that was dropped from the end of the line would point past it.
        np.minimum(moved[at_head], length[:, None, None] - 1).astype(np.int16),
        old.relations * (width[at_head] > 0),
        old.usage,
        old.dependency,
        old.from_donor,
        old.place,
    )
    origin = old.group, old.donor, old.graft_cost, old.trim_cost, old.section, old.is_from_a_poem, old.merit
    new = Skeletons(*origin, carried(old.hints), carried(old.marks), length, *map(carried, syntax))
    words = carried(sketches.words[sites.group])
    for index in np.unique(sites.filler).tolist():
        chosen = np.flatnonzero(sites.filler == index)
        closing = old.marks[chosen, sites.last[chosen]]
        _write(new, words, fillers[index], chosen, start[chosen], moved[chosen, sites.column[chosen]], closing)
    return new.lines(words)


def _write(new: Skeletons, words: Ints, filler: Filler, rows: Ints, start: Ints, head: Ints, closing: Array) -> None:
    columns = start[:, None] + np.arange(len(filler.words))
    words[rows[:, None], columns] = filler.words
    if filler.insertion:
        new.heads[rows, 0, start], new.relations[rows, 0, start] = head, REL[filler.insertion.relation]
        new.usage[rows, start], new.dependency[rows, start] = filler.insertion.usage, DEP[filler.insertion.relation]
        return
    if filler.is_quotation:
        # The line had these words, so they count as no change.
        new.hints[rows[:, None], columns] = filler.words
    new.marks[rows[:, None], columns] = 0
    new.marks[rows, columns[:, -1]] = closing
    if filler.brings_its_usage:
        new.usage[rows, head] = 0


def stacked(parts: list[PatternLines]) -> PatternLines:
    """Sketches of different widths as one batch, each in a group of its own."""
    skeletons = Skeletons.stack([part.skeletons.take(part.group) for part in parts])
    return skeletons.lines(np.concatenate([fitted(part.words, skeletons.hints.shape[1]) for part in parts]))
