"""How each lexeme is used, and how general it is."""

import numpy as np

from gengine.lm.build.corpus import Corpus
from gengine.lm.build.vocabulary import Vocabulary
from gengine.lm.english.grammar import USAGE_COUNT
from gengine.lm.pack.tables import Lexemes
from gengine.runtime.arrays import Array

# A lexeme's usages start from this many observations of its part of speech's.
_PRIOR_USES = 6
# A lexeme met in this share of the banks' sections suits any topic.
_GENERAL_SHARE = 0.25


def describe_lexemes(corpus: Corpus, vocabulary: Vocabulary) -> Lexemes:
    lexeme, size = corpus.words.lexeme[corpus.word].astype(np.int64), len(vocabulary.lemmas)
    uses = np.bincount(lexeme * USAGE_COUNT + corpus.roles.usage, minlength=size * USAGE_COUNT).reshape(size, -1)
    by_pos = np.stack([uses[vocabulary.pos == pos].sum(axis=0) + 1 for pos in range(vocabulary.pos.max() + 1)])
    prior = (by_pos / by_pos.sum(axis=1, keepdims=True))[vocabulary.pos]
    total = uses.sum(axis=1, keepdims=True)
    usage = np.log((uses + _PRIOR_USES * prior) / (total + _PRIOR_USES) / prior)
    usage[:, 0] = usage[:2] = 0
    generality = _generality(corpus, lexeme, total[:, 0])
    usage = np.clip(np.rint(usage * 16), -127, 127).astype(np.int8)
    return Lexemes(vocabulary.lemmas, vocabulary.pos, vocabulary.content, usage, generality)


def _generality(corpus: Corpus, lexeme: Array, counts: Array) -> Array:
    generality = np.clip(np.log(np.maximum(counts / counts.sum() * 2e5, 1)) / np.log(100), 0, 1)
    kind = corpus.kind[corpus.line]
    if kind.any():
        pairs, uses = np.unique(lexeme[kind > 0] << 16 | kind[kind > 0], return_counts=True)
        share = uses / np.bincount(pairs >> 16, uses)[pairs >> 16]
        entropy = np.bincount(pairs >> 16, -share * np.log(share), minlength=len(counts))
        generality = 0.8 * np.minimum(entropy / np.log(2 + _GENERAL_SHARE * kind.max()), 1) + 0.2 * generality
    return np.rint(generality * 255).astype(np.uint8)
