"""The parts that a task supplies to the search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
        """Integers, equal for rows of a group that have the same future; None if rows never merge."""


class Constraint(Protocol[B_contra]):
    """Drops the rows that can no longer be completed. On a finished row the answer is exact."""

    @property
    def name(self) -> str: ...

    def allows(self, batch: B_contra) -> Bools: ...


class Scorer(Protocol[B_contra]):
    """Gives each row an unweighted value as a whole. Higher is better, and rows may have gaps."""

    @property
    def costly(self) -> bool:
        """Whether to see only the rows that survive the cheap scorers."""

    def score(self, batch: B_contra) -> Floats: ...


class StepScorer(Generic[B]):
    """A scorer whose value is a sum over moves, so that a long solution is never scored twice.

    The search carries one integer of memory a row for it, and merges only rows with equal memory.
    """

    costly = False

    def begin(self, batch: B) -> Ints:
        return np.zeros(len(batch), dtype=np.int64)

    def advance(self, batch: B, memory: Ints) -> tuple[Floats, Ints]:
        """What each row's last move gained, and the memory after it."""
        raise NotImplementedError
