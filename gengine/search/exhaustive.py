"""Search without pruning: the oracle against which the beam and each look-ahead are tested."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from gengine.search.battery import Battery
from gengine.search.protocols import B, Constraint, Space
from gengine.search.results import Solutions, Trail


def exhaustive_search(space: Space[B], battery: Battery[B], constraints: Sequence[Constraint[B]] = ()) -> Solutions[B]:
    """Every solution of a small space. Nothing merges, and constraints see only finished rows."""
    trail = Trail()
    batch = space.start()
    tally, nodes = battery.begin(batch), np.full(len(batch), -1)
    batches, raws, ends = [], [], []
    while True:
        finished = space.finished(batch)
        valid = np.flatnonzero(finished)
        for constraint in constraints:
            valid = valid[constraint.allows(batch.take(valid))]
        batches.append(batch.take(valid))
        raws.append(tally.raw[valid])
        ends.append(nodes[valid])
        if finished.all():
            break
        expansion = space.extend(batch.take(~finished))
        parents = np.flatnonzero(~finished)[expansion.parents]
        batch, tally = expansion.children, tally.take(parents)
        nodes = trail.add(nodes[parents], expansion.moves)
        battery.update(batch, tally, costly=False)
        battery.update(batch, tally, costly=True)
    batch = type(batch).join(batches)
    return Solutions.ranked(batch, np.concatenate(raws), np.concatenate(ends), battery, trail, Counter())
