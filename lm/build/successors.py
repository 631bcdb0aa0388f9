"""Counts which words follow each token and each pair of tokens."""

import numpy as np

from gengine.lm.build.corpus import Corpus, corpus_tokens
from gengine.lm.english.grammar import ENDS_SENTENCE
from gengine.lm.pack.automaton import Successors
from gengine.lm.pack.tables import MARK_WORDS, START
from gengine.runtime.arrays import best_per_group, run_starts

# How many words to keep after a context of each size.
_SUCCESSORS = {1: 500, 2: 14}


def build_successors(corpus: Corpus) -> Successors:
    token, mark = corpus_tokens(corpus), corpus.mark
    opens = np.roll(ENDS_SENTENCE[mark], 1)
    opens[corpus.starts[:-1]] = True
    marked = np.roll(MARK_WORDS.astype(np.uint16)[mark], 1)
    last = np.where(opens, START, np.where(marked, marked, np.roll(token, 1))).astype(np.int64)
    earlier = np.where(marked, np.roll(token, 1), np.roll(last, 1))
    floor = 1 + len(token) // 12_000_000
    rows = []
    for size, contexts in ((1, last), (2, np.where(opens, -1, earlier << 16 | last))):
        pairs, counts = np.unique(contexts[contexts >= 0] << 16 | corpus.word[contexts >= 0], return_counts=True)
        run = np.cumsum(run_starts(pairs >> 16)) - 1
        totals = np.bincount(run, counts)[run]
        sure = np.flatnonzero((counts >= floor) & (totals >= floor * size**2) & corpus.words.proposable[pairs & 0xFFFF])
        kept = sure[best_per_group(run[sure], counts[sure], _SUCCESSORS[size])]
        rows.append((pairs[kept], -np.log10(counts[kept] / totals[kept])))
    pairs, surprise = map(np.concatenate, zip(*rows, strict=True))
    first = np.flatnonzero(run_starts(pairs >> 16))
    return Successors(
        (pairs[first] >> 16).astype(np.uint32),
        np.append(first, len(pairs)).astype(np.uint32),
        pairs.astype(np.uint16),
        np.minimum(np.rint(surprise * Successors.steps_per_decade), 255).astype(np.uint8),
    )
