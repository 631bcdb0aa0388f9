"""What a search returns."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

import numpy as np

from gengine.runtime.arrays import Bools, Floats, Ints, best_per_group
from gengine.search.battery import Battery, Tally
from gengine.search.protocols import B

Finalists = Callable[[B, Floats], Ints]
"""Given the finished rows and their scores so far, picks those that are worth the final stage."""


@dataclass(frozen=True)
class Hypotheses(Generic[B]):
    """Rows with their scores so far, and the back-pointer of each."""

    batch: B
    tally: Tally
    nodes: Ints

    def take(self, rows: Ints | Bools) -> "Hypotheses[B]":
        return Hypotheses(self.batch.take(rows), self.tally.take(rows), self.nodes[rows])


class BackPointers:
    """The parent and the move of every row that entered the beam, so that rows need not carry their history."""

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
    _pointers: BackPointers

    @classmethod
    def of(
        cls,
        done: list[Hypotheses[B]],
        battery: Battery[B],
        pointers: BackPointers,
        removed: Counter[str],
        finalists: Finalists[B] | None = None,
    ) -> "Solutions[B]":
        """Runs the final stage, without the guides."""
        battery = battery.unguided
        batch = type(done[0].batch).join([rows.batch for rows in done])
        raw = np.concatenate([rows.tally.raw[:, : len(battery.names)] for rows in done])
        nodes = np.concatenate([rows.nodes for rows in done])
        if finalists and len(batch):
            rows = finalists(batch, battery.total(raw))
            batch, raw, nodes = batch.take(rows), raw[rows], nodes[rows]
        raw = battery.finish(batch, raw)
        scores = battery.total(raw)
        order = best_per_group(batch.group, scores, len(scores))
        shares = raw[order] * battery.weights
        return cls(batch.take(order), scores[order], battery.names, raw[order], shares, removed, nodes[order], pointers)

    @classmethod
    def whole(cls, batch: B, battery: Battery[B]) -> "Solutions[B]":
        """Solutions that need no search."""
        rows = Hypotheses(batch, battery.start(batch), np.full(len(batch), -1))
        return cls.of([rows], battery, BackPointers(), Counter())

    def __len__(self) -> int:
        return len(self.scores)

    def best(self, count: int = 1) -> Ints:
        """The rows of each group's best solutions."""
        return best_per_group(self.batch.group, self.scores, count)

    def last_moves(self, rows: Ints, steps: int) -> Ints:
        """The last moves that led to each of these rows, in order. A shorter path is padded in front with -1."""
        return self._pointers.moves_to(self._nodes[rows], steps)
