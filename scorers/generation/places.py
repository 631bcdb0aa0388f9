"""Whether each new word is the kind of word that its place in the pattern takes."""

from typing import NamedTuple

import numpy as np

from gengine.lm.english.grammar import NOUN, POS_OF
from gengine.lm.hypotheses.lines import Lines, Swaps
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.lm.pack.tables import OPEN
from gengine.runtime.arrays import Bools, Floats, count_rows
from gengine.scorers.generation.goals import Goals
from gengine.scorers.generation.provenance import SWAP_COST, OfAPatternsChild, OfSwaps
from gengine.scorers.generation.syntax import arc_values

_OPPOSITE = 0.6


class Fit(NamedTuple):
    """For each swap."""

    synonymy: Floats
    """1 for the same word, and for a name in a name's place."""
    keeps_the_sort: Bools
    turns_the_feeling: Bools
    is_invited: Bools
    """Whether the line's writer marked the place as open to such a word."""


def fit_of(goals: Goals, swaps: Swaps) -> Fit:
    lexicon, meanings = goals.lexicon, goals.meanings
    old, new = lexicon.arc_lexeme[swaps.hint], lexicon.arc_lexeme[swaps.word]
    keeps = goals.sorts[swaps.hint] & goals.sorts[swaps.word] > 0
    before, after = meanings.valence[old], meanings.valence[new]
    turns = (np.abs(before - after) > _OPPOSITE) & (np.minimum(before, after) < -_OPPOSITE / 2)
    # Only nouns have sorts.
    suits = np.where(POS_OF[lexicon.tag[swaps.hint]] == NOUN, keeps, True)
    return Fit(meanings.synonymy(old, new), keeps, turns, (swaps.place == OPEN) & suits & ~turns)


class Synonymy(OfSwaps):
    """-1 to 0: each new word costs, but less the more often it can stand for the old one."""

    def swap_scores(self, swaps: Swaps) -> Floats:
        return SWAP_COST * (fit_of(self.goals, swaps).synonymy - 1)


class Place(OfSwaps):
    """-1 to 0: the same, but nothing in an open place, and more for a noun of another sort or an opposite feeling."""

    def swap_scores(self, swaps: Swaps) -> Floats:
        fit = fit_of(self.goals, swaps)
        cost = np.where(fit.keeps_the_sort, 0.6, 1) + fit.turns_the_feeling
        return -SWAP_COST * cost * (1 - fit.synonymy) * ~fit.is_invited


class Rival(OfAPatternsChild):
    """-1 to 0: a line costs that names some other ware than the brief's, and twice as much in an open place."""

    inherited = 1

    def of_children(self, batch: PatternLines) -> Floats:
        is_foreign = self.goals.is_foreign_ware[batch.words]
        return -np.minimum((count_rows(is_foreign) + count_rows(strays(self.goals, batch))) / 2, 1)

    def word_scores(self) -> Floats:
        return np.float32(-0.1) * self.goals.is_foreign_ware


def strays(goals: Goals, batch: Lines) -> Bools:
    """Where an open place still holds a sample of something that the brief does not sell."""
    return (batch.places == OPEN) & goals.is_unnamed_ware[batch.words]


class Pairing(OfAPatternsChild):
    """-1 to 0: two typed words cost if a swap has put them in a relation that the pack has never seen them in."""

    def of_children(self, batch: PatternLines) -> Floats:
        row, head, child, relation = batch.new_arcs()
        ends, lexeme = (batch.words[row, head], batch.words[row, child]), self.lexicon.lexeme
        is_typed = np.minimum(*ends) >= self.lexicon.first_typed
        # The pattern's own arc is attested by the pattern.
        is_new = (lexeme[ends[0]] != lexeme[batch.hints[row, head]]) | (
            lexeme[ends[1]] != lexeme[batch.hints[row, child]]
        )
        is_unseen = is_typed & is_new & (arc_values(self.lexicon, ends[0], relation, ends[1]) < 0)
        return -np.minimum(np.bincount(row, is_unseen, len(batch)), 1)
