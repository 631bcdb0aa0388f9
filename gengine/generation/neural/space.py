"""Extends a line by one token: more of a word, the start of the next, a mark, or the end of the line."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.neural.hypotheses import TokenLines
from gengine.generation.neural.lookahead import NO_WORD, Lookahead
from gengine.generation.neural.trie import WordTrie
from gengine.lm.english.grammar import COMMA, ENDS_SENTENCE, MARKS, NO_MARK, QUESTION
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.neural.tree import LONGEST_ANSWER, ROOT
from gengine.runtime.arrays import Array, Bools, Floats, Ints, count_rows, mix, top
from gengine.search import Expansion

_BREADTH, _FIRST_BREADTH = 10, 60
_TOKENS_OF_AN_OPENING = 2


class TokenSpace:
    """A group is the lines with one opening that owe as many required entries, so that the beam spreads over both."""

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, blanks: Lines) -> None:
        self._brief, self._rules, self._printer, self._blanks = brief, rules, printer, blanks
        self._answers = brief.goals.answers
        self._trie = WordTrie.of(brief, rules, self._answers.model)
        self._lookahead = Lookahead(brief, rules, printer, blanks, self._trie)
        self.effort = np.inf
        """How many more tokens the model may read. After that, lines can only end."""
        self._branches = lru_cache(maxsize=1000)(self._trie.branches)
        pieces = self._answers.model.pieces
        self._marks = {mark: tokens[0] for mark, tokens in enumerate(pieces(list(MARKS))) if len(tokens) == 1}
        # Some tokenizers have one token for a mark and the end of the line.
        endings = enumerate(pieces([f"{mark}\n" for mark in MARKS]))
        self._endings = {mark: tokens[0] for mark, tokens in endings if len(tokens) == 1}
        self._may_close = ENDS_SENTENCE.copy()
        if printer.ending:
            self._may_close &= (np.arange(len(MARKS)) == QUESTION) == ("?" in printer.ending)
        elif rules.surroundings.runs_on:
            self._may_close[[NO_MARK, COMMA]] = True

    def start(self) -> TokenLines:
        self._step, zero = 0, np.zeros(1, dtype=int)
        blank = self._blanks.take(zero)
        return TokenLines(
            zero, 0 * blank.words, 0 * blank.marks, zero, blank.owed, node=zero + ROOT, start=zero, end=zero,
            depth=zero, recent=np.zeros((1, 3), dtype=int), is_over=zero > 0, log_probability=np.zeros(1),
            log_share=np.zeros(1), prospect=np.zeros(1), opening=zero,
        )  # fmt: skip

    def finished(self, batch: TokenLines) -> Bools:
        return batch.is_over

    def keys(self, batch: TokenLines) -> Array:
        """Not quite the whole future: recombining lines that end alike keeps the beam varied."""
        return mix(batch.owed, batch.is_over, *batch.recent.T, *(total.so_far(batch) for total in self._rules.totals))

    def extend(self, batch: TokenLines) -> Expansion[TokenLines]:
        self._step, self.effort = self._step + 1, self.effort - len(batch)
        rows = np.arange(len(batch) if self._step < LONGEST_ANSWER else 0)
        inside, between = rows[batch.depth[rows] > 0], rows[batch.depth[rows] == 0]
        # One pass of the model serves every move.
        self._answers.read(batch.node.tolist())
        odds = self._lookahead.odds(batch.take(inside))
        closing, closed = self._with_whole_words(batch.take(inside), odds)
        ready, ready_rows = TokenLines.join([batch.take(between), closed]), np.append(between, inside[closing])
        going_on = np.arange(len(ready) if self.effort > 0 else 0)
        going = ready.take(going_on)
        moves = [
            (inside, self._spelt_on(batch.take(inside), odds)),
            (ready_rows[going_on], self._spelt_on(self._at_a_root(going), self._lookahead.odds(going))),
            *((inside[closing], move) for move in self._marked(closed)),
            *((ready_rows, move) for move in self._ended(ready)),
        ]
        parents = np.concatenate([origins[move.parents] for origins, move in moves])
        tokens = np.concatenate([move.moves for _, move in moves])
        return Expansion(parents, tokens, self._after(TokenLines.join([move.children for _, move in moves]), tokens))

    def _after(self, lines: TokenLines, tokens: Ints) -> TokenLines:
        opening = lines.opening
        if self._step <= _TOKENS_OF_AN_OPENING:
            opening = (mix(opening, tokens) >> np.uint64(40)).astype(int)
        return replace(
            lines,
            group=opening * 64 + np.bitwise_count(lines.owed),
            opening=opening,
            node=self._answers.children(lines.node, tokens),
            recent=np.column_stack([lines.recent[:, 1:], tokens]),
            log_probability=lines.log_probability + self._answers.following(lines.node, tokens),
        )

    def _with_whole_words(self, lines: TokenLines, odds: Floats) -> tuple[Ints, TokenLines]:
        """The rows whose tokens spell an entry that may stand there, and those lines with it."""
        rows, entries = [], []
        for row in range(len(lines)):
            whole = np.array(self._trie.whole(lines.start[row], lines.end[row], lines.depth[row]), dtype=int)
            for best in top(odds[row, self._lookahead.class_of[whole]], 1):
                rows.append(row)
                entries.append(whole[best])
        closed, added = lines.take(np.array(rows, dtype=int)), self._trie.words[entries]
        at, offset = np.nonzero(added)
        closed.words[at, closed.length[at] + offset] = added[at, offset]
        owed = closed.owed & ~self._brief.goals.required[added[:, 0]]
        length = closed.length + count_rows(added > 0)
        return np.array(rows, dtype=int), replace(closed, length=length, owed=owed, depth=0 * closed.depth)

    def _at_a_root(self, lines: TokenLines) -> TokenLines:
        opens = ENDS_SENTENCE[_last_marks(lines)] | (lines.length == 0)
        start, end = self._trie.roots[opens.astype(int)].T
        return replace(lines, start=start, end=end)

    def _spelt_on(self, lines: TokenLines, odds: Floats) -> Expansion[TokenLines]:
        """Each line's best next tokens. A token's prospect is the mean over the words under it, by their shares."""
        trie, found = self._trie, [np.zeros((6, 0))]
        for row, (start, end, depth) in enumerate(zip(lines.start, lines.end, lines.depth, strict=True)):
            tokens, starts, ends = self._branches(start, end, depth)
            if not len(tokens):
                continue
            share = trie.share[start:end]
            chances = np.exp(odds[row])[self._lookahead.class_of[start:end]] * share
            mass = np.add.reduceat(share, starts - start)
            with np.errstate(divide="ignore"):
                prospect = np.log(np.add.reduceat(chances, starts - start) / mass)
            promise = self._answers.following(lines.node[row : row + 1], tokens) + prospect
            best = top(promise, _FIRST_BREADTH if self._step == 1 else _BREADTH)
            columns = (tokens, starts, ends, prospect, np.log(mass / share.sum()))
            found.append(np.array([np.full(len(best), row), *(column[best] for column in columns)]))
        table = np.concatenate(found, axis=1)
        (rows, tokens, starts, ends), (prospect, log_share) = table[:4].astype(int), table[4:]
        lines = lines.take(rows)
        changes = {"depth": lines.depth + 1, "prospect": prospect, "log_share": lines.log_share + log_share}
        return Expansion(rows, tokens, replace(lines, start=starts, end=ends, **changes))

    def _with_mark(self, lines: TokenLines, mark: int) -> tuple[Ints, TokenLines]:
        """The rows that can take it, and those lines with it."""
        has_room = (_last_marks(lines) == 0) & self._printer.takes_mark[lines.word_at(-1)]
        marked = lines.take(rows := np.flatnonzero((has_room | (mark == 0)) & (lines.length > 0)))
        marked.marks[np.arange(len(marked)), marked.length - 1] |= mark
        return rows, marked

    def _marked(self, lines: TokenLines) -> Iterator[Expansion[TokenLines]]:
        for mark, token in self._marks.items():
            rows, marked = self._with_mark(lines, mark)
            (prospect,) = self._lookahead.odds(marked, np.array([NO_WORD])).T
            kept = np.flatnonzero(prospect > -np.inf)
            yield Expansion(rows[kept], np.full(len(kept), token), replace(marked, prospect=prospect).take(kept))

    def _ended(self, lines: TokenLines) -> Iterator[Expansion[TokenLines]]:
        for mark, token in self._endings.items():
            rows, ended = self._with_mark(lines, mark)
            kept = np.flatnonzero(self._may_close[_last_marks(ended)] & (ended.owed == 0))
            ended = replace(ended, is_over=~ended.is_over, prospect=np.zeros(len(ended)))
            yield Expansion(rows[kept], np.full(len(kept), token), ended.take(kept))


def _last_marks(lines: Lines) -> Array:
    return lines.marks[np.arange(len(lines)), lines.length - 1]
