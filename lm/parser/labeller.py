"""Names the arcs of a finished tree, left to right, with the whole tree in view."""

import numpy as np

from gengine.lm.parser.linear import drop_some, pair, place_all, quad, reward, score_classes, triple
from gengine.lm.parser.transitions import (
    CLASS,
    FIRST,
    FORM,
    HEAD,
    KIND,
    LAST,
    LEFTS,
    MAX_FEATURES,
    RIGHTS,
    SECOND,
    TAG,
    attach,
    new_nodes,
)
from gengine.runtime.arrays import Array
from gengine.runtime.jit import kernel

_MARGIN = 20.0


@kernel
def _features(nodes: Array, at: int, named: int, weights: Array, values: Array, out: Array) -> int:
    """`named` is the set of relations that the head's earlier children took."""
    child = nodes[at]
    head_at = child[HEAD]
    head, side = nodes[head_at], int(at < head_at)
    first, second, grandparent = nodes[child[FIRST]], nodes[child[SECOND]], nodes[head[HEAD]]
    sibling = -1
    for later in range(at + 1, min(at + 20, len(nodes) - 1)):
        if nodes[later, HEAD] == head_at:
            sibling = later
            break
    own = pair(child[TAG], side)
    tags = pair(own, head[TAG])
    found = (
        own, tags, pair(child[FORM], side), pair(child[CLASS], side), pair(child[KIND], side),
        pair(tags, child[FORM]), pair(tags, child[KIND]), pair(own, head[FORM]), pair(own, head[CLASS]),
        pair(child[FORM], head[FORM]), triple(child[KIND], head[KIND], side), pair(tags, min(abs(at - head_at), 5)),
        pair(tags, first[TAG]), pair(tags, first[FORM]), pair(first[FORM], side), pair(tags, second[FORM]),
        pair(first[FORM], head[FORM]), pair(first[FORM], head[CLASS]), triple(first[TAG], child[CLASS], side),
        triple(own, first[TAG], second[TAG]), pair(own, child[LEFTS]), pair(tags, child[LEFTS]),
        pair(tags, child[RIGHTS]), pair(own, nodes[child[LAST], FORM]),
        pair(tags, head[LEFTS]), pair(tags, head[RIGHTS]), pair(tags, nodes[head[FIRST], FORM]),
        pair(tags, named), pair(child[FORM], named), pair(tags, grandparent[TAG]),
        pair(tags, nodes[sibling, TAG]), pair(tags, nodes[sibling, FORM]),
        triple(own, head[FORM], nodes[sibling, TAG]),
        pair(own, nodes[at - 1, FORM]), pair(own, nodes[at + 1, FORM]), pair(tags, nodes[head_at - 1, FORM]),
        quad(own, nodes[at - 1, TAG], nodes[at + 1, TAG], head[TAG]),
    )  # fmt: skip
    return place_all(found, weights, values, out)


@kernel
def name_arcs(
    words: Array,
    tags: Array,
    starts: Array,
    tag_kinds: Array,
    heads: Array,
    relations: int,
    weights: Array,
    gold: Array,
    order: Array,
    sums: Array | None,
) -> Array:
    """Each word's relation; 0 is the root's. With `gold` relations (else empty), train as well."""
    labels = np.zeros(len(words), dtype=np.int32)
    values, features = np.empty(MAX_FEATURES, dtype=np.int64), np.empty(MAX_FEATURES, dtype=np.int64)
    scores = np.empty(relations, dtype=np.float32)
    for step, sentence in enumerate(order):
        start, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        nodes = new_nodes(words[start : start + length], tags[start : start + length], tag_kinds)
        for at in range(length):
            mirrored = length - 1 - at
            if 0 <= heads[start + at] < at:
                attach(nodes, heads[start + at], at)
            if heads[start + mirrored] > mirrored:
                attach(nodes, heads[start + mirrored], mirrored)
        named = np.zeros(length, dtype=np.int64)
        for at in range(length):
            head = heads[start + at]
            if head < 0:
                continue
            count = _features(nodes, at, named[head], weights, values, features)
            count = drop_some(features, count) if len(gold) else count
            score_classes(weights, features, count, scores)
            scores[0] = -np.inf
            if len(gold):
                scores[gold[start + at]] -= _MARGIN
                if np.argmax(scores) != gold[start + at]:
                    reward(weights, sums, features, count, gold[start + at], 1, step)
                    reward(weights, sums, features, count, int(np.argmax(scores)), -1, step)
                scores[gold[start + at]] += _MARGIN
            labels[start + at] = np.argmax(scores)
            named[head] |= 1 << labels[start + at] % 63
    return labels
