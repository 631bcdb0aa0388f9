"""Whether words go together in the roles that a line's syntax gives them."""

import numpy as np

from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.tables import NO_LEXEME
from gengine.runtime.arrays import Array, Floats, Ints
from gengine.scorers.generation.base import LineScorer


def arc_values(lexicon: Lexicon, heads: Ints, relations: Array, children: Ints) -> Floats:
    """For arcs between words, from -1 to 1. One to a function word counts half; one to an unknown word, 0."""
    head, child = lexicon.arc_lexeme[heads], lexicon.arc_lexeme[children]
    arcs, inverse = np.unique(head << 32 | child << 8 | relations, return_inverse=True)
    strength = lexicon.pack.arc_strength(arcs >> 32, arcs & 255, arcs >> 8 & 0xFFFFFF)[inverse]
    weight = np.where(lexicon.content[heads] & lexicon.content[children], 1, 0.5)
    return strength * weight * ((head != NO_LEXEME) & (child != NO_LEXEME))


def new_links(batch: Lines) -> tuple[Ints, Ints, Ints, Ints]:
    """Row, head column, child column and relation of each arc between filled words that its pattern did not have."""
    skeletons, changed, filled = batch.skeletons, batch.changed, batch.filled
    row, layer, child = np.nonzero((skeletons.relations[batch.group] > 0) & filled[:, None, :])
    head = skeletons.heads[batch.group[row], layer, child]
    joins = skeletons.scion[batch.group[row], head] != skeletons.scion[batch.group[row], child]
    new = (changed[row, head] | changed[row, child] | joins) & filled[row, head]
    row, layer, child, head = row[new], layer[new], child[new], head[new]
    return row, head, child, skeletons.relations[batch.group[row], layer, child]


def new_arcs(lexicon: Lexicon, batch: Lines) -> tuple[Ints, Ints, Ints, Floats]:
    """`new_links`, with each arc's value in place of its relation."""
    row, head, child, relation = new_links(batch)
    return row, head, child, arc_values(lexicon, batch.words[row, head], relation, batch.words[row, child])


def usage_values(lexicon: Lexicon, words: Ints, usages: Array) -> Floats:
    """From -1 (the word is never used so) to 0 (as often as its part of speech, or more)."""
    return np.clip(lexicon.pack.usage[lexicon.lexeme[words], usages] * np.float32(1 / 48), -1, 0)


class Dependency(LineScorer):
    """-1 to 1: how well the corpus attests the line's new arcs. Each unattested one costs in full."""

    def score(self, batch: Lines) -> Floats:
        row, _, _, values = new_arcs(self.lexicon, batch)
        good = np.bincount(row, np.maximum(values, 0), len(batch)) / (np.bincount(row, minlength=len(batch)) + 0.5)
        return np.maximum(good + 0.6 * np.bincount(row, np.minimum(values, 0), len(batch)), -1)


class Valency(LineScorer):
    """-1 to 0: a verb has the complements that it takes, and a noun the determiner (count or mass) that it takes."""

    def score(self, batch: Lines) -> Floats:
        values = usage_values(self.lexicon, batch.words, batch.skeletons.usage[batch.group])
        return np.maximum(count_rows(values * batch.changed), -1)
