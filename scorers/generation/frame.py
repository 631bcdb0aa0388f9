"""How a line stands to the pattern that it grew from."""

import numpy as np

from gengine.lm.english.grammar import DEP
from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.pack.tables import A_NAME, NAME_LEXEME, NO_LEXEME, PAD
from gengine.runtime.arrays import Floats, Ints
from gengine.scorers.generation.base import Goals, LineScorer, mean_where

SWAP_COST = 0.4
"""What `frame` and `kinship` charge for a new word that is nothing like the old."""
_DIMENSIONS = 64


def likeness(goals: Goals, vectors: Floats, words: Ints, hints: Ints) -> Floats:
    """From 0 to 1: the cosine of each word and the hint that it replaces."""
    lexicon = goals.lexicon
    pairs, inverse = np.unique(lexicon.arc_lexeme[words] << 32 | lexicon.arc_lexeme[hints], return_inverse=True)
    new, old = pairs >> 32, pairs & 0xFFFFFFFF
    alike = np.einsum("nd,nd->n", vectors[new], vectors[old])
    # A word that the pack lacks is most likely like the topic.
    alike[new == NO_LEXEME] = 0.8 * goals.topicality[old[new == NO_LEXEME]]
    alike[new == old] = 1
    alike[(new == NAME_LEXEME) & (old != NAME_LEXEME)] = 0
    return np.clip(alike, 0, 1)[inverse]


def replacements(batch: Lines) -> tuple[Ints, Ints, Ints]:
    """The row, the new word and the hint of each slot that has changed."""
    hints = batch.skeletons.hints[batch.group]
    row, column = np.nonzero(batch.changed & (hints != PAD))
    return row, batch.words[row, column], hints[row, column]


class Frame(LineScorer):
    """-1 to 0: each new word costs by how badly it can stand in for the old, judged by the arcs that both take."""

    def vectors(self) -> Floats:
        return self.lexicon.pack.role

    def score(self, batch: Lines) -> Floats:
        row, words, hints = replacements(batch)
        unlike = 1 - likeness(self.goals, self.vectors(), words, hints)
        return np.maximum(-SWAP_COST * np.bincount(row, unlike, len(batch)), -1)


class Kinship(Frame):
    """-1 to 0: each new word costs by how far its meaning lies from the old one's."""

    def vectors(self) -> Floats:
        return self.lexicon.pack.topic


class Ties(LineScorer):
    """-1 to 0: a kept word costs if it was there for the sake of a replaced one, as `crust` is for `bread`."""

    costly = True

    def score(self, batch: Lines) -> Floats:
        lexeme, topic = self.lexicon.lexeme, self.lexicon.pack.topic[:, :_DIMENSIONS]
        row, new, old = replacements(batch)
        swap, column = np.nonzero((self.lexicon.content[batch.words] & ~batch.changed)[row])
        triples = lexeme[new[swap]] << 40 | lexeme[old[swap]] << 20 | lexeme[batch.words[row[swap], column]]
        triples, inverse = np.unique(triples, return_inverse=True)
        lost = np.einsum("nd,nd->n", topic[triples & 0xFFFFF], topic[triples >> 20 & 0xFFFFF] - topic[triples >> 40])
        return np.maximum(-1.5 * np.bincount(row[swap], lost.clip(0)[inverse], len(batch)), -1)


class Setting(LineScorer):
    """0 to 1: how near the brief lies to the pattern's section of the bank, and how far such sections use its words."""

    def score(self, batch: Lines) -> Floats:
        at_home = mean_where(self.goals.belonging[self.lexicon.lexeme[batch.words]], self.goals.free[batch.words])
        return 0.7 * self.goals.setting[batch.skeletons.kind[batch.group]] + 0.3 * at_home


class Graft(LineScorer):
    """-1 to 0: a pattern costs that was joined from two lines, more if they are unlike, or that was given a name."""

    def score(self, batch: Lines) -> Floats:
        return -batch.skeletons.strain[batch.group]


class Shape(LineScorer):
    """0 for open text. From a pattern, 1 less a little for each word that the engine changed or wedged in."""

    def score(self, batch: Lines) -> Floats:
        skeletons = batch.skeletons
        dependency, added = skeletons.dependency[batch.group], skeletons.hints[batch.group] == PAD
        wedged = 0.2 * (added & (dependency > 0)) + 0.1 * (dependency == DEP["compound"])
        cost = count_rows(batch.changed * (wedged + 0.03 * self.goals.free[batch.words]))
        return batch.from_pattern * np.maximum(1 - cost, 0.4)


class Novelty(LineScorer):
    """0 to 1: full once two content words differ from the pattern's own. Filling its name does not count."""

    def score(self, batch: Lines) -> Floats:
        hints, lexeme = batch.skeletons.hints[batch.group], self.lexicon.lexeme
        new = (
            batch.filled
            & ((lexeme[batch.words] != lexeme[hints]) | batch.skeletons.scion[batch.group])
            & (hints != A_NAME)
            & self.lexicon.content[batch.words]
        )
        return np.minimum(count_rows(new), 2) / 2
