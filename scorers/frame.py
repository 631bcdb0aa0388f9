"""How a line stands to the pattern that it grew from."""

import numpy as np

from gengine.lm.lexicon import Lexicon
from gengine.lm.lines import Lines, count_rows
from gengine.lm.tables import A_NAME, NAME_LEXEME, NO_LEXEME, PAD
from gengine.scorers.base import LineScorer
from gengine.search.arrays import Floats, Ints

_UNKNOWN_LIKENESS = 0.4
_NO_PATTERN = 0.8


def likeness(lexicon: Lexicon, words: Ints, hints: Ints) -> Floats:
    """From 0 to 1: how well each word can stand where its hint stood."""
    pairs, inverse = np.unique(lexicon.arc_lexeme[words] << 32 | lexicon.arc_lexeme[hints], return_inverse=True)
    new, old, pack = pairs >> 32, pairs & 0xFFFFFFFF, lexicon.pack
    alike = 0.7 * np.einsum("nd,nd->n", pack.role[new], pack.role[old])
    alike += 0.45 * np.einsum("nd,nd->n", pack.topic[new, :64], pack.topic[old, :64])
    alike[new == NO_LEXEME] = _UNKNOWN_LIKENESS
    alike[new == old] = 1
    alike[(new == NAME_LEXEME) & (old != NAME_LEXEME)] = 0
    return np.clip(alike, 0, 1)[inverse.reshape(words.shape)]


class Frame(LineScorer):
    """-1 to 0: each new word costs by how unlike it is to the word that it replaced. Open text costs a fixed sum."""

    def score(self, batch: Lines) -> Floats:
        hints = batch.skeletons.hints[batch.group]
        row, column = np.nonzero(batch.changed & (hints != PAD))
        unlike = 1 - likeness(self.lexicon, batch.words[row, column], hints[row, column])
        cost = np.where(count_rows(hints) > 0, 0.4 * np.bincount(row, unlike, len(batch)), _NO_PATTERN)
        return np.maximum(-cost, -1)


class Novelty(LineScorer):
    """0 to 1: full once two content words differ from the pattern's own. Filling its name does not count."""

    def score(self, batch: Lines) -> Floats:
        hints, lexeme = batch.skeletons.hints[batch.group], self.lexicon.lexeme
        new = batch.filled & (lexeme[batch.words] != lexeme[hints]) & (hints != A_NAME) & self.lexicon.content[batch.words]
        return np.minimum(count_rows(new), 2) / 2
