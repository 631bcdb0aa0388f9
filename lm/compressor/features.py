"""What the network sees of a tree. Case and digits are folded, as they are in most of its training text."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Array, Ints, expand_runs, offsets_of
from gengine.runtime.jit import kernel

SHARED_ROWS = 4_096
"""The rows of the embedding table that hashed features share. Those of words follow."""
VIEWS = 6
"""A token sees itself, the tokens on its left and right, its head, its dependents and its root."""
_QUOTES = {"“": '"', "”": '"', "``": '"', "''": '"', "‘": "'", "`": "'", "—": "--", "–": "--"}
_FEATURES = 14


class Graph(NamedTuple):
    """Trees laid end to end."""

    features: Array
    heads: Array
    """Each token's distance to its head; 0 for a root."""
    starts: Ints

    def take(self, trees: Ints) -> tuple["Graph", Ints]:
        """Some of the trees, and where their tokens were."""
        sizes = self.starts[trees + 1] - self.starts[trees]
        tree, place = expand_runs(sizes)
        at = self.starts[trees][tree] + place
        return Graph(self.features[at], self.heads[at], offsets_of(sizes)), at


@lru_cache(maxsize=200_000)
def folded(word: str) -> str:
    return "##" if re.search(r"\d", word) else _QUOTES.get(word, word)


@lru_cache(maxsize=200_000)
def _code(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def graph_of(trees: Sequence[Tree], rows: Mapping[str, int]) -> Graph:
    """`rows` numbers the known words from 1."""
    words = list(map(folded, chain.from_iterable(tree.words for tree in trees)))
    columns = [
        [rows.get(word, 0) for word in words],
        [_code(word[-3:]) for word in words],
        list(map(_code, chain.from_iterable(tree.tags for tree in trees))),
        list(map(_code, chain.from_iterable(tree.relations for tree in trees))),
        [head - at if head >= 0 else 0 for tree in trees for at, head in enumerate(tree.heads)],
    ]
    starts, table = offsets_of(list(map(len, trees))), np.array(columns, dtype=np.int64)
    features = _describe(table, starts, _code(","), _code('"'), _code("case"), _code("mark"))
    return Graph(features, table[-1].astype(np.int16), starts)


@kernel
def _describe(table: Array, starts: Ints, comma: int, quote: int, case: int, mark: int) -> Array:
    word, suffix, tag, relation, distance = table[0], table[1], table[2], table[3], table[4]
    features = np.empty((len(word), _FEATURES), np.uint16)
    depth, size, marker = np.zeros(len(word), np.int64), np.ones(len(word), np.int64), np.zeros(len(word), np.int64)
    for at in range(len(word)):
        node = at
        while distance[node]:
            node += distance[node]
            depth[at] += 1
            size[node] += 1
        if relation[at] == case or relation[at] == mark:
            marker[at + distance[at]] = suffix[at]
    for tree in range(len(starts) - 1):
        commas = quotes = 0
        for at in range(starts[tree], starts[tree + 1]):
            head, place, left = at + distance[at], at - starts[tree], starts[tree + 1] - at
            values = (
                tag[at], relation[at] * 2 + (distance[at] > 0), relation[head], tag[head], suffix[at] % 1024,
                marker[at] % 256, min(depth[at], 9), _band(size[at]), _band(place), _band(left), _band(place + left),
                _band(abs(distance[at])) * 2 + (distance[at] > 0), min(commas, 5) * 2 + quotes % 2,
            )  # fmt: skip
            for kind, value in enumerate(values):
                features[at, kind] = ((value * 16 + kind) * 0x2545F4914F6CDD1D >> 40) % SHARED_ROWS
            features[at, -1] = SHARED_ROWS + word[at]
            commas, quotes = commas + (suffix[at] == comma), quotes + (suffix[at] == quote)
    return features


@kernel
def _band(count: int) -> int:
    return int(2.5 * np.log2(count + 1))


@kernel
def links_of(heads: Array, starts: Ints) -> tuple[Array, Array, Array]:
    """For each link: the token that is seen, the view of the token that sees it, and how much it weighs there."""
    seen, view = np.empty(VIEWS * len(heads), np.int64), np.empty(VIEWS * len(heads), np.int64)
    weight, dependents = np.empty(VIEWS * len(heads), np.float32), np.zeros(len(heads))
    for at in range(len(heads)):
        dependents[at + heads[at]] += heads[at] != 0
    for tree in range(len(starts) - 1):
        first, last = starts[tree], starts[tree + 1] - 1
        root = first + np.argmax(heads[first : last + 1] == 0) if last >= first else first
        for at in range(first, last + 1):
            head, link = at + heads[at], VIEWS * at
            for kind, other in enumerate((at, max(at - 1, first), min(at + 1, last), head, root, at)):
                seen[link + kind], view[link + kind], weight[link + kind] = other, link + kind, kind == 0 or other != at
            view[link + VIEWS - 1] = VIEWS * head + VIEWS - 1
            weight[link + VIEWS - 1] = (head != at) / np.sqrt(max(dependents[head], 1))
    return seen, view, weight
