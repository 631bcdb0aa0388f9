"""The scorers of compression."""

from dataclasses import dataclass

import numpy as np

from gengine.lm.compressor.network import LAST_KEPT, NEXT_KEPT
from gengine.lm.english.grammar import STOP
from gengine.lm.hypotheses.prunings import Prunings
from gengine.lm.pack.pack import Pack
from gengine.runtime.arrays import Bools, Floats, Ints, count_rows, mean_where, row_max
from gengine.scorers.generation.fluency import Joints
from gengine.search import Scorer, Stage


@dataclass(frozen=True)
class UnitSum(Scorer[Prunings]):
    """A column of the forest's values, summed over the kept units."""

    column: int

    def score(self, batch: Prunings) -> Floats:
        return batch.sums[:, self.column]


@dataclass(frozen=True)
class WordGrid:
    """A row for each tree of a forest, and a column for each word of its sentence."""

    unit: Ints
    """Counting within the tree; -1 for a word that is never kept, and -2 past the end."""
    number: Ints
    """In the pack; 0 for what is printed as part of the word before."""
    log_odds: Floats


class _OfKeptWords(Scorer[Prunings]):
    """Words are not decided from left to right, so these wait for whole solutions."""

    stage = Stage.FINAL

    def __init__(self, grid: WordGrid) -> None:
        self._grid = grid

    def score(self, batch: Prunings) -> Floats:
        units = self._grid.unit[batch.group]
        return self._of_words(batch.group, np.take_along_axis(batch.kept, units.clip(0), axis=1) & (units >= 0))

    def _of_words(self, trees: Ints, kept: Bools) -> Floats:
        raise NotImplementedError


class Neighbours(_OfKeptWords):
    """At most 0: the log probability, for each kept word, that the words beside it stay or go as they do."""

    def _of_words(self, trees: Ints, kept: Bools) -> Floats:
        odds, exists = self._grid.log_odds[trees], self._grid.unit[trees, 1:] > -2
        ahead = np.logaddexp(0, np.where(kept[:, 1:], -1, 1) * odds[:, :-1, NEXT_KEPT]) * (kept[:, :-1] & exists)
        behind = np.logaddexp(0, np.where(kept[:, :-1], -1, 1) * odds[:, 1:, LAST_KEPT]) * kept[:, 1:]
        return -(ahead + behind).cumsum(axis=1)[:, -1:].sum(axis=1)


class PruningFluency(_OfKeptWords):
    """About -1 to 1: the mean gain of the joints that deletions leave and of the end, and the worst one again."""

    def __init__(self, grid: WordGrid, pack: Pack) -> None:
        super().__init__(grid)
        self._joints = Joints(pack.ngram_models, pack, pack)

    def _of_words(self, trees: Ints, kept: Bools) -> Floats:
        numbers = self._grid.number[trees]
        row, column = np.nonzero(kept & (numbers > 0))
        length, place = count_rows(kept & (numbers > 0)), (kept & (numbers > 0)).cumsum(axis=1)[row, column] - 1
        words, marks = np.zeros((2, len(kept), length.max(initial=1)), dtype=np.intp)
        new, ends = np.zeros(words.shape, dtype=bool), (np.arange(len(kept)), length - 1)
        words[row, place], new[row, place] = numbers[row, column], (column > 0) & ~kept[row, column - 1]
        marks[ends], new[ends] = STOP, True
        gains, judged = self._joints.gains(words, marks, new)
        return 0.6 + 0.45 * mean_where(gains, judged) - 0.2 * row_max(-gains)
