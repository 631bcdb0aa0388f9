"""Trains the word model: an averaged perceptron with a margin, decoded by the beam in small batches."""

import numpy as np

from gengine.lm.chinese.examples import Examples
from gengine.lm.chinese.lattice import FIRST_POINT, START, find_stretches
from gengine.lm.chinese.model import SIGN_CLASS, Tables
from gengine.lm.chinese.symbols import CUT, FREE, JOIN
from gengine.lm.chinese.words import weight_slot, word_features
from gengine.runtime.arrays import Array, Bools, Ints, noise
from gengine.runtime.jit import kernel
from gengine.runtime.parallel import chunked
from gengine.segmentation.space import battery_of, best_cuts, lattice_of

_SMALLEST_BATCH, _LARGEST_BATCH, _BATCHES_PER_TEXT = 32, 512, 16
_CLAUSES_CUT = 0.8
_ALONE = {"characters": 0.0, "dictionary": 0.0}


class WordTrainer:
    def __init__(self, size: int) -> None:
        self._weights, self._sums, self._steps = np.zeros(size, np.float32), np.zeros(size), 0
        self._squares = np.full(size, 4, np.float32)
        self._random = np.random.default_rng(0)

    def learn(self, tables: Tables, examples: Examples, target: Bools, margin: float) -> None:
        """Move towards `target`, a verdict on each boundary, wherever the best reading contradicts what is known."""
        tables = tables._replace(lexicon=examples.lexicon, words=self._weights)
        # In place of the character model's scores, each wrong boundary gets a head start.
        known, tag = examples.known[:, None], np.arange(4)
        errors = (known[:-1] == np.where(tag >> 1, JOIN, CUT)) * 1 + (known[1:] == np.where(tag & 1, JOIN, CUT))
        lattice = lattice_of(examples.symbols, errors.astype(np.int16).ravel(), *_clauses(tables, examples, target))
        order = self._random.permutation(len(lattice.stretches))
        # Stretches of like length take the same number of steps.
        order = order[np.argsort(np.diff(lattice.stretches[order, FIRST_POINT:])[:, 0] // 4, kind="stable")]
        batches = list(
            chunked(order.tolist(), min(max(len(order) // _BATCHES_PER_TEXT, _SMALLEST_BATCH), _LARGEST_BATCH))
        )
        for at in self._random.permutation(len(batches)):
            part = lattice._replace(stretches=lattice.stretches[batches[at]])
            battery = battery_of(tables, part, np.ones(3), _ALONE | {"characters": margin})
            points, cuts = best_cuts(part, battery, by_words=True)
            found = target.copy()
            found[points] = cuts
            wrong = points[(cuts != target[points]) & (examples.known[points] != FREE)]
            wrong = lattice.stretches[np.unique(lattice.stretches[:, START].searchsorted(wrong) - 1)]
            slots = [_slots(tables, lattice.symbols, wrong, reading) for reading in (target, found)]
            self._update(np.concatenate(slots), np.repeat([1, -1], list(map(len, slots))))

    def _update(self, slots: Ints, changes: Ints) -> None:
        """By AdaGrad, since the features that all words share would swing wildly from batch to batch."""
        slots, inverse = np.unique(slots, return_inverse=True)
        gradient = np.bincount(inverse, changes)
        self._squares[slots] += gradient**2
        step = gradient / np.sqrt(self._squares[slots])
        self._steps += 1
        self._weights[slots] += step
        self._sums[slots] += step * self._steps

    def stored(self) -> tuple[Array, float]:
        """The averaged weights as bytes, and what a step of them is worth."""
        average = self._weights - self._sums / max(self._steps, 1)
        unit = max(float(np.abs(average).max()), 1.0) / 127
        return np.clip(np.rint(average / unit), -127, 127).astype(np.int8), unit


def cuts_by_words(tables: Tables, examples: Examples, context: Bools) -> Bools:
    """The word model's own reading. `context` gives only the words next to each clause."""
    lattice = lattice_of(examples.symbols, np.zeros(0, np.int16), *_clauses(tables, examples, context))
    points, found = best_cuts(lattice, battery_of(tables, lattice, np.ones(3), _ALONE), by_words=True)
    cuts = context.copy()
    cuts[points] = found
    return cuts


def _clauses(tables: Tables, examples: Examples, cuts: Bools) -> tuple[Ints, Ints]:
    """Short stretches decode faster. Some marks are left inside one, so that the model learns to cut there."""
    after_a_sign = np.append(True, tables.classes[examples.symbols] == SIGN_CLASS)
    sure = (examples.fixed == CUT) | (cuts & after_a_sign & (noise(np.arange(len(cuts))) < _CLAUSES_CUT))
    return find_stretches(np.where(sure, 2, np.where(cuts, 1, -1)).astype(np.int32), 2)


@kernel
def _slots(tables: Tables, symbols: Array, stretches: Ints, cuts: Bools) -> Ints:
    """The weights that a reading of these stretches uses."""
    slots = []
    for before, start, end, after, _, _ in stretches:
        for at in range(start + 1, after + 1):
            if at == after or (at <= end and cuts[at]):
                features = word_features(symbols, tables.lexicon, tables.classes, before, start, at)
                for template, feature in enumerate(features):
                    slots.append(np.int64(weight_slot(template, feature, len(tables.words))))
                before, start = start, at
    return np.array(slots, dtype=np.int64)
