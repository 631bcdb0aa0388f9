"""The stretches of a text that the character model is not sure of, and readings of them under way."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gengine.runtime.arrays import Array, Bools, Ints
from gengine.runtime.jit import kernel
from gengine.search.protocols import Batch

BEFORE, START, END, AFTER, FIRST_POINT, LAST_POINT = range(6)
"""A stretch's columns: where the word before it starts, its own ends, where the next word ends, and its points."""
_MAX_POINTS = 48


class Lattice(NamedTuple):
    symbols: Array
    scores: Array
    """The character model's, four a symbol."""
    stretches: Ints
    points: Ints
    """The boundaries that are open, and the end of each stretch."""
    must_cut: Bools


@dataclass(frozen=True)
class Cuts(Batch):
    """`group` is the stretch. The last move read from `origin` to `position`, which is the point before `point`.

    It was then in the word from `start`, after the word from `before`, and it ended that word if `ended`.
    """

    point: Ints
    origin: Ints
    position: Ints
    before: Ints
    start: Ints
    ended: Bools


@kernel
def find_stretches(margins: Array, certainty: int) -> tuple[Ints, Ints]:
    """Runs between sure cuts that hold a doubtful boundary; then their points. Signs give the words round them."""
    doubts = 0
    for at in range(len(margins)):
        doubts += abs(margins[at]) < certainty
    stretches, points = np.empty((doubts, 6), np.int64), np.empty(2 * doubts, np.int64)
    count = used = 0
    at = sure = 2
    while doubts and at < len(margins) - 2:
        if abs(margins[at]) >= certainty:
            at += 1
            continue
        start, first = at - 1, used
        while start > sure and margins[start] < certainty:
            start -= 1
        # A very long stretch is closed at a likely cut, so that the beam's steps stay few.
        while margins[at] < certainty and (used - first < _MAX_POINTS or margins[at] < 0):
            if margins[at] > -certainty and used - first < 2 * _MAX_POINTS:
                points[used] = at
                used += 1
            at += 1
        before, after = start - 1, at + 1
        while margins[before] < 0:
            before -= 1
        while margins[after] < 0:
            after += 1
        points[used] = sure = at
        stretches[count] = before, start, at, after, first, used
        count, used, at = count + 1, used + 1, at + 1
    return stretches[:count], points[:used]
