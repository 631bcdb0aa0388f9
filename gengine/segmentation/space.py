"""The segmentation space: at each open boundary of a stretch, end the word or go on."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gengine.lm.chinese.lattice import BEFORE, FIRST_POINT, LAST_POINT, START, Cuts, Lattice
from gengine.lm.chinese.model import SCORERS, Tables
from gengine.runtime.arrays import Array, Bools, Ints, expand_runs
from gengine.scorers.segmentation import ModelScorer
from gengine.search import Battery, Expansion, Solutions, StepScorer, beam_search

GO_ON, END_WORD = range(2)
BEAM = 16
_ANY_LENGTH = 1 << 30
_LONGEST_WORD = 8


class SegmentationSpace:
    """Readings merge if their open words start alike and their last words are as long, counting up to `recall`.

    With None they never do, as a list of the best needs.
    """

    def __init__(self, lattice: Lattice, recall: int | None = _ANY_LENGTH) -> None:
        self._lattice, self._recall = lattice, recall

    def start(self) -> Cuts:
        stretches = self._lattice.stretches
        start, before, ended = stretches[:, START], stretches[:, BEFORE], np.ones(len(stretches), dtype=bool)
        return Cuts(np.arange(len(stretches)), stretches[:, FIRST_POINT], start, start, before, before, ended)

    def extend(self, batch: Cuts) -> Expansion[Cuts]:
        going_on = np.flatnonzero(~self._lattice.must_cut[batch.point])
        parents = np.concatenate([going_on, np.arange(len(batch))])
        ended = np.arange(len(parents)) >= len(going_on)
        point, (before, start) = batch.point[parents], _open_words(batch)
        children = Cuts(
            batch.group[parents], point + 1, batch.position[parents], self._lattice.points[point],
            before[parents], start[parents], ended,
        )  # fmt: skip
        return Expansion(parents, ended.astype(np.int8), children)

    def finished(self, batch: Cuts) -> Bools:
        return batch.point > self._lattice.stretches[batch.group, LAST_POINT]

    def keys(self, batch: Cuts) -> Ints | None:
        before, start = _open_words(batch)
        return np.minimum(start - before, self._recall) << 32 | start if self._recall else None


def _open_words(batch: Cuts) -> tuple[Ints, Ints]:
    """Where the last whole word starts, and where the next or unfinished one does."""
    return np.where(batch.ended, batch.start, batch.before), np.where(batch.ended, batch.position, batch.start)


@dataclass(frozen=True)
class LongestWord:
    symbols: int
    name = "longest_word"

    def allows(self, batch: Cuts) -> Bools:
        return batch.ended | (batch.position - batch.start < self.symbols)


def lattice_of(symbols: Array, scores: Array, stretches: Ints, points: Ints) -> Lattice:
    """Only the end of a stretch must be cut."""
    must_cut = np.zeros(len(points), dtype=bool)
    must_cut[stretches[:, LAST_POINT]] = True
    return Lattice(symbols, scores, stretches, points, must_cut)


def battery_of(
    tables: Tables, lattice: Lattice, units: Array, weights: Mapping[str, float], **more: StepScorer[Cuts]
) -> Battery[Cuts]:
    scorers = {name: ModelScorer(at, tables, lattice, units[at]) for at, name in enumerate(SCORERS)}
    return Battery({**scorers, **more}, weights)


def best_cuts(lattice: Lattice, battery: Battery[Cuts], by_words: bool = False) -> tuple[Ints, Bools]:
    """The points of all stretches, and whether the best reading cuts at each.

    The word model says nothing of an unfinished word. So where it leads, `by_words` merges readings until all fit.
    """
    space = SegmentationSpace(lattice, BEAM // _LONGEST_WORD if by_words else _ANY_LENGTH)
    constraints = [LongestWord(_LONGEST_WORD)] if by_words else []
    found = beam_search(space, battery, constraints, width=BEAM)
    return points_of(lattice, found, found.best())


def points_of(lattice: Lattice, found: Solutions[Cuts], rows: Ints) -> tuple[Ints, Bools]:
    stretches = lattice.stretches[found.batch.group[rows]]
    counts = stretches[:, LAST_POINT] - stretches[:, FIRST_POINT] + 1
    row, step = expand_runs(counts)
    cuts = found.last_moves(rows, int(counts.max(initial=0)))[row, step - counts[row]]
    return lattice.points[stretches[row, FIRST_POINT] + step], cuts == END_WORD
