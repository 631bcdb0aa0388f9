"""The one beam loop."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from gengine.runtime.arrays import Ints, best_per_group, mix, top
from gengine.search.battery import Battery, Tally
from gengine.search.protocols import B, Constraint, Space, Stage
from gengine.search.results import BackPointers, Finalists, Hypotheses, Solutions


def beam_search(
    space: Space[B],
    battery: Battery[B],
    constraints: Sequence[Constraint[B]] = (),
    *,
    width: int,
    shortlist: int = 3,
    quota: int | None = None,
    finalists: Finalists[B] | None = None,
) -> Solutions[B]:
    """Advance every group of `space` at once, and return the rows that finish.

    After each step a group keeps its `width` best rows, and ties go to the row that the space listed first. Costly
    scorers see `shortlist` times as many. The final stage sees the `finalists`, or else every finished row.
    A `quota` bounds the rows of all groups together, and each row that finishes keeps its place in it.
    """
    removed: Counter[str] = Counter()
    pointers = BackPointers()
    batch = space.start()
    batch = batch.take(_allowed(batch, constraints, removed))
    live = Hypotheses(batch, battery.start(batch), np.full(len(batch), -1))
    done: list[Hypotheses[B]] = []
    while True:
        finished = space.finished(live.batch)
        done.append(live.take(finished))
        if finished.all():
            return Solutions.of(done, battery, pointers, removed, finalists)
        live = live.take(~finished)
        battery.survive(live.batch, live.tally)

        expansion = space.extend(live.batch)
        kept = _allowed(expansion.children, constraints, removed)
        batch, tally = expansion.children.take(kept), live.tally.take(expansion.parents[kept])
        battery.update(batch, tally, Stage.CHEAP)
        if battery.has_costly:
            # Until they run, costly scorers stand at the parent's value.
            best = best_per_group(batch.group, battery.total(tally.raw), width * shortlist)
            kept, batch, tally = kept[best], batch.take(best), tally.take(best)
            battery.update(batch, tally, Stage.COSTLY)
        best = _recombined(space, batch, battery, tally)
        best = best[best_per_group(batch.group[best], battery.total(tally.raw[best]), width)]
        if quota is not None:
            best = best[top(battery.total(tally.raw[best]), quota - sum(len(rows.batch) for rows in done))]
        kept = kept[best]
        nodes = pointers.add(live.nodes[expansion.parents[kept]], expansion.moves[kept])
        live = Hypotheses(batch.take(best), tally.take(best), nodes)


def _allowed(batch: B, constraints: Sequence[Constraint[B]], removed: Counter[str]) -> Ints:
    allowed = np.ones(len(batch), dtype=bool)
    for constraint in constraints if len(batch) else ():
        verdict = constraint.allows(batch)
        removed[constraint.name] += len(batch) - int(np.count_nonzero(verdict))
        allowed &= verdict
    return np.flatnonzero(allowed)


def _recombined(space: Space[B], batch: B, battery: Battery[B], tally: Tally) -> Ints:
    """Of rows with the same future, only the best can lead to the best solution."""
    keys = space.keys(batch)
    if keys is None:
        return np.arange(len(batch))
    futures = mix(batch.group, keys, *tally.memory[:, battery.in_futures].T)
    return np.sort(best_per_group(futures, battery.total(tally.raw), 1))
