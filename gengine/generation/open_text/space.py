"""Extends a line by one word, one edge of the automaton and one mark."""

from dataclasses import replace

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.grammar.arcs import add_arcs
from gengine.generation.grammar.transitions import BY_TAG
from gengine.generation.open_text.hypotheses import Prefixes
from gengine.generation.open_text.lookahead import FREE, ODDS_BY_HOW_FOUND, Lookahead, mark_odds
from gengine.generation.open_text.proposals import Proposals, Proposer
from gengine.lm.english.grammar import DEP, ENDS_SENTENCE
from gengine.lm.pack.automaton import BETWEEN_SENTENCES
from gengine.lm.pack.tables import GAP
from gengine.runtime.arrays import Array, Bools, Floats, Ints, best_per_group, mix
from gengine.scorers.generation.base import PER_DECADE
from gengine.scorers.generation.syntax import usage_values
from gengine.search import Expansion

# The look-ahead is over tags, so it overstates what the words to come will cost.
_FUTURE_DISCOUNT = 0.7
_EDGES_PER_WORD = 2
# The easy ways to go on, which an n-gram model would take every time: nouns piled on nouns, and one more preposition.
_DEPENDENCY_ODDS = np.array([{"compound": -1.5, "nmod": -0.5, "obl": -0.6}.get(name, 0) for name in DEP])


class OpenTextSpace:
    """A group is one blank's lines that owe the same number of required entries, so that all make progress."""

    def __init__(
        self,
        brief: Brief,
        rules: Rules,
        printer: Printer,
        battery: LineBattery,
        blanks: Prefixes,
        lookahead: Lookahead,
        proposers: list[Proposer],
        breadth: int,
    ) -> None:
        self._lexicon, self._required, self._rules, self._battery = brief.lexicon, brief.goals.required, rules, battery
        self._blanks, self._lookahead, self._proposers, self._breadth = blanks, lookahead, proposers, breadth
        self._automaton = lookahead.transitions.automaton
        self._takes_no_mark = brief.goals.inside_a_phrase | ~printer.takes_mark
        first_typed = brief.lexicon.first_typed
        self._rest = np.zeros((len(brief.lexicon.typed) + 1, blanks.words.shape[1] + 1), dtype=int)
        """For a typed word that opens a phrase, the words after it. The last row serves all other words."""
        for option in (option for requirement in brief.requirements for option in requirement.options):
            rest = [words[0] for words in option[1 : self._rest.shape[1] + 1]]
            self._rest[np.array(option[0]) - first_typed, : len(rest)] = rest
        lengths, rows, self._layout = np.unique(blanks.length, return_index=True, return_inverse=True)
        self._columns = [lookahead.columns(blanks, row) for row in rows]
        self._future = np.stack([lookahead.table(columns, lengths.max()) for columns in self._columns])

    def start(self) -> Prefixes:
        return self._blanks

    def finished(self, batch: Prefixes) -> Bools:
        return batch.written == batch.length

    def keys(self, batch: Prefixes) -> Array | None:
        """Not quite the whole future: recombining lines that end alike keeps the beam varied."""
        ending = self._lexicon.token[batch.words[:, max(batch.column - 2, 0) : batch.column]]
        return mix(batch.state, batch.owed, *ending.T, *(total.so_far(batch) for total in self._rules.totals))

    def extend(self, batch: Prefixes) -> Expansion[Prefixes]:
        column, automaton, lookahead = batch.column, self._automaton, self._lookahead
        offers = Proposals.merged([offer for proposer in self._proposers for offer in proposer.propose(batch)])
        rows, words, estimates = self._possible(batch, offers)
        index, edge, how = lookahead.transitions.edges(batch.state[rows], words, lookahead.insistent[words])
        row, word = rows[index], words[index]

        layout = self._layout[batch.blank[row]]
        mark, odds = self._marks(layout, column, word, edge)
        odds *= ODDS_BY_HOW_FOUND[how]
        target = np.where(ENDS_SENTENCE[mark], BETWEEN_SENTENCES, automaton.target[edge]).astype(int)
        future = self._future[layout, column + 1, target]
        if column:
            future = future - self._future[layout, column, batch.state[row]]
        with np.errstate(divide="ignore"):
            gain = np.log10(odds) + automaton.choice[edge] + _DEPENDENCY_ODDS[automaton.dependency[edge]]
        gain += _FUTURE_DISCOUNT * future

        kept = np.flatnonzero(gain > -np.inf)
        estimate = estimates[index[kept]] + self._battery.weight("grammar") * PER_DECADE * gain[kept]
        usage = automaton.usage[edge[kept]]
        estimate += self._battery.weight("valency") * usage_values(self._lexicon, word[kept], usage)
        best = best_per_group(index[kept], estimate, _EDGES_PER_WORD)
        kept, estimate = kept[best], estimate[best]
        is_typed = word[kept] >= self._lexicon.first_typed
        kept = kept[best_per_group(row[kept] * 2 + is_typed, estimate, self._breadth)]

        children = self._written(batch.take(row[kept]), word[kept], mark[kept], edge[kept])
        children.state[:] = target[kept]
        children.path_odds[:] += gain[kept]
        children.forced[:] += odds[kept] < ODDS_BY_HOW_FOUND[BY_TAG]
        return Expansion(row[kept], word[kept], children)

    def _marks(self, layout: Ints, column: int, word: Ints, edge: Ints) -> tuple[Array, Floats]:
        """The mark after each word, and the odds of the edge with it."""
        wanted = np.array([columns[min(column, len(columns) - 1)].mark for columns in self._columns])
        mark = self._automaton.mark[edge]
        odds = np.stack([mark_odds(int(mark)) for mark in wanted])[layout, mark]
        odds *= ~self._takes_no_mark[word] | (mark == 0) | (wanted[layout] > 0)
        mark = np.where(wanted[layout] == FREE, mark, wanted[layout])
        # Only a typed word may close a sentence that the grammar finds unfinished.
        is_whole = self._automaton.target[edge] == BETWEEN_SENTENCES
        return mark, odds * (self._lookahead.insistent[word] | ~ENDS_SENTENCE[mark] | is_whole)

    def _phrase_of(self, words: Ints) -> Ints:
        return self._rest[np.maximum(words - self._lexicon.first_typed, -1)]

    def _possible(self, batch: Prefixes, proposals: Proposals) -> Proposals:
        """Drop what the rules would refuse anyway, before it takes a better word's place."""
        (rows, words, estimates), rules, column = proposals, self._rules, batch.column
        fits = rules.fits_position(words, np.array(column), batch.length[rows])
        is_fixed = batch.words[rows, column] != GAP
        fits &= (self._required[words] > 0) | (rules.room.needed(batch.owed) < batch.gaps)[rows] | is_fixed
        if rules.meter:
            fits &= rules.meter.continues(batch.words[:, :column], rows, words)
        for total in rules.totals:
            fits &= is_fixed | total.completes(batch, rows, words)
        if self._rest.any():
            phrases = np.flatnonzero(self._phrase_of(words)[:, 0])
            ahead = np.pad(batch.words[rows[phrases], column + 1 :], ((0, 0), (0, column + 2)))
            fits[phrases] &= ((self._phrase_of(words[phrases]) == 0) | (ahead == GAP)).all(axis=1)
        return Proposals(rows[fits], words[fits], estimates[fits])

    def _written(self, lines: Prefixes, words: Ints, marks: Array, edges: Ints) -> Prefixes:
        """`lines` are copies, and are changed in place. A phrase's first word brings the rest with it."""
        column = lines.column
        owed = lines.owed & ~np.where(lines.words[:, column] == GAP, self._required[words], 0)
        lines.words[:, column], lines.marks[:, column] = words, marks
        if self._rest.any():
            rest = self._phrase_of(words)[:, : lines.words.shape[1] - column - 1]
            lines.words[:, column + 1 :] = np.where(rest, rest, lines.words[:, column + 1 :])
        lines.usages[:, column] = self._automaton.usage[edges]
        add_arcs(lines, lines.recent, column, self._automaton.dependency[edges], self._lexicon)
        return replace(lines, group=lines.blank * 64 + np.bitwise_count(owed), owed=owed, written=lines.written + 1)
