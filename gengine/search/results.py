"""What a search returns."""

from collections import Counter
from dataclasses import dataclass
from typing import Generic

import numpy as np

from gengine.runtime.arrays import Floats, Ints, best_per_group
from gengine.search.battery import Battery
from gengine.search.protocols import B


class Trail:
    """Back-pointers of every row that entered the beam, so that rows need not carry their history."""

    def __init__(self) -> None:
        self._parents: list[Ints] = []
        self._moves: list[Ints] = []
        self._size = 0

    def add(self, parents: Ints, moves: Ints) -> Ints:
        """Record new nodes under `parents` (-1 is a start) and return their ids."""
        self._parents.append(parents)
        self._moves.append(moves)
        self._size += len(parents)
        return np.arange(self._size - len(parents), self._size)

    def moves_to(self, nodes: Ints, steps: int) -> Ints:
        """A row for each node: the last `steps` moves that led to it, with -1 before the first."""
        parents, moves = np.concatenate([*self._parents, [-1]]), np.concatenate([*self._moves, [-1]])
        paths = np.empty((len(nodes), steps), dtype=np.int64)
        for step in reversed(range(steps)):
            paths[:, step], nodes = moves[nodes], parents[nodes]
        return paths


@dataclass(frozen=True)
class Solutions(Generic[B]):
    """Finished rows, by group and then best first."""

    batch: B
    scores: Floats
    names: tuple[str, ...]
    raw: Floats
    shares: Floats
    """Weighted values, one column a name. A row adds up to its score."""
    removed: Counter[str]
    """How many candidates each constraint dropped."""
    _nodes: Ints
    _trail: Trail

    @classmethod
    def ranked(
        cls, batch: B, raw: Floats, nodes: Ints, battery: Battery[B], trail: Trail, removed: Counter[str]
    ) -> "Solutions[B]":
        scores = battery.total(raw)
        order = best_per_group(batch.group, scores, len(scores))
        raw = raw[order]
        shares = raw * battery.weights
        return cls(batch.take(order), scores[order], battery.names, raw, shares, removed, nodes[order], trail)

    def __len__(self) -> int:
        return len(self.scores)

    def best(self, count: int = 1) -> Ints:
        """The rows of each group's best solutions."""
        return best_per_group(self.batch.group, self.scores, count)

    def last_moves(self, rows: Ints, steps: int) -> Ints:
        """The last moves that led to each of these rows, in order. A shorter path is padded in front with -1."""
        return self._trail.moves_to(self._nodes[rows], steps)
