"""Counts over the whole corpus, shard by shard, in bounded memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from gengine.lm.build.corpus import corpus_of, token_stream
from gengine.lm.build.kneser_ney import Counts, count_ngrams
from gengine.lm.build.recipe import Source
from gengine.lm.build.shards import Shard
from gengine.lm.pack.operators import context_key
from gengine.lm.pack.tables import START, KnownLines, Words
from gengine.lm.syntax.word_trees import WordTrees
from gengine.runtime.arrays import Array, run_starts
from gengine.runtime.parallel import Jobs, parallel_map
from gengine.runtime.progress import Progress

ORDER = 4
_SHORTEST_COPY, _BITS_PER_LINE = 5, 9


@dataclass(frozen=True)
class CorpusCounts:
    """The n-grams of each order and then the arcs, end to end."""

    name: ClassVar[str] = "counts"

    keys: Array
    counts: Array
    bounds: Array
    known_bits: Array

    def part(self, index: int) -> Counts:
        rows = slice(*self.bounds[index : index + 2])
        return self.keys[rows], self.counts[rows].astype(np.int64)


class Tally:
    """Counts of at most `limit` keys. Past that, the rarest are forgotten."""

    def __init__(self, limit: int) -> None:
        self._limit, self._parts, self._size = limit, [(np.zeros(0, np.uint64), np.zeros(0, np.uint32))], 0

    def add(self, keys: Array, counts: Array) -> None:
        self._parts.append((keys.astype(np.uint64), counts.astype(np.uint32)))
        self._size += len(keys)
        if self._size > self._limit // 2:
            self.merged()

    def merged(self) -> Counts:
        keys, counts = map(np.concatenate, zip(*self._parts, strict=True))
        order = np.argsort(keys, kind="stable")
        first = np.flatnonzero(run_starts(keys := keys[order]))
        keys, counts = keys[first], np.add.reduceat(counts[order], first, dtype=np.uint32) if len(keys) else counts
        if len(keys) > self._limit:
            kept = counts > np.partition(counts, -self._limit)[-self._limit]
            keys, counts = keys[kept], counts[kept]
        self._parts, self._size = [(keys, counts)], 0
        return keys, counts


def count_corpus(
    shards: Sequence[Shard], sources: Sequence[Source], words: Words, limit: int, jobs: Jobs, progress: Progress
) -> CorpusCounts:
    """Also records the lines of a style, and other lines long enough to be somebody's own, so that none is copied."""
    tallies = [Tally(limit) for _ in range(ORDER + 1)]
    bits = np.zeros(sum(shard.lines for shard in shards) * _BITS_PER_LINE // 8 + 1024, dtype=np.uint8)
    tasks = ((shard.trees(), sources[shard.source]) for shard in shards)
    for parts, lines in progress(parallel_map(partial(_count, words), tasks, jobs), "Counting", len(shards)):
        for tally, part in zip(tallies, parts, strict=True):
            tally.add(*part)
        KnownLines.add(bits, lines)
    keys, counts = zip(*(tallies.pop(0).merged() for _ in range(ORDER + 1)), strict=True)
    return CorpusCounts(np.concatenate(keys), np.concatenate(counts), np.cumsum([0, *map(len, keys)]), bits)


def _count(words: Words, task: tuple[WordTrees, Source]) -> tuple[list[Counts], Array]:
    trees, source = task
    corpus = corpus_of(words, [(trees, 0, [], 1)])
    stream, (head, relation, child) = token_stream(corpus), corpus.arcs()
    parts = [count_ngrams(stream, START, order) for order in range(1, ORDER + 1)]
    parts.append(np.unique(context_key(head, relation, 0) << 16 | child, return_counts=True))
    lines = corpus.wording[(corpus.length >= _SHORTEST_COPY) | (bool(source.style) and not source.patterns)]
    return [(keys, counts * source.weight) for keys, counts in parts], lines
