"""Puts units into drafts at their sites, moving the other columns and their arcs to make room."""

import numpy as np

from gengine.generation.patterns.sites import Sites, Unit
from gengine.lm.english.grammar import DEP, REL
from gengine.lm.hypotheses.lines import Lines, Skeletons, fitted
from gengine.runtime.arrays import Array, Ints


def spliced(drafts: Lines, sites: Sites, units: list[Unit]) -> Lines:
    """A new draft for each site."""
    old, rows = drafts.skeletons.take(sites.group), np.arange(len(sites))
    columns = np.arange(drafts.words.shape[1])
    inserts, size, head = np.array([(bool(u.insertion), len(u.words), u.head) for u in units], dtype=int)[sites.unit].T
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
        moved[at_head].astype(np.int16),
        old.relations * (width[at_head] > 0),
        old.usage,
        old.dependency,
        old.scion,
    )
    origin = old.group, old.donor, old.strain, old.kind
    new = Skeletons(*origin, carried(old.hints), carried(old.marks), length, *map(carried, syntax))
    words = carried(drafts.words[sites.group])
    for index in np.unique(sites.unit).tolist():
        chosen = np.flatnonzero(sites.unit == index)
        closing = old.marks[chosen, sites.last[chosen]]
        _write(new, words, units[index], chosen, start[chosen], moved[chosen, sites.column[chosen]], closing)
    return new.lines(words)


def _write(new: Skeletons, words: Ints, unit: Unit, rows: Ints, start: Ints, head: Ints, closing: Array) -> None:
    columns = start[:, None] + np.arange(len(unit.words))
    words[rows[:, None], columns] = unit.words
    if unit.insertion:
        new.heads[rows, 0, start], new.relations[rows, 0, start] = head, REL[unit.insertion.relation]
        new.usage[rows, start], new.dependency[rows, start] = unit.insertion.usage, DEP[unit.insertion.relation]
        return
    new.marks[rows[:, None], columns] = 0
    new.marks[rows, columns[:, -1]] = closing
    if unit.brings_its_usage:
        new.usage[rows, head] = 0


def stacked(parts: list[Lines]) -> Lines:
    """Drafts of different widths as one batch, each in a group of its own."""
    skeletons = Skeletons.stack([part.skeletons.take(part.group) for part in parts])
    return skeletons.lines(np.concatenate([fitted(part.words, skeletons.hints.shape[1]) for part in parts]))
