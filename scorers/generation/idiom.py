"""Whether the style's own lines put these words together. The pack's other models are mostly of ordinary prose."""

from functools import lru_cache

import numpy as np

from gengine.lm.hypotheses.lines import Lines
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.lm.pack.pack import Pack, Style
from gengine.lm.pack.tables import END, GAP, START
from gengine.runtime.arrays import Array, Bools, Floats, Ints, expand_runs
from gengine.scorers.generation.goals import Goals
from gengine.scorers.generation.provenance import OfAPatternsChild

_BITS = 23


def _slots(first: Ints, second: Ints, relation: Ints | int = 0) -> Ints:
    keys = (first.astype(np.int64) << 28 | second.astype(np.int64) << 8 | relation).view(np.uint64)
    return (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _BITS)).view(np.int64)


@lru_cache(maxsize=8)
def _seen(pack: Pack, style: Style) -> Bools:
    """A hashed set of the style's pairs of neighbouring words, and of its arcs."""
    patterns, seen = style.patterns, np.zeros(1 << _BITS, dtype=bool)
    tokens, lexemes = pack.token[patterns.word], pack.lexeme[patterns.word]
    seen[_slots(np.where(expand_runs(np.diff(patterns.starts))[1] == 0, START, np.roll(tokens, 1)), tokens)] = True
    seen[_slots(tokens[patterns.mark > 0], np.array([END]))] = True
    layer, child = np.nonzero(patterns.relations)
    seen[_slots(lexemes[child + patterns.heads[layer, child]], lexemes[child], patterns.relations[layer, child])] = True
    return seen


class Idiom(OfAPatternsChild):
    """-1 to 0: each new pair of neighbours and each new arc costs, unless some line of the style has it too."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        self._seen = _seen(self.lexicon.pack, goals.style)

    def _pairs(self, batch: Lines) -> Array:
        row, column = np.nonzero(batch.changed)
        tokens, words = self.lexicon.token, np.pad(batch.words, ((0, 0), (1, 1)), constant_values=START)
        earlier, here = words[row, column], tokens[words[row, column + 1]]
        later = np.where(batch.marks[row, column] > 0, END, words[row, column + 2])
        unseen = (~self._seen[_slots(tokens[earlier], here)] & (earlier != GAP)) * 1
        return np.bincount(row, unseen + (~self._seen[_slots(here, tokens[later])] & (later != GAP)), len(batch))

    def _arcs(self, batch: Lines) -> Array:
        row, head, child, relation = batch.new_arcs()
        head, child = (self.lexicon.lexeme[batch.words[row, end]] for end in (head, child))
        return np.bincount(row, ~self._seen[_slots(head, child, relation)], len(batch))

    def of_children(self, batch: PatternLines) -> Floats:
        return np.maximum(-0.1 * self._pairs(batch) - 0.2 * self._arcs(batch), -1)
