"""The parts that a task supplies to the search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from gengine.runtime.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True)
class Batch:
    """Partial solutions, as one row each of every array field. Other fields are shared by all rows."""

    group: Ints
    """The problem that each row belongs to. Rows compete only within their group."""

    def __len__(self) -> int:
        return len(self.group)

    def _array_names(self) -> list[str]:
        return [name for name in self.__dataclass_fields__ if isinstance(getattr(self, name), np.ndarray)]

    def take(self, rows: Ints | Bools) -> Self:
        values = map(self.__getattribute__, self.__dataclass_fields__)
        return type(self)(*[value[rows] if isinstance(value, np.ndarray) else value for value in values])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        names = parts[0]._array_names()
        joined: dict[str, Any] = {name: np.concatenate([getattr(p, name) for p in parts]) for name in names}
        return replace(parts[0], **joined)


B = TypeVar("B", bound=Batch)
B_contra = TypeVar("B_contra", bound=Batch, contravariant=True)


@dataclass(frozen=True)
class Expansion(Generic[B]):
    """Children of a batch, each with the row that it came from and the move that made it."""

    parents: Ints
    moves: Ints
    children: B


class Space(Protocol[B]):
    """What a partial solution is, and how it extends. Every path must end."""

    def start(self) -> B: ...

    def extend(self, batch: B) -> Expansion[B]: ...

    def finished(self, batch: B) -> Bools: ...

    def keys(self, batch: B) -> Array | None:
        """Integers, equal for rows of a group that have the same future; None if rows are never recombined."""


class Constraint(Protocol[B_contra]):
    """Drops the rows that can no longer be completed. On a finished row the answer is exact."""

    @property
    def name(self) -> str: ...

    def allows(self, batch: B_contra) -> Bools: ...


class Stage(Enum):
    """Which rows a scorer sees."""

    CHEAP = "all that the constraints allow"
    COSTLY = "those that survive the cheap scorers"
    FINAL = "only whole solutions, once the search is over"


class Scorer(Generic[B_contra]):
    """Gives each row an unweighted value. Higher is better, and rows may have gaps.

    Most scorers need only `score`. The other methods are the steps of the search, for a scorer that has state.
    """

    stage = Stage.CHEAP
    has_memory = False
    """Whether the search carries an integer a row for it."""
    splits_futures = True
    """Whether rows with unequal memory must not be recombined. A model that recalls everything would allow none."""

    def score(self, batch: B_contra) -> Floats:
        raise NotImplementedError

    def start(self, batch: B_contra) -> tuple[Floats | float, Ints | int]:
        """The first rows' values and memory."""
        return self.score(batch), 0

    def update(self, batch: B_contra, values: Floats, memory: Ints) -> tuple[Floats, Ints]:
        """Each row's value and memory, given its parent's."""
        return self.score(batch), memory

    def survive(self, batch: B_contra, memory: Ints) -> Ints:
        """These rows alone will be extended. A scorer may reorder or advance its state, and renumber the memory."""
        return memory

    def finish(self, batch: B_contra, values: Floats) -> Floats:
        """The values of whole solutions, given those that the search reached."""
        return self.score(batch) if self.stage is Stage.FINAL else values


class StepScorer(Scorer[B_contra]):
    """A scorer whose value is a sum over moves, so that a long solution is never scored twice."""

    has_memory = True

    def begin(self, batch: B_contra) -> Ints | int:
        """The memory before the first move."""
        return 0

    def advance(self, batch: B_contra, memory: Ints) -> tuple[Floats, Ints]:
        """What each row's last move gained, and the memory after it."""
        raise NotImplementedError

    def start(self, batch: B_contra) -> tuple[float, Ints | int]:
        return 0, self.begin(batch)

    def update(self, batch: B_contra, values: Floats, memory: Ints) -> tuple[Floats, Ints]:
        gains, memory = self.advance(batch, memory)
        return values + gains, memory
