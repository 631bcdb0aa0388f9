"""The character CRF. Each symbol begins a word, is inside one, ends one, or is one alone.

A tag is the pair of boundaries round a symbol, so the chain has two states: cut and not cut. All that an n-gram or a
dictionary match says of the places round it lies in one row of weights, so a symbol costs a few look-ups.
"""

from typing import NamedTuple

import numpy as np

from gengine.lm.chinese import lexicon
from gengine.lm.chinese.lexicon import USE_SHIFT, facts_at, find_matches, frequency_of, pair_key, slot_of, tag_of
from gengine.lm.chinese.symbols import CUT, EDGE, JOIN
from gengine.runtime.arrays import Array
from gengine.runtime.jit import inlined, kernel

INSIDE, END, BEGIN, ALONE = range(4)
"""Twice whether there is a cut before the symbol, plus whether there is one after it."""
CLASSES = 48
UNIGRAM_ROW, BIGRAM_ROW, CLASS_ROW, MATCH_ROW = 20, 16, 16, 32
LONGEST_MATCH = MATCH_ROW // 4 - 2
_FREQUENCY_BANDS = 8
MATCH_SHAPE = (LONGEST_MATCH + 1, lexicon.TAGS, _FREQUENCY_BANDS, lexicon.USES)
MATCH_KINDS = int(np.prod(MATCH_SHAPE))
CLASS_KINDS = CLASSES * CLASSES * 4
IMPOSSIBLE = -(1 << 28)


class CharacterWeights(NamedTuple):
    unigrams: Array
    bigrams: Array
    """A row for each slot of the table of bigrams."""
    classes: Array
    """For each pair of classes, and whether either symbol repeats the one before."""
    matches: Array


@inlined
def match_kind(length: int, facts: int) -> int:
    band = min((frequency_of(facts) + 2) // 3, _FREQUENCY_BANDS - 1)
    kind = (length * lexicon.TAGS + tag_of(facts)) * _FREQUENCY_BANDS + band
    return kind * lexicon.USES + (facts >> USE_SHIFT)


@kernel
def find_rows(symbols: Array, words: Array, bigrams: Array, classes: Array) -> tuple[Array, Array, Array]:
    """The bigram row and the class row of each symbol with the next; and the start, end and row of each match.

    `words` is the lexicon, and `bigrams` the table of those that have weights. A symbol is its own unigram row.
    """
    by_bigram, by_class = np.full(len(symbols), len(bigrams) - 1, np.uint32), np.zeros(len(symbols), np.uint32)
    for at in range(1, len(symbols) - 1):
        here, following = symbols[at], symbols[at + 1]
        repeats = ((here == following) + 2 * (symbols[at - 1] == following)) * (following != EDGE)
        by_bigram[at] = slot_of(bigrams, pair_key(here, following))
        by_class[at] = (classes[here] * CLASSES + classes[following]) * 4 + repeats
    matches = find_matches(words, symbols, 2, LONGEST_MATCH)
    for match in matches:
        # A chance match must not reach out of its text.
        inside = symbols[match[0]] != EDGE and symbols[match[1] - 1] != EDGE
        match[2] = match_kind(match[1] - match[0], facts_at(words, match[2]))
        match[0], match[1] = (match[0], match[1]) if inside else (1, -1)
    return by_bigram, by_class, matches


@kernel
def tag_scores(symbols: Array, words: Array, bigrams: Array, classes: Array, weights: CharacterWeights) -> Array:
    """Four scores a symbol. A row holds four for each place, from the one before its n-gram (two, for a unigram)."""
    by_bigram, by_class, matches = find_rows(symbols, words, bigrams, classes)
    scores = np.zeros(4 * len(symbols), np.int16)
    for at in range(2, len(symbols) - 2):
        sums = (0, 0, 0, 0)
        for place in range(5):
            row = np.uint64(symbols[at + 2 - place] * UNIGRAM_ROW + 4 * place)
            sums = _plus(weights.unigrams, row, sums)
        for place in range(4):
            row = np.uint64(by_bigram[at + 1 - place] * BIGRAM_ROW + 4 * place)
            sums = _plus(weights.bigrams, row, sums)
            row = np.uint64(by_class[at + 1 - place] * CLASS_ROW + 4 * place)
            sums = _plus(weights.classes, row, sums)
        scores[4 * at], scores[4 * at + 1], scores[4 * at + 2], scores[4 * at + 3] = sums
    for match in range(len(matches)):
        start, source = np.uint64(4 * matches[match, 0] - 4), np.uint64(matches[match, 2] * MATCH_ROW)
        for step in range(4 * (matches[match, 1] - matches[match, 0] + 2)):
            scores[start + np.uint64(step)] += weights.matches[source + np.uint64(step)]
    return scores


@inlined
def _plus(weights: Array, at: np.uint64, sums: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    one = np.uint64(1)
    return (
        sums[0] + weights[at], sums[1] + weights[at + one], sums[2] + weights[at + one + one],
        sums[3] + weights[at + one + one + one],
    )  # fmt: skip


@kernel
def cut_margins(scores: Array, fixed: Array) -> Array:
    """For the boundary before each symbol: the best path's score with a cut there, less that without. Never 0."""
    size = len(fixed) - 1
    margins = np.empty(size + 1, np.int32)
    lead = margins[0] = -IMPOSSIBLE
    for at in range(size):
        cut = max(lead + scores[4 * at + ALONE], scores[4 * at + END])
        lead = cut - max(lead + scores[4 * at + BEGIN], scores[4 * at + INSIDE])
        lead = -IMPOSSIBLE if fixed[at + 1] == CUT else IMPOSSIBLE if fixed[at + 1] == JOIN else lead
        margins[at + 1] = lead
    lead = 0
    for at in range(size, 0, -1):
        margins[at] = (margins[at] + lead) | 1
        lead = -IMPOSSIBLE if fixed[at] == CUT else IMPOSSIBLE if fixed[at] == JOIN else lead
        cut = max(lead + scores[4 * at - 4 + ALONE], scores[4 * at - 4 + BEGIN])
        lead = cut - max(lead + scores[4 * at - 4 + END], scores[4 * at - 4 + INSIDE])
    return margins


@inlined
def span_score(scores: Array, start: int, end: int, cut_before: bool, cut_after: bool) -> int:
    """Of symbols with no cut between them."""
    total = 0
    for at in range(start, end):
        total += scores[4 * at + 2 * (cut_before and at == start) + (cut_after and at == end - 1)]
    return total
