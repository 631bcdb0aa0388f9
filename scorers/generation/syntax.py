"""Whether words go together in the roles that a line's syntax gives them."""

import numpy as np

from gengine.lm.hypotheses.lines import Lines, ReadLines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.tables import NO_LEXEME
from gengine.runtime.arrays import Array, Floats, Ints, count_rows, mean_where
from gengine.scorers.generation.base import LineScorer
from gengine.search import Stage

# The grammar knows only whole sentences, so a sound slogan may fall short by this much.
_A_FRAGMENTS_SHORTFALL = 0.7


def arc_values(lexicon: Lexicon, heads: Ints, relations: Array, children: Ints) -> Floats:
    """For arcs between words, from -1 to 1. One to a function word counts half; one to an unknown word, 0."""
    head, child = lexicon.arc_lexeme[heads], lexicon.arc_lexeme[children]
    arcs, inverse = np.unique(head << 32 | child << 8 | relations, return_inverse=True)
    strength = lexicon.pack.arc_strength(arcs >> 32, arcs & 255, arcs >> 8 & 0xFFFFFF)[inverse]
    weight = np.where(lexicon.content[heads] & lexicon.content[children], 1, 0.5)
    return strength * weight * ((head != NO_LEXEME) & (child != NO_LEXEME))


def usage_values(lexicon: Lexicon, words: Ints, usages: Array) -> Floats:
    """From -1 (the word is never used so) to 0 (as often as its part of speech, or more)."""
    return np.clip(lexicon.pack.usage[lexicon.lexeme[words], usages] * np.float32(1 / 48), -1, 0)


class Dependency(LineScorer):
    """-1 to 1: how well the corpus attests the line's arcs. Each unattested one costs in full."""

    measures_soundness = True

    def score(self, batch: Lines) -> Floats:
        row, head, child, relation = batch.new_arcs()
        values = arc_values(self.lexicon, batch.words[row, head], relation, batch.words[row, child])
        good = np.bincount(row, np.maximum(values, 0), len(batch)) / (np.bincount(row, minlength=len(batch)) + 0.5)
        return good + 0.6 * np.bincount(row, np.minimum(values, 0), len(batch))


class Valency(LineScorer):
    """At most 0: a verb has the complements that it takes, and a noun the determiner (count or mass) that it takes."""

    measures_soundness = True

    def score(self, batch: Lines) -> Floats:
        return count_rows(usage_values(self.lexicon, batch.words, batch.usage) * batch.changed)


class Grammar(LineScorer):
    """At most 0: words cost whose kinds the pack's grammar does not expect in their places; steeply, if many do."""

    stage = Stage.FINAL

    def score(self, batch: ReadLines) -> Floats:  # type: ignore[override]
        shortfall = mean_where(np.maximum(-batch.fits, 0) * ~self.goals.vouched_for(batch.words), batch.filled)
        return -0.3 * shortfall - np.maximum(shortfall - _A_FRAGMENTS_SHORTFALL, 0)
