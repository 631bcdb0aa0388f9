"""Counts dependency operators, and the word classes that they back off to."""

import numpy as np

from gengine.lm.build.embedding import cluster, directions
from gengine.lm.build.kneser_ney import Counts
from gengine.lm.build.vocabulary import Vocabulary
from gengine.lm.english.grammar import ADJECTIVE, ADVERB, NAME, NOUN, VERB
from gengine.lm.pack.operators import AS_CHILD, AS_HEAD, FIRST_CLASS, Operators, context_key
from gengine.lm.pack.sparse import SparseRows
from gengine.lm.pack.tables import Vectors
from gengine.runtime.arrays import Array, Floats, Ints

_CLASS_COUNTS = {NOUN: 500, VERB: 250, ADJECTIVE: 200, ADVERB: 30}
# In a corpus of more arcs than this, one sighting is as likely a parser's mistake as a fact.
_LARGE_CORPUS = 2_000_000
_MIN_CLASS_STRENGTH = 0.4
_MIN_RARE_STRENGTH = 0.3


def build_operators(arcs: Counts, vocabulary: Vocabulary, vectors: Vectors) -> Operators:
    triples, counts = arcs[0].astype(np.int64), arcs[1]
    floor = 2 if counts.sum() > _LARGE_CORPUS else 1
    head, relation, child = triples >> 24, triples >> 17 & 127, triples & 0xFFFF
    word_class = _classes(vocabulary, vectors, np.bincount(child, counts, len(vocabulary.pos)))
    down, up = context_key(head, relation, AS_HEAD), context_key(child, relation, AS_CHILD)

    strength = _strength(down, up, counts)
    least_strength = _MIN_RARE_STRENGTH if floor > 1 else 0
    seen = (counts > floor) | ((counts == floor) & (strength >= least_strength))
    rows = [(down[seen], child[seen], strength[seen]), (up[seen], head[seen], strength[seen])]
    for context, partner in ((down, child), (up, head)):
        pairs, inverse, members = np.unique(
            context << 16 | word_class[partner], return_inverse=True, return_counts=True
        )
        keys, classes = pairs >> 16, pairs & 0xFFFF
        # Damped, so that one idiom cannot vouch for its whole class.
        strength = _strength(keys, classes << 8 | keys & 255, np.bincount(inverse, np.sqrt(counts)))
        kept = (members > floor) & (strength >= _MIN_CLASS_STRENGTH)
        rows.append((keys[kept], FIRST_CLASS + classes[kept], strength[kept]))
    keys, items, values = map(np.concatenate, zip(*rows, strict=True))
    return Operators(**vars(SparseRows.of(keys, items, values * 255)), word_class=word_class)


def _strength(context: Ints, partner: Ints, counts: Array) -> Floats:
    """From 0 to 1: how far a count exceeds what chance would give, with a little for the count itself."""
    relation = context >> 1 & 127

    def total(keys: Ints) -> Array:
        return np.bincount(keys, counts)[keys]

    expected = total(context) * total(partner) / total(relation)
    return np.clip(0.15 + 0.18 * np.log((counts + 1) / (expected + 1)) + 0.05 * np.log(counts), 0, 1)


def _classes(vocabulary: Vocabulary, vectors: Vectors, counts: Array) -> Array:
    """Class 0 is function words and class 1 names."""
    features = directions(np.hstack([directions(vectors.role), directions(vectors.topic)]))
    classes, first = (vocabulary.pos == NAME).astype(np.uint16), 2
    for pos, count in _CLASS_COUNTS.items():
        members = np.flatnonzero(vocabulary.pos == pos)
        if len(members):
            weights = np.log(counts[members] + 2)
            classes[members] = first + cluster(features[members], weights, min(count, len(members) // 8 + 1))
        first += count
    return classes
