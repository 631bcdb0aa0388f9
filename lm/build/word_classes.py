"""Word classes for the parser, from raw text."""

from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from gengine.lm.build.embedding import cluster, count_pairs, embed
from gengine.lm.english.text import token_texts
from gengine.lm.parser.attributes import WordClasses, normalize

_MAX_WORDS, _MIN_COUNT = 70_000, 5
_NEIGHBOURS = {-2: 1_000, -1: 6_000, 1: 6_000, 2: 1_000}
"""For each offset, how many of the commonest words count as contexts."""
_CLASS_COUNTS = (60, 250, 1_000)


def induce_word_classes(lines: Iterable[str]) -> WordClasses:
    ids: defaultdict[str, int] = defaultdict(lambda: len(ids))
    stream = array("i")
    for line in lines:
        stream.extend(map(ids.__getitem__, [*token_texts(line), "<s>"]))
    words, word_of = np.unique(np.array([normalize(token) for token in ids], dtype=object), return_inverse=True)
    text = word_of.astype(np.int32)[np.frombuffer(stream, dtype=np.int32)]
    counts = np.bincount(text)
    by_count = np.argsort(-counts, kind="stable")
    size = min(_MAX_WORDS, int((counts >= _MIN_COUNT).sum()))
    text = np.argsort(by_count).astype(np.int32)[text]

    blocks = []
    for offset, contexts in _NEIGHBOURS.items():
        neighbour = np.roll(text, -offset)
        kept = (text < size) & (neighbour < contexts)
        blocks.append(count_pairs(text[kept], neighbour[kept], (size, contexts)))
    vectors = embed(sparse.hstack(blocks, format="csr"), 100)
    weights = np.sqrt(counts[by_count[:size]])
    classes = np.stack([cluster(vectors, weights, count) + 1 for count in _CLASS_COUNTS], axis=1)
    return WordClasses(words[by_count[:size]].tolist(), classes.astype(np.uint16))
