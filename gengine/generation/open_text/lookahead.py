"""How likely each state of the automaton is to end a whole sentence in exactly the words that are left."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.constraints import Rules
from gengine.generation.grammar.transitions import BY_TAG, FROM_ANYWHERE, Transitions
from gengine.generation.spec.template import SOME
from gengine.lm.english.grammar import (
    COMMA,
    ENDS_SENTENCE,
    EXCLAMATION,
    MARKS,
    NAME,
    NO_MARK,
    POS_OF,
    QUESTION,
    STOP,
)
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.automaton import ANYWHERE, BETWEEN_SENTENCES, FIRST_WORD_SYMBOL
from gengine.lm.pack.layers import Layer
from gengine.lm.pack.tables import GAP
from gengine.runtime.arrays import Floats

# A typed word or mark must go in even where the grammar has no edge for it, at these odds.
ODDS_BY_HOW_FOUND = np.array([1, 1e-3, 1e-10])
WRONG_MARK, UNFINISHED = 1e-7, 1e-16
FREE = -1
Symbols = tuple[tuple[int, float], ...]


class Column(NamedTuple):
    """What may be written in one column of a line."""

    symbols: Symbols | None
    """The symbols that can be read, with the share of their words that are allowed; None for all."""
    insistent: bool
    mark: int
    """The mark that must follow, or FREE for a comma or none."""


def mark_odds(wanted: int) -> Floats:
    """For each mark that an edge has, its odds in a column that wants that one."""
    odds = np.full(len(MARKS), 0.0 if wanted == FREE or ENDS_SENTENCE[wanted] else WRONG_MARK) * ~ENDS_SENTENCE
    odds[[NO_MARK, COMMA] if wanted == FREE else wanted] = 1
    if wanted in (STOP, EXCLAMATION):
        odds[[STOP, EXCLAMATION]] = 1
    if wanted > COMMA and not ENDS_SENTENCE[wanted]:
        odds[COMMA] = 1
    if wanted != FREE and ENDS_SENTENCE[wanted]:
        odds[[NO_MARK, COMMA]] = WRONG_MARK
    return odds


class Lookahead:
    def __init__(self, brief: Brief, rules: Rules, ending: str | None, lenient: bool) -> None:
        """If `lenient`, any word may go against the grammar, as a last resort for such specs as `words: 1`."""
        self._brief, self._rules, self._lenient = brief, rules, lenient
        self._closing_mark = QUESTION if "?" in (ending or "") else STOP
        self._layer, self.transitions = brief.lexicon.pack.layers[0], Transitions(brief.lexicon)
        self.insistent = (np.arange(len(brief.lexicon)) >= brief.lexicon.first_typed) | lenient
        """The words that go in even where the grammar has no edge for them."""
        for words in rules.scarce.values():
            self.insistent[words] = True
        self._required = np.flatnonzero(brief.goals.required)
        self._symbols: dict[tuple[int, ...], Symbols] = {}

    def columns(self, blanks: Lines, row: int) -> tuple[Column, ...]:
        rules, template, length = self._rules, self._brief.spec.template, int(blanks.length[row])
        pieces = template.pieces if template else ()
        stretches = [at for at, piece in enumerate(pieces) if piece.text == SOME]
        before, after = (stretches[0] - 1, len(pieces) - stretches[-1] - 1) if stretches else (len(pieces), 0)
        columns = []
        for at in range(length):
            word, mark = int(blanks.words[row, at]), int(blanks.marks[row, at])
            if at == length - 1:
                mark = self._closing_mark
            elif not mark and before <= at < length - after:
                mark = FREE
            place = rules.rules_at(at, length)
            scarce = [rules.scarce[rule] for rule in place if rule in rules.scarce]
            if word == GAP and not scarce:
                columns.append(Column(self._open_symbols(place), self._lenient, mark))
                continue
            words = self._brief.readings[word] if word != GAP else np.append(scarce[0], self._required)
            symbols = dict.fromkeys(self.transitions.tags(words).tolist(), float(ODDS_BY_HOW_FOUND[BY_TAG]))
            symbols |= dict.fromkeys(self.transitions.symbols(words).tolist(), 1.0)
            columns.append(Column(tuple(symbols.items()), True, mark))
        return tuple(columns)

    def _open_symbols(self, position_rules: tuple[int, ...]) -> Symbols | None:
        rules, pack = self._rules, self._brief.lexicon.pack
        if position_rules not in self._symbols and (position_rules or rules.anywhere):
            allowed = np.logical_and.reduce([rules.allowed, *(rules.at_position[at].allowed for at in position_rules)])
            symbol, counts = self.transitions.symbols(np.arange(len(pack.count))), pack.count * pack.proposable
            shares = np.bincount(symbol, counts * allowed[: len(counts)]) / np.maximum(np.bincount(symbol, counts), 1)
            required = self.transitions.symbols(self._required[allowed[self._required]])
            shares[np.minimum(required, len(shares) - 1)] = 1
            self._symbols[position_rules] = tuple((int(at), float(shares[at])) for at in np.flatnonzero(shares))
        return self._symbols.get(position_rules)

    def table(self, columns: tuple[Column, ...], width: int) -> Floats:
        """log10 odds of finishing, for each number of words written and each state."""
        table = np.full((width + 1, self._layer.automaton.states), -np.inf, dtype=np.float32)
        odds = np.full(table.shape[1], UNFINISHED * columns[-1].insistent)
        odds[BETWEEN_SENTENCES] = 1
        with np.errstate(divide="ignore"):
            for written in range(len(columns), 0, -1):
                table[written] = np.log10(odds)
                # Lines of any length end alike when nothing is fixed, so that case is kept between briefs.
                plain = all(column.symbols is None and not column.insistent for column in columns[written - 1 :])
                odds = (
                    _plain_odds(self._layer, columns[written - 1 :])
                    if plain
                    else _step_back(self._layer, columns[written - 1], odds)
                )
        return table


@lru_cache(maxsize=256)
def _plain_odds(layer: Layer, columns: tuple[Column, ...]) -> Floats:
    after = _plain_odds(layer, columns[1:]) if columns[1:] else np.arange(layer.automaton.states) == BETWEEN_SENTENCES
    return _step_back(layer, columns[0], after)


def _step_back(layer: Layer, column: Column, after: Floats) -> Floats:
    automaton = layer.automaton
    shares = np.zeros(FIRST_WORD_SYMBOL + len(layer.words.text))
    if column.symbols is None:
        shares[np.flatnonzero(POS_OF < NAME)] = shares[FIRST_WORD_SYMBOL:] = 1
    elif column.symbols:
        symbols, values = zip(*column.symbols, strict=True)
        shares[list(symbols)] = values
    edges = np.flatnonzero((shares > 0)[automaton.symbol])
    through = (
        automaton.probability[edges] * shares[automaton.symbol[edges]] * mark_odds(column.mark)[automaton.mark[edges]]
    )
    restarts = column.mark != FREE and ENDS_SENTENCE[column.mark]
    odds = np.bincount(automaton.state[edges], through * after[automaton.target[edges]], automaton.states).astype(float)
    if restarts and column.insistent:
        odds += UNFINISHED * after[BETWEEN_SENTENCES]
    return odds + ODDS_BY_HOW_FOUND[FROM_ANYWHERE] * odds[ANYWHERE] * column.insistent
