"""Search without pruning: the oracle against which the beam and each look-ahead are tested."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from gengine.search.battery import Battery
from gengine.search.protocols import B, Constraint, Space, Stage
from gengine.search.results import BackPointers, Hypotheses, Solutions


def exhaustive_search(space: Space[B], battery: Battery[B], constraints: Sequence[Constraint[B]] = ()) -> Solutions[B]:
    """Every solution of a small space. Nothing is recombined, and constraints see only finished rows."""
    pointers, batch = BackPointers(), space.start()
    live = Hypotheses(batch, battery.start(batch), np.full(len(batch), -1))
    done: list[Hypotheses[B]] = []
    while True:
        finished = space.finished(live.batch)
        valid = live.take(finished)
        for constraint in constraints:
            valid = valid.take(constraint.allows(valid.batch)) if len(valid.batch) else valid
        done.append(valid)
        if finished.all():
            return Solutions.of(done, battery, pointers, Counter())
        live = live.take(~finished)
        battery.survive(live.batch, live.tally)
        expansion = space.extend(live.batch)
        nodes = pointers.add(live.nodes[expansion.parents], expansion.moves)
        live = Hypotheses(expansion.children, live.tally.take(expansion.parents), nodes)
        battery.update(live.batch, live.tally, Stage.CHEAP)
        battery.update(live.batch, live.tally, Stage.COSTLY)
