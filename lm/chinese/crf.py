"""Trains the character CRF, by AdaGrad on the probability of all paths that agree with what is known."""

from collections.abc import Iterable

import numpy as np

from gengine.lm.chinese import characters, lexicon
from gengine.lm.chinese.characters import ALONE, BEGIN, END, INSIDE, CharacterWeights, find_rows
from gengine.lm.chinese.examples import Examples
from gengine.lm.chinese.model import CHARACTER_UNIT, Script
from gengine.lm.chinese.symbols import CUT, EDGE, JOIN
from gengine.runtime.arrays import Array, Ints, offsets_of, top
from gengine.runtime.jit import inlined, kernel

_RATE, _DROPOUT, _MARGIN = 0.08, 0.3, 2.5
_WIDTHS = (characters.UNIGRAM_ROW, characters.BIGRAM_ROW, characters.CLASS_ROW, characters.MATCH_ROW)
_SHARED = 3


class CharacterTrainer:
    """A stored row is the sum of up to three learnt ones: its own, and rows that it shares with its like."""

    def __init__(self, script: Script, texts: Iterable[tuple[Examples, float]], most_bigrams: int) -> None:
        """The commonest bigrams of `texts` get weights, each text counting by its weight."""
        self._classes = script.classes
        self._bigram_table = _bigram_table(texts, most_bigrams)
        sizes = (len(script.classes), len(self._bigram_table), characters.CLASS_KINDS, characters.MATCH_KINDS)
        self._first_row = offsets_of(list(sizes))
        self._parts = np.full((self._first_row[-1], _SHARED), -1)
        end = 0
        for first, width, maps in zip(self._first_row, _WIDTHS, self._sharing(sizes), strict=False):
            for column, rows in enumerate(maps):
                self._parts[first : first + len(rows), column] = end + rows * width
                end += (int(rows.max()) + 1) * width
        self._weights, self._squares = np.zeros(end, np.float32), np.full(end, 0.1, np.float32)
        self._random = np.random.default_rng(0)

    def _sharing(self, sizes: tuple[int, ...]) -> list[list[Ints]]:
        symbol, bigram, pair, match = map(np.arange, sizes)
        length, tag, band, use = np.unravel_index(match, characters.MATCH_SHAPE)
        by_tag, by_band = ((length * 32 + part) * lexicon.USES for part in (tag, band))
        return [[symbol, self._classes.astype(int)], [bigram], [pair, pair % 4], [match, by_tag + use, by_band + use]]

    def learn(self, examples: Examples, rate: float = 1.0) -> None:
        log, runs = self._rows_used(examples), examples.runs
        bounds = np.append(log[:, 1].searchsorted(runs[:, 0] - 2), len(log))
        order = self._random.permutation(len(runs))
        steps = np.column_stack([runs, bounds[:-1], bounds[1:]])[order]
        _descend(steps, log, self._parts, examples.fixed, examples.known, self._weights, self._squares, _RATE * rate)

    def _rows_used(self, examples: Examples) -> Ints:
        """Each use of a row, in the order of the text: the row, the first place that it scores, and its width."""
        symbols, at = examples.symbols, np.arange(len(examples.symbols))
        bigram, pair, matches = find_rows(symbols, examples.lexicon, self._bigram_table, self._classes)
        # Dropping bigrams at random prepares for text whose bigrams are unseen.
        kept = (bigram < len(self._bigram_table) - 1) & (self._random.random(len(at)) >= _DROPOUT)
        start, end, match = matches.T
        families = (
            (symbols != EDGE, symbols, at - 2, _WIDTHS[0]),
            (kept, bigram, at - 1, _WIDTHS[1]),
            (pair > 0, pair, at - 1, _WIDTHS[2]),
            (end > start, match, start - 1, 4 * (end - start + 2)),
        )
        log = np.concatenate([
            np.column_stack(np.broadcast_arrays(first + row, place, width))[used]
            for first, (used, row, place, width) in zip(self._first_row, families, strict=False)
        ])  # fmt: skip
        return log[np.argsort(log[:, 1], kind="stable")]

    def stored(self) -> tuple[Array, CharacterWeights]:
        """The table of bigrams, and the weights as bytes."""
        weights, tables = np.append(self._weights, np.zeros(max(_WIDTHS), np.float32)), []
        for first, last, width, dropout in zip(
            self._first_row, self._first_row[1:], _WIDTHS, (0, _DROPOUT, 0, 0), strict=False
        ):
            parts = np.where(self._parts[first:last] < 0, len(self._weights), self._parts[first:last])
            rows = sum(weights[column[:, None] + np.arange(width)] for column in parts.T) * (1 - dropout)
            tables.append(np.clip(np.rint(rows / CHARACTER_UNIT), -127, 127).astype(np.int8).ravel())
        return self._bigram_table, CharacterWeights(*tables)


def _bigram_table(texts: Iterable[tuple[Examples, float]], limit: int) -> Array:
    found, weights = [], []
    for examples, weight in texts:
        pairs, counts = np.unique(
            examples.symbols[:-1].astype(np.int64) << 16 | examples.symbols[1:], return_counts=True
        )
        found.append(pairs)
        weights.append(counts * weight)
    pairs, inverse = np.unique(np.concatenate(found), return_inverse=True)
    counts = np.bincount(inverse, np.concatenate(weights))
    pairs = pairs[top(np.where((counts >= 1) & (pairs != EDGE), counts, -np.inf), limit)]
    table = lexicon.new_table(len(pairs), np.uint32)
    lexicon.insert_pairs(table, pairs >> 16, pairs & 0xFFFF)
    table.flags.writeable = False
    return table


@inlined
def _add_marginals(odds: Array, bonds: Array, start: int, size: int, ahead: Array, into: Array, sign: float) -> None:
    """Forward and backward over the paths that `bonds` allows. `ahead` is scratch space for the chance of each cut."""
    ahead[0] = 1
    for at in range(size):
        tag, bond, here = 4 * at, bonds[start + at + 1], ahead[at]
        cut = (here * odds[tag + ALONE] + (1 - here) * odds[tag + END]) * (bond != JOIN)
        ahead[at + 1] = cut / (cut + (here * odds[tag + BEGIN] + (1 - here) * odds[tag + INSIDE]) * (bond != CUT))
    behind = 1.0
    for at in range(size - 1, -1, -1):
        tag, bond, here = 4 * at, bonds[start + at + 1], ahead[at]
        cut, joined = behind * (bond != JOIN), (1 - behind) * (bond != CUT)
        alone, begin = odds[tag + ALONE] * cut, odds[tag + BEGIN] * joined
        end, inside = odds[tag + END] * cut, odds[tag + INSIDE] * joined
        scale = sign / (here * (alone + begin) + (1 - here) * (end + inside))
        into[tag + 8 + ALONE] += here * alone * scale
        into[tag + 8 + BEGIN] += here * begin * scale
        into[tag + 8 + END] += (1 - here) * end * scale
        into[tag + 8 + INSIDE] += (1 - here) * inside * scale
        behind = min(max((alone + begin) / (alone + begin + end + inside), 1e-12), 1 - 1e-12)


@kernel
def _descend(
    steps: Ints,
    log: Ints,
    parts: Ints,
    fixed: Array,
    known: Array,
    weights: Array,
    squares: Array,
    rate: float,
) -> None:
    """A step is a run of symbols and its rows of the log. Scores start two places before the run."""
    for start, end, first, last in steps:
        size = end - start
        scores, gradient = np.zeros((2, 4 * (size + 12)), np.float32)
        for entry in range(first, last):
            values = scores[4 * (log[entry, 1] - start + 2) :]
            for part in parts[log[entry, 0]]:
                if part >= 0:
                    row = weights[part:]
                    for step in range(log[entry, 2]):
                        values[step] += row[step]
        odds, ahead = np.empty(4 * size), np.empty(size + 1)
        for at in range(size):
            for tag in range(4):
                # A wrong boundary must lose by a margin.
                wrong = (known[start + at] == (JOIN if tag >> 1 else CUT)) + (
                    known[start + at + 1] == (JOIN if tag & 1 else CUT)
                )
                odds[4 * at + tag] = np.exp(min(max(scores[4 * at + 8 + tag] + _MARGIN * wrong, -15), 15))
        _add_marginals(odds, known, start, size, ahead, gradient, 1.0)
        _add_marginals(odds, fixed, start, size, ahead, gradient, -1.0)
        for entry in range(first, last):
            values = gradient[4 * (log[entry, 1] - start + 2) :]
            for part in parts[log[entry, 0]]:
                if part >= 0:
                    row, sums = weights[part:], squares[part:]
                    for step in range(log[entry, 2]):
                        sums[step] += values[step] * values[step]
                        row[step] += np.float32(rate) * values[step] / np.sqrt(sums[step])
