"""Joint decoding. The character model fixes the boundaries that it is sure of, and the battery decides the rest."""

from collections.abc import Mapping

import numpy as np

from gengine.lm.chinese.characters import cut_margins, tag_scores
from gengine.lm.chinese.lattice import BEFORE, FIRST_POINT, LAST_POINT, START, Cuts, Lattice, find_stretches
from gengine.lm.chinese.model import CHARACTER_UNIT, SCORERS, Model, Tables
from gengine.runtime.arrays import Array, Bools, Ints
from gengine.runtime.jit import kernel
from gengine.scorers.segmentation import gain
from gengine.search import Battery, StepScorer
from gengine.segmentation.space import battery_of, best_cuts, lattice_of

CERTAINTY = 3.0
"""How far, in nats, the character model must prefer one verdict on a boundary for that to stand."""
_FULL = 1 << 20
# The beam prunes nothing from a stretch with this many open boundaries or fewer. Listing its readings on the spot gives
# the same answer, and spares a short text the beam's fixed cost.
_FEW_POINTS = 4
_SCORERS = len(SCORERS)


@kernel
def _settle(
    tables: Tables, symbols: Array, scores: Array, stretch: Ints, points: Ints, weights: Array, cuts: Bools
) -> None:
    first, count = stretch[FIRST_POINT], stretch[LAST_POINT] - stretch[FIRST_POINT]
    best, best_total = 0, -np.inf
    for reading in range(1 << count, 2 << count):
        before, start, origin, total = stretch[BEFORE], stretch[START], stretch[START], 0.0
        for step in range(count + 1):
            position, ended = points[first + step], reading >> step & 1 > 0
            for scorer in range(_SCORERS):
                total += weights[scorer] * gain(
                    scorer, tables, symbols, scores, stretch, (origin, position, before, start, ended)
                )
            origin, before, start = (position, start, position) if ended else (position, before, start)
        if total > best_total:
            best, best_total = reading, total
    for step in range(count):
        cuts[points[first + step]] = best >> step & 1


@kernel
def decode(
    tables: Tables, symbols: Array, fixed: Array, weights: Array, certainty: int, few: int
) -> tuple[Bools, Array, Ints, Ints]:
    """Whether there is a cut before each symbol; and the scores, stretches and points that are left for the beam."""
    scores = tag_scores(symbols, tables.lexicon, tables.bigram_table, tables.classes, tables.characters)
    margins = cut_margins(scores, fixed)
    stretches, points = find_stretches(margins, certainty)
    cuts, left = margins > 0, 0
    for stretch in stretches:
        if stretch[LAST_POINT] - stretch[FIRST_POINT] <= few:
            _settle(tables, symbols, scores, stretch, points, weights, cuts)
        else:
            stretches[left] = stretch
            left += 1
    return cuts, scores, stretches[:left], points


class Decoder:
    """A `certainty` of 0 leaves all to the character model, and infinity leaves nothing."""

    def __init__(self, model: Model, weights: Mapping[str, float] | None = None, certainty: float = CERTAINTY) -> None:
        self.model = model
        self.weights = dict(zip(SCORERS, model.weights.battery.tolist(), strict=True)) | dict(weights or {})
        scaled = np.array([self.weights[name] for name in SCORERS]) * model.units
        # Only the beam can run a scorer that is no kernel.
        few = _FEW_POINTS if self.weights.keys() == set(SCORERS) else -1
        self.settings = scaled, int(min(certainty / CHARACTER_UNIT, _FULL)), few

    def cuts(self, symbols: Array, fixed: Array) -> Bools:
        cuts, *left = decode(self.model.tables, symbols, fixed, *self.settings)
        self.finish(cuts, lattice_of(symbols, *left))
        return cuts

    def finish(self, cuts: Bools, lattice: Lattice, **more: StepScorer[Cuts]) -> None:
        """Decide the stretches that `decode` left."""
        if len(lattice.stretches):
            points, found = best_cuts(lattice, self.battery(lattice, **more))
            cuts[points] = found

    def battery(self, lattice: Lattice, **more: StepScorer[Cuts]) -> Battery[Cuts]:
        return battery_of(self.model.tables, lattice, self.model.units, self.weights, **more)
