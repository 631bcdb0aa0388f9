"""Dependency operators: which lexemes go with which, under each relation."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from gengine.lm.pack.sparse import SparseRows
from gengine.runtime.arrays import Array, Floats, Ints

AS_HEAD, AS_CHILD = range(2)
MAX_CLASSES = 1024
FIRST_CLASS = 65_536 - MAX_CLASSES
_CLASS_SHARE = 0.45


def context_key(lexeme: Ints | int, relation: Ints | int, side: int) -> Any:
    return lexeme * np.int64(256) + relation * np.int64(2) + side


@dataclass(frozen=True)
class Operators(SparseRows):
    """A row is a lexeme, a relation and a side. Its items are partners, and then whole classes of partners."""

    name: ClassVar[str] = "operators"

    word_class: Array

    def strength(self, head: Ints, relation: Ints, child: Ints) -> Floats:
        """From 0 to 1 for an arc that the corpus attests, and from -1 to 0 by class for one that it does not."""
        down, up = context_key(head, relation, AS_HEAD), context_key(child, relation, AS_CHILD)
        items = [child, FIRST_CLASS + self.word_class[child], FIRST_CLASS + self.word_class[head]]
        seen, *by_class = self.get(np.concatenate([down, down, up]), np.concatenate(items)).reshape(3, -1) / 255
        return np.where(seen > 0, seen, _CLASS_SHARE * sum(by_class) - 1)

    def partners(self, key: int) -> tuple[Ints, Floats]:
        """The lexemes attested in a context, and their strengths."""
        row = int(self.keys.searchsorted(np.uint32(key)))
        start, end = self.starts[row : row + 2] if self.keys[row : row + 1].tolist() == [key] else (0, 0)
        end = start + self.items[start:end].searchsorted(np.uint16(FIRST_CLASS))
        return self.items[start:end].astype(np.intp), self.values[start:end] / np.float32(255)
