"""How long jobs report progress without printing."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, steps: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
        """Pass `steps` through, counting them."""


def silent(steps: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    return steps
