"""Reads printed lines back as tagged words with arcs, so that a text's score does not depend on who wrote it.

The best path through the automaton is the parse. It is rougher than that of `gengine.parse`, but needs no compiler.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gengine.generation.grammar.arcs import NOTHING_RECENT, add_arcs
from gengine.generation.grammar.transitions import Transitions
from gengine.lm.english.grammar import ENDS_SENTENCE, STOP, TAGS
from gengine.lm.english.printed import fold
from gengine.lm.hypotheses.lines import ReadLines
from gengine.lm.pack.automaton import BETWEEN_SENTENCES, FIRST_WORD_SYMBOL
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import FIRST_RARE
from gengine.lm.syntax.word_trees import words_and_marks
from gengine.runtime.arrays import Array, Bools, Floats, Ints, expand_runs, offsets_of
from gengine.search import Batch, Battery, Expansion, Scorer, beam_search

_BEAM = 6
_LEAST_SHARE = 0.01
# log10 odds of reading a word by its symbol, by its tag or from anywhere, and of a mark that the edge does not have.
_BY_HOW_FOUND = np.array([0, -1.5, -3.5])
_WRONG_MARK = -1.5


class LineParser:
    def __init__(self, lexicon: Lexicon, required: Ints) -> None:
        self._lexicon, self._transitions = lexicon, Transitions(lexicon)
        self._readings: dict[str, list[tuple[int, float]]] = {}
        # A typed word stands for its spelling if the spec requires it, or if the pack has no such word.
        for word, reading in enumerate(lexicon.typed, lexicon.first_typed):
            for spelling in map(fold, words_and_marks(reading.text)[0]):
                known = self._readings.get(spelling, [])
                may_stand = required[word] or not (lexicon.pack.find(spelling) or any(required[w] for w, _ in known))
                if may_stand and not any(lexicon.tag[other] == reading.tag for other, _ in known):
                    self._readings[spelling] = [*known, (word, reading.share)]

    def _readings_of(self, spelling: str) -> list[tuple[int, float]]:
        """Each word that a spelling can be, and how usual that is."""
        if spelling not in self._readings:
            pack = self._lexicon.pack
            words = pack.find(spelling) or [FIRST_RARE]
            counts = [int(pack.count[word]) + 1 for word in words]
            shares = ((word, count / max(counts)) for word, count in zip(words, counts, strict=True))
            self._readings[spelling] = [(word, share) for word, share in shares if share >= _LEAST_SHARE]
        return self._readings[spelling]

    def parse(self, texts: Sequence[str]) -> ReadLines:
        """Letter case plays no part, and a line with no closing mark is read with a full stop."""
        split = [words_and_marks(text) for text in texts]
        length = np.array([len(words) for words, _ in split])
        rows, marks = np.arange(len(texts)), np.zeros((len(texts), length.max()), dtype=np.uint8)
        marks[expand_runs(length)] = [mark for _, line in split for mark in line]
        closing = marks[rows, length - 1]
        marks[rows, length - 1] = np.where(ENDS_SENTENCE[closing], closing, STOP)
        readings = [self._readings_of(fold(word)) for words, _ in split for word in words]

        space = _ParseSpace(self._transitions, self._lexicon.pack, readings, marks, length)
        found = beam_search(space, Battery({"path": _PathOdds()}), width=_BEAM)
        # A path's moves come padded in front, and a line's words behind.
        moves = np.zeros(marks.shape, dtype=int)
        paths = found.last_moves(found.best(), marks.shape[1])
        moves[expand_runs(length)] = paths[paths >= 0]
        words, edges, fits = space.read(moves)
        automaton, filled = self._transitions.automaton, np.arange(marks.shape[1]) < length[:, None]
        syntax = np.zeros_like(marks), np.zeros_like(marks), automaton.usage[edges] * filled
        lines = ReadLines(
            rows, words * filled, marks, length, 0 * rows, *syntax, np.array(texts, object), fits * filled
        )
        recent, dependencies = np.tile(NOTHING_RECENT, (len(lines), 1)), automaton.dependency[edges]
        for column, dependency in enumerate((dependencies * filled).T):
            add_arcs(lines, recent, column, dependency, self._lexicon)
            recent[ENDS_SENTENCE[marks[:, column]]] = NOTHING_RECENT
        return lines


@dataclass(frozen=True)
class _Paths(Batch):
    """`group` is the line."""

    column: Ints
    state: Ints
    log_odds: Floats


class _PathOdds(Scorer[_Paths]):
    def score(self, batch: _Paths) -> Floats:
        return batch.log_odds


class _ParseSpace:
    """A move picks the next word's reading and an edge for it."""

    def __init__(
        self, transitions: Transitions, pack: Pack, readings: list[list[tuple[int, float]]], marks: Array, length: Ints
    ) -> None:
        self._transitions, self._marks, self._length = transitions, marks, length
        self._symbol_odds = _symbol_odds(pack)
        self._line_starts, self._starts = offsets_of(length), offsets_of([len(found) for found in readings])
        words, shares = zip(*(reading for found in readings for reading in found), strict=True)
        self._words, self._log_shares = np.array(words), np.log10(shares)
        self._moves: list[tuple[Ints, Ints, Floats]] = []

    def start(self) -> _Paths:
        lines = np.arange(len(self._length))
        return _Paths(lines, np.zeros_like(lines), np.full(len(lines), BETWEEN_SENTENCES), np.zeros(len(lines)))

    def read(self, moves: Ints) -> tuple[Ints, Ints, Floats]:
        """Each move's word and edge, and its odds apart from the choice among its symbol's edges."""
        words, edges, odds = (np.concatenate(column)[moves] for column in zip(*self._moves, strict=True))
        return words, edges, odds - self._transitions.automaton.choice[edges]

    def finished(self, batch: _Paths) -> Bools:
        return batch.column == self._length[batch.group]

    def keys(self, batch: _Paths) -> Ints:
        return batch.state

    def extend(self, batch: _Paths) -> Expansion[_Paths]:
        automaton, column = self._transitions.automaton, int(batch.column[0])
        place = self._line_starts[batch.group] + column
        row, offset = expand_runs(self._starts[place + 1] - self._starts[place])
        reading = self._starts[place[row]] + offset
        # Only a line's best path may start afresh, since the others would repeat its moves.
        is_best = np.append(True, batch.group[1:] != batch.group[:-1])
        index, edge, how = self._transitions.edges(batch.state[row], self._words[reading], is_best[row])
        row, reading = row[index], reading[index]

        mark, expected = self._marks[batch.group[row], column], automaton.mark[edge]
        agrees = (mark == expected) | (ENDS_SENTENCE[mark] & ENDS_SENTENCE[expected])
        odds = np.log10(automaton.probability[edge]) - self._symbol_odds[automaton.symbol[edge]]
        odds = odds + _BY_HOW_FOUND[how] + _WRONG_MARK * ~agrees + self._log_shares[reading]
        state = np.where(ENDS_SENTENCE[mark], BETWEEN_SENTENCES, automaton.target[edge])
        children = _Paths(batch.group[row], np.full(len(row), column + 1), state, batch.log_odds[row] + odds)
        first_move = sum(len(words) for words, _, _ in self._moves)
        self._moves.append((self._words[reading], edge, odds))
        return Expansion(row, first_move + np.arange(len(row)), children)


@lru_cache(maxsize=8)
def _symbol_odds(pack: Pack) -> Floats:
    """log10 of each symbol's share of the corpus."""
    counts = np.zeros(FIRST_WORD_SYMBOL + len(pack.text))
    counts[: len(TAGS)], counts[FIRST_WORD_SYMBOL:] = np.bincount(pack.tag, pack.count, len(TAGS)), pack.count
    return np.log10((counts + 1) / pack.count.sum())
