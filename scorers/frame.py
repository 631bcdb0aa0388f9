"""How a line stands to the pattern that it grew from."""

from functools import lru_cache

import numpy as np

from gengine.lm.grammar import DEP
from gengine.lm.lines import Lines, count_rows
from gengine.lm.pack import Pack, Style
from gengine.lm.tables import A_NAME, EMOTIONS, NAME_LEXEME, NO_LEXEME, PAD
from gengine.scorers.base import Goals, LineScorer
from gengine.search.arrays import Floats, Ints

SWAP_COST = 0.4
"""What `frame` and `kinship` charge for a new word that is nothing like the old."""
_DIMENSIONS = 64
# What a line scores whose pattern has no section, or a general one.
_ANY_SETTING = 0.6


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
    """0 to 1: how near the brief lies to the section of the bank that the pattern is from."""

    def __init__(self, goals: Goals) -> None:
        super().__init__(goals)
        relevance, sections = goals.topicality, _sections(self.lexicon.pack, goals.style)
        if goals.emotion:
            relevance = np.maximum(
                relevance, self.lexicon.pack.emotion[:, EMOTIONS.index(goals.emotion)] / np.float32(255)
            )
        kinds, lexemes, shares, size = sections
        self._nearness = np.minimum(np.sqrt(np.bincount(kinds, shares * relevance[lexemes] ** 2, size)) * 1.6, 1)
        self._nearness[0] = _ANY_SETTING

    def score(self, batch: Lines) -> Floats:
        return self._nearness[batch.skeletons.kind[batch.group]]


@lru_cache(maxsize=16)
def _sections(pack: Pack, style: Style) -> tuple[Ints, Ints, Floats, int]:
    """Rows of a section, a lexeme and its share of what the section is about; then the number of sections."""
    patterns = style.patterns
    pairs = np.repeat(patterns.kind.astype(np.int64), np.diff(patterns.starts)) << 32 | pack.lexeme[patterns.word]
    pairs, counts = np.unique(pairs[pack.content[pairs & 0xFFFFFFFF]], return_counts=True)
    kinds, lexemes = pairs >> 32, pairs & 0xFFFFFFFF
    weights = counts * (1.05 - pack.generality[lexemes])
    size = max(int(layer.patterns.kind.max(initial=0)) for layer in pack.layers) + 1
    return kinds, lexemes, weights / np.bincount(kinds, weights)[kinds], size


class Shape(LineScorer):
    """0 for open text. From a pattern, 1 less a little for each word that the engine changed or wedged in."""

    def score(self, batch: Lines) -> Floats:
        skeletons = batch.skeletons
        dependency, added = skeletons.dependency[batch.group], skeletons.hints[batch.group] == PAD
        wedged = 0.1 * (added & (dependency > 0)) + 0.15 * (dependency == DEP["compound"])
        cost = count_rows(batch.changed * (wedged + 0.1 * self.goals.free[batch.words]))
        return batch.from_pattern * np.maximum(1 - cost, 0.4)


class Novelty(LineScorer):
    """0 to 1: full once two content words differ from the pattern's own. Filling its name does not count."""

    def score(self, batch: Lines) -> Floats:
        hints, lexeme = batch.skeletons.hints[batch.group], self.lexicon.lexeme
        new = (
            batch.filled
            & (lexeme[batch.words] != lexeme[hints])
            & (hints != A_NAME)
            & self.lexicon.content[batch.words]
        )
        return np.minimum(count_rows(new), 2) / 2
