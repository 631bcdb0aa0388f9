"""How a line stands to the pattern that it grew from."""

import numpy as np

from gengine.lm.lexicon import Lexicon
from gengine.lm.lines import Lines, count_rows
from gengine.lm.tables import A_NAME, EMOTIONS, NAME_LEXEME, NO_LEXEME, PAD
from gengine.scorers.base import Goals, LineScorer
from gengine.search.arrays import Floats, Ints

_UNKNOWN_LIKENESS = 0.4
_DIMENSIONS = 64
# What a line that comes from no pattern scores.
_OPEN_TEXT = -0.7
# What a line scores whose pattern has no section, or a general one.
_ANY_SETTING = 0.5


def likeness(lexicon: Lexicon, vectors: Floats, words: Ints, hints: Ints) -> Floats:
    """From 0 to 1: the cosine of each word and the hint that it replaces."""
    pairs, inverse = np.unique(lexicon.arc_lexeme[words] << 32 | lexicon.arc_lexeme[hints], return_inverse=True)
    new, old = pairs >> 32, pairs & 0xFFFFFFFF
    alike = np.einsum("nd,nd->n", vectors[new], vectors[old])
    alike[new == NO_LEXEME] = _UNKNOWN_LIKENESS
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
        cost = 0.4 * np.bincount(row, 1 - likeness(self.lexicon, self.vectors(), words, hints), len(batch))
        return np.where(batch.from_pattern, np.maximum(-cost, -1), _OPEN_TEXT)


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
        patterns, pack = goals.style.patterns, self.lexicon.pack
        lexemes, kind = pack.lexeme[patterns.word], np.repeat(patterns.kind, np.diff(patterns.starts))
        weight = pack.content[lexemes] * (1.05 - pack.generality[lexemes])
        size = int(pack.styles[goals.style.name].patterns.kind.max(initial=0)) + 1
        relevance = goals.relevance
        if goals.emotion:
            relevance = np.maximum(relevance, pack.emotion[:, EMOTIONS.index(goals.emotion)] / np.float32(255))
        nearness = np.bincount(kind, weight * relevance[lexemes] ** 2, size) / (np.bincount(kind, weight, size) + 1e-6)
        self._nearness = np.minimum(np.sqrt(nearness) * 1.4, 1)
        self._nearness[0] = _ANY_SETTING

    def score(self, batch: Lines) -> Floats:
        return self._nearness[batch.skeletons.kind[batch.group]]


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
