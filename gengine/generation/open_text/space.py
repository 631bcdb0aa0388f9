"""Extends a line by one word, one edge of the automaton and one mark."""

from dataclasses import replace

import numpy as np

from gengine.generation.neural.reader import NeuralReader
from gengine.generation.open_text.lookahead import BY_TAG, FREE, FROM_ANYWHERE, Column, Lookahead, mark_odds
from gengine.generation.open_text.proposals import Proposals, Successions
from gengine.generation.open_text.reader import Reader
from gengine.generation.open_text.state import OpenLines, add_arcs
from gengine.generation.request import Request
from gengine.lm.english.grammar import DEP, ENDS_SENTENCE, PREPOSITIONS, REL
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.automaton import ANYWHERE, BETWEEN_SENTENCES
from gengine.lm.pack.tables import GAP
from gengine.runtime.arrays import Array, Bools, Floats, Ints, best_per_group, expand_runs, mix
from gengine.scorers.generation.coherence import Coherence
from gengine.scorers.generation.neural import Neural
from gengine.scorers.generation.syntax import usage_values
from gengine.search.protocols import Expansion

_LOOKAHEAD_WEIGHT = 0.7
_USAGE_WEIGHT = 3.5
_NEURAL_WEIGHT = 4.0
_COHERENCE_WEIGHT = 1.4
_EDGES_PER_WORD = 2
# The easy ways to go on, which an n-gram model would take every time: nouns piled on nouns, and one more preposition.
_DEPENDENCY_COSTS = np.array([{"compound": 1.5, "nmod": 0.5, "obl": 0.6}.get(name, 0) for name in DEP])


class OpenTextSpace:
    """A group is one strand's lines that owe the same number of required entries, so that all make progress."""

    def __init__(
        self, request: Request, strands: Lines, lookahead: Lookahead, appeal: Floats, breadth: int, spread: int
    ) -> None:
        self._request, self._strands, self._lookahead = request, strands, lookahead
        self._breadth = breadth * spread
        self._automaton, self._appeal = request.pack.layers[0].automaton, appeal
        lexicon = request.lexicon
        readings = [np.zeros(0, dtype=int)] * len(lexicon.typed)
        self._rest = np.zeros((len(lexicon.typed) + 1, strands.words.shape[1] + 1), dtype=int)
        """For a typed word that opens a phrase, the words after it. The last row serves all other words."""
        self._joined = request.joined | ~request.printer.takes_mark
        for option in (option for requirement in request.requirements for option in requirement.options):
            for words in option:
                for word in words:
                    readings[word - lexicon.first_typed] = np.array(words)
            rest = [words[0] for words in option[1 : self._rest.shape[1] + 1]]
            self._rest[np.array(option[0]) - lexicon.first_typed, : len(rest)] = rest
        self._successions = Successions(request, appeal, readings, spread)
        coherence = request.scorers.get("coherence")
        self._reader = Reader(coherence) if isinstance(coherence, Coherence) else None
        neural = request.scorers.get("neural")
        self._neural = NeuralReader(request, neural) if isinstance(neural, Neural) else None
        self._prepositions = np.full(len(lexicon), REL["other"])
        for preposition in PREPOSITIONS:
            self._prepositions[list(lexicon.spelled(preposition))] = REL[f"prep:{preposition}"]

        lengths, rows, self._layout = np.unique(strands.length, return_index=True, return_inverse=True)
        self._columns: list[tuple[Column, ...]] = [lookahead.columns(strands, row, readings) for row in rows]
        self._odds = np.stack([lookahead.table(columns, lengths.max()) for columns in self._columns])

    def start(self) -> OpenLines:
        strands, size = self._strands, len(self._strands)
        zeros, blank = np.zeros(size, dtype=int), np.zeros(strands.words.shape, dtype=np.uint8)
        return OpenLines(
            np.arange(size), strands.words, strands.marks, strands.length, strands.owed, strands.skeletons,
            column=zeros, forced=zeros, parent=zeros,
            strand=np.arange(size), state=zeros + BETWEEN_SENTENCES, gain=np.zeros(size),
            recent=np.tile([-1, -1, -1, REL["other"], 0], (size, 1)), heads=blank, relations=blank, usage=blank,
        )  # fmt: skip

    def finished(self, batch: OpenLines) -> Bools:
        return batch.column == batch.length

    def keys(self, batch: OpenLines) -> Array:
        """Not quite the whole future: merging lines that end alike keeps the beam varied."""
        column = int(batch.column.max(initial=1))
        ending = self._request.lexicon.token[batch.words[:, max(column - 2, 0) : column]]
        return mix(batch.state, batch.owed, *ending.T, *(total.so_far(batch) for total in self._request.rules.totals))

    def extend(self, batch: OpenLines) -> Expansion[OpenLines]:
        column, automaton, lexicon = int(batch.column[0]), self._automaton, self._request.lexicon
        offers = self._successions.propose(batch, column)
        if self._neural:
            self._neural.advance(batch, column)
            offers.append(self._neural.propose(batch, column))
        proposals = self._possible(batch, column, Proposals.merged(offers))
        source, edge, ways = self._edges(batch, proposals)
        row, word, mark = proposals.rows[source], proposals.words[source], automaton.mark[edge]

        layout = self._layout[batch.strand[row]]
        wanted = np.array([columns[min(column, len(columns) - 1)].mark for columns in self._columns])
        odds = np.stack([mark_odds(int(mark)) for mark in wanted])[layout, mark]
        odds *= ~self._joined[word] | (mark == 0) | (wanted[layout] > 0)
        mark = np.where(wanted[layout] == FREE, mark, wanted[layout])
        # Only a typed word may close a sentence that the grammar finds unfinished.
        odds *= self._lookahead.insistent[word] | ~ENDS_SENTENCE[mark] | (automaton.target[edge] == BETWEEN_SENTENCES)
        target = np.where(ENDS_SENTENCE[mark], BETWEEN_SENTENCES, automaton.target[edge])
        with np.errstate(divide="ignore"):
            gain = (
                np.log10(odds * ways)
                + automaton.choice[edge]
                + _USAGE_WEIGHT * usage_values(lexicon, word, automaton.usage[edge])
            )
        gain -= _DEPENDENCY_COSTS[automaton.dependency[edge]]
        forced = odds * ways < BY_TAG
        if self._reader:
            likelihood, after_word = self._reader.read(batch, column, proposals.rows, proposals.words)
            gain += _COHERENCE_WEIGHT * (likelihood[source] + after_word[source, mark])
        if self._neural:
            gain += _NEURAL_WEIGHT * self._neural.gains(proposals.rows, proposals.words)[source]
        before = self._odds[layout, column, batch.state[row]] if column else 0
        gain += _LOOKAHEAD_WEIGHT * (self._odds[layout, column + 1, target] - before)

        estimate = gain + proposals.guess[source] + self._appeal[word]
        live = np.flatnonzero(estimate > -np.inf)
        live = live[best_per_group(source[live], estimate[live], _EDGES_PER_WORD)]
        live = live[best_per_group(row[live] * 2 + (word[live] >= lexicon.first_typed), estimate[live], self._breadth)]
        row, word, edge = row[live], word[live], edge[live]

        children = batch.take(row)
        owed = children.owed & ~np.where(children.words[:, column] == GAP, self._request.goals.required[word], 0)
        self._write(children, column, word)
        children.marks[:, column], children.usage[:, column] = mark[live], automaton.usage[edge]
        add_arcs(children, column, automaton.dependency[edge], lexicon, self._prepositions)
        group = children.strand * 64 + np.bitwise_count(owed)
        children = replace(
            children,
            group=group,
            owed=owed,
            column=children.column + 1,
            state=target[live].astype(int),
            gain=gain[live],
            parent=row,
            forced=children.forced + forced[live],
        )
        return Expansion(row, word, children)

    def _phrase_of(self, words: Ints) -> Ints:
        return self._rest[
            np.where(words >= self._request.lexicon.first_typed, words - self._request.lexicon.first_typed, -1)
        ]

    def _possible(self, batch: OpenLines, column: int, proposals: Proposals) -> Proposals:
        """Drop what the rules would refuse anyway, before it takes a better word's place."""
        rows, words, _ = proposals
        rules, required = self._request.rules, self._request.goals.required[words]
        fits = rules.fits_position(words, np.array(column), batch.length[rows])
        open_place = batch.words[rows, column] == GAP
        fits &= (required > 0) | (rules.room.needed(batch.owed) < batch.gaps)[rows] | ~open_place
        if rules.meter:
            fits &= rules.meter.continues(batch.words[:, :column], rows, words)
        for total in rules.totals:
            fits &= ~open_place | total.completes(batch, rows, words)
        if len(phrases := np.flatnonzero(self._phrase_of(words)[:, 0])) if self._rest.any() else False:
            rest = self._phrase_of(words[phrases])
            ahead = np.pad(batch.words[rows[phrases], column + 1 :], ((0, 0), (0, column + 2)))
            fits[phrases] &= ((rest == 0) | (ahead == GAP)).all(axis=1)
        return Proposals(rows[fits], words[fits], proposals.guess[fits])

    def _edges(self, batch: OpenLines, proposals: Proposals) -> tuple[Ints, Ints, Floats]:
        """For each way to read a proposed word: the proposal, the edge, and the odds of that way."""
        state, typed = batch.state[proposals.rows], np.flatnonzero(self._lookahead.insistent[proposals.words])
        tags = self._lookahead.tag[proposals.words[typed]]
        source = np.concatenate([np.arange(len(state)), typed, typed])
        states = np.concatenate([state, state[typed], np.full(len(typed), ANYWHERE)])
        first, count = self._automaton.edges(
            states, np.concatenate([self._lookahead.symbol[proposals.words], tags, tags])
        )
        odds = np.repeat([1, BY_TAG, FROM_ANYWHERE], [len(state), len(typed), len(typed)])
        way, offset = expand_runs(count)
        return source[way], first[way] + offset, odds[way]

    def _write(self, lines: OpenLines, column: int, words: Ints) -> None:
        lines.words[:, column] = words
        if self._rest.any():
            rest = self._phrase_of(words)[:, : lines.words.shape[1] - column - 1]
            lines.words[:, column + 1 :] = np.where(rest, rest, lines.words[:, column + 1 :])
