"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), written as ARPA."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gengine.runtime.arrays import Array, Bools, Floats, Ints, find_sorted, run_starts

Counts = tuple[Array, Array]
"""Sorted keys, and how often each was seen."""
_BITS = np.uint64(16)
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
# Unknown words share their probability as if this many existed, so a tiny model does not favour them.
_NOTIONAL_VOCABULARY = 60_000


@dataclass
class Level:
    """The n-grams of one order, sorted. An n-gram is one integer, 16 bits a token."""

    grams: Array
    probability: Floats
    backoff: Floats


def count_ngrams(stream: Array, start: int, order: int) -> Counts:
    """N-grams that stay within a sentence. `stream` is sentences end to end, each opening with `start`."""
    size = max(len(stream) - order + 1, 0)
    grams, inside = stream[:size].astype(np.uint64), np.ones(size, dtype=bool)
    for offset in range(1, order):
        tokens = stream[offset : offset + size]
        grams = grams << _BITS | tokens
        inside &= tokens != start
    return np.unique(grams[inside], return_counts=True)


def estimate(counted: Sequence[Counts], start: int, min_counts: Sequence[int]) -> list[Level]:
    """`min_counts` prunes each order and must not fall with it. Pruned mass goes to the back-off."""
    levels: list[Level] = []
    for index, (grams, raw) in enumerate(counted):
        counts = raw
        if index + 1 < len(counted):
            # A lower order counts the different words seen before an n-gram, unless nothing can precede it.
            suffixes = np.sort(_suffix(counted[index + 1][0], index + 1))
            continued = np.searchsorted(suffixes, grams, "right") - np.searchsorted(suffixes, grams)
            counts = np.where(grams >> _BITS * np.uint64(index) == start, raw if index else 0, continued.clip(1))
        kept = raw >= min_counts[index]
        # Counts that were pruned as they were taken may have lost an n-gram's start or end.
        if index:
            for part in (grams >> _BITS, _suffix(grams, index)):
                kept[kept] = find_sorted(levels[-1].grams, part[kept]) >= 0
        levels.append(_level(grams, counts, kept, levels))
    return levels


def _suffix(grams: Array, order: int) -> Array:
    return grams & np.uint64((1 << 16 * order) - 1)


def _discounts(counts: Ints) -> Floats:
    """What to take from a count of 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not n.all():
        return _FALLBACK_DISCOUNTS
    k = np.arange(1, 4)
    discounts = k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
    return np.append(0, discounts) if (discounts > 0).all() else _FALLBACK_DISCOUNTS


def _level(grams: Array, counts: Ints, kept: Bools, lower: list[Level]) -> Level:
    opens = run_starts(grams >> _BITS)
    context = np.cumsum(opens) - 1
    own = np.where(kept, counts - _discounts(counts)[np.minimum(counts, 3)], 0)
    own /= np.bincount(context, counts)[context]
    left_over = 1 - np.bincount(context, own)
    grams, own, context = grams[kept], own[kept], context[kept]
    if lower:
        below = lower[-1]
        below.backoff[np.searchsorted(below.grams, grams >> _BITS)] = left_over[context]
        fallback = below.probability[np.searchsorted(below.grams, _suffix(grams, len(lower)))]
    else:
        fallback = np.full(len(grams), 1 / max(len(grams) + 1, _NOTIONAL_VOCABULARY))
    return Level(grams, own + left_over[context] * fallback, np.ones(len(grams)))


def write_arpa(levels: list[Level], tokens: Sequence[str], path: Path) -> None:
    names = np.array(tokens, dtype=object)
    levels = [level for level in levels if len(level.grams)]
    with path.open("w", encoding="utf-8", newline="\n") as arpa:
        arpa.write("\\data\\\n")
        for order, level in enumerate(levels, 1):
            arpa.write(f"ngram {order}={len(level.grams) + (order == 1)}\n")
        for order, level in enumerate(levels, 1):
            arpa.write(f"\n\\{order}-grams:\n")
            if order == 1:
                # `<s>` is never counted, so it holds just the share of a word that was never seen.
                arpa.write(f"{np.log10(level.probability.min()):.5f}\t<unk>\t0\n")
            columns = [
                names[(level.grams >> _BITS * np.uint64(place)).astype(np.uint16)] for place in range(order)[::-1]
            ]
            row = "%.5f\t" + " ".join(["%s"] * order) + ("\t%.5f\n" if order < len(levels) else "%.0s\n")
            values = zip(np.log10(level.probability), *columns, np.log10(level.backoff), strict=True)
            arpa.writelines(row % fields for fields in values)
        arpa.write("\n\\end\\\n")
