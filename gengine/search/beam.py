"""The one beam loop."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from gengine.runtime.arrays import Bools, Ints, best_per_group, mix, top
from gengine.search.battery import Battery, Tally
from gengine.search.protocols import B, Constraint, Space
from gengine.search.results import Solutions, Trail


@dataclass(frozen=True)
class _Rows(Generic[B]):
    batch: B
    tally: Tally
    nodes: Ints

    def take(self, rows: Ints | Bools) -> "_Rows[B]":
        return _Rows(self.batch.take(rows), self.tally.take(rows), self.nodes[rows])


def beam_search(
    space: Space[B],
    battery: Battery[B],
    constraints: Sequence[Constraint[B]] = (),
    *,
    width: int,
    limit: int | None = None,
    shortlist: int = 3,
) -> Solutions[B]:
    """Advance every group of `space` at once, and return all the rows that finish.

    After each step a group keeps its `width` best rows, and all groups together at most `limit`. Costly
    scorers see `shortlist` times as many. Ties go to the row that the space listed first.
    """
    removed: Counter[str] = Counter()
    trail = Trail()
    batch = space.start()
    batch = batch.take(_allowed(batch, constraints, removed))
    live = _Rows(batch, battery.begin(batch), np.full(len(batch), -1))
    done: list[_Rows[B]] = []
    while True:
        finished = space.finished(live.batch)
        done.append(live.take(finished))
        if finished.all():
            break
        live = live.take(~finished)

        expansion = space.extend(live.batch)
        kept = _allowed(expansion.children, constraints, removed)
        batch, tally = expansion.children.take(kept), live.tally.take(expansion.parents[kept])
        battery.update(batch, tally, costly=False)
        if battery.has_costly:
            # Until they run, costly scorers stand at the parent's value.
            best = _prune(batch, battery, tally, width * shortlist, limit and limit * shortlist)
            kept, batch, tally = kept[best], batch.take(best), tally.take(best)
            battery.update(batch, tally, costly=True)
        distinct = _merge(space, batch, battery, tally)
        best = distinct[_prune(batch.take(distinct), battery, tally.take(distinct), width, limit)]
        kept = kept[best]
        nodes = trail.add(live.nodes[expansion.parents[kept]], expansion.moves[kept])
        live = _Rows(batch.take(best), tally.take(best), nodes)

    batch = type(batch).join([rows.batch for rows in done])
    raw = np.concatenate([rows.tally.raw for rows in done])
    return Solutions.ranked(batch, raw, np.concatenate([rows.nodes for rows in done]), battery, trail, removed)


def _allowed(batch: B, constraints: Sequence[Constraint[B]], removed: Counter[str]) -> Ints:
    allowed = np.ones(len(batch), dtype=bool)
    for constraint in constraints if len(batch) else ():
        verdict = constraint.allows(batch)
        removed[constraint.name] += len(batch) - int(np.count_nonzero(verdict))
        allowed &= verdict
    return np.flatnonzero(allowed)


def _merge(space: Space[B], batch: B, battery: Battery[B], tally: Tally) -> Ints:
    """Of rows with the same future, only the best can lead to the best solution."""
    keys = space.keys(batch)
    if keys is None:
        return np.arange(len(batch))
    futures = mix(batch.group, keys, *tally.memory[:, battery.stepwise].T)
    return np.sort(best_per_group(futures, battery.total(tally.raw), 1))


def _prune(batch: B, battery: Battery[B], tally: Tally, width: int, limit: int | None) -> Ints:
    scores = battery.total(tally.raw)
    best = best_per_group(batch.group, scores, width)
    return best if limit is None else best[np.sort(top(scores[best], limit))]
