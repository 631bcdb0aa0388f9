"""Which words to try next."""

from typing import NamedTuple

import numpy as np

from gengine.generation.open_text.state import OpenLines
from gengine.generation.request import Request
from gengine.lm.english.grammar import ENDS_SENTENCE
from gengine.lm.pack.tables import GAP, MARK_WORDS, START
from gengine.runtime.arrays import Floats, Ints, top

_AFTER_TWO, _AFTER_ONE, _ANYWHERE = 10, 14, 6
_BACK_OFF = 0.5
_TYPED_GUESS = -1.5
_BRIDGES = 6


class Proposals(NamedTuple):
    rows: Ints
    words: Ints
    guess: Floats
    """About log10 of each word's probability."""

    @classmethod
    def merged(cls, offers: list["Proposals"]) -> "Proposals":
        """Each word once a row, as first offered."""
        rows, words, guess = map(np.concatenate, zip(*offers, strict=True))
        _, first = np.unique(rows << 32 | words, return_index=True)
        return cls(rows[first], words[first], guess[first])


class Successions:
    """Words seen after the last two tokens or the last one, and a few that suit the spec anywhere."""

    def __init__(self, request: Request, appeal: Floats, readings: list[Ints], spread: int) -> None:
        self._request, self._readings, self._spread = request, readings, spread
        self._appeal = np.where(request.rules.usable, appeal, -np.inf).astype(np.float32)
        self._masked: dict[tuple[int, ...], Floats] = {(): self._appeal}
        self._lists: dict[tuple[object, ...], tuple[Ints, Floats]] = {}
        self._openers = [
            (bit, np.array([word for option in requirement.options for word in option[0]]))
            for bit, requirement in enumerate(request.requirements)
        ]
        self._bridges: dict[int, Ints] = {}

    def propose(self, batch: OpenLines, column: int) -> list[Proposals]:
        rules, first_typed = self._request.rules, self._request.lexicon.first_typed
        last, earlier = self._context(batch, column)
        lists, owners = [], []
        following = batch.words[:, column + 1] if column + 1 < batch.words.shape[1] else np.zeros(len(batch), dtype=int)
        places = {length: rules.rules_at(column, length) for length in np.unique(batch.length).tolist()}
        exact = rules.meter or any(total.size.min for total in rules.totals)
        cells = (batch.words[:, column], following, last, earlier, batch.length)
        for row, (fixed, after, one, two, length) in enumerate(zip(*(cell.tolist() for cell in cells), strict=True)):
            if fixed != GAP:
                found = [self._typed(self._readings[fixed - first_typed])]
            else:
                reach = max(self._spread, 6 * bool(exact and column == length - 1), 2 * bool(rules.meter))
                found = [
                    self._list(context, places[length], reach) for context in ((two, one), (0, one), (0, 0))[two == 0 :]
                ]
                found += [self._typed(self._leading_to(after))] if after >= first_typed else []
                found += [self._typed(rules.scarce[at]) for at in places[length] if at in rules.scarce]
            lists += found
            owners += [row] * len(found)
        rows = np.repeat(owners, [len(words) for words, _ in lists])
        parts = [(rows, *map(np.concatenate, zip(*lists, strict=True)))]
        for bit, words in self._openers:
            due = np.flatnonzero((batch.owed >> bit & 1) & (batch.words[:, column] == GAP))
            if len(due):
                words = np.append(words, self._leading_to(int(words[0]))[:3])
                parts.append(
                    (np.repeat(due, len(words)), np.tile(words, len(due)), np.full(len(due) * len(words), _TYPED_GUESS))
                )
        return [Proposals(*part) for part in parts]

    def _context(self, batch: OpenLines, column: int) -> tuple[Ints, Ints]:
        """The last token and the one before it; 0 where there is none."""
        token = self._request.lexicon.token
        last, earlier = np.full(len(batch), START), np.zeros(len(batch), dtype=int)
        for at in range(max(column - 2, 0), column):
            word, mark = token[batch.words[:, at]].astype(int), batch.marks[:, at]
            last, earlier = np.where(mark, MARK_WORDS[mark], word), np.where(mark, word, last)
            last[ENDS_SENTENCE[mark]], earlier[ENDS_SENTENCE[mark]] = START, 0
        return last, earlier

    @staticmethod
    def _typed(words: Ints) -> tuple[Ints, Floats]:
        return words, np.full(len(words), _TYPED_GUESS)

    def _leading_to(self, typed: int) -> Ints:
        """The words that most often come just before a typed one, so that the line can reach it smoothly."""
        if typed not in self._bridges:
            lexicon = self._request.lexicon
            table = lexicon.pack.layers[0].successors
            singles = int(table.contexts.searchsorted(np.uint32(1 << 16)))
            at = np.flatnonzero(table.words[: table.starts[singles]] == lexicon.typed[typed - lexicon.first_typed].like)
            before = table.contexts[table.starts.searchsorted(at.astype(np.uint32), "right") - 1].astype(int)
            seen = lexicon.log_frequency[before] - table.surprise[at] / table.steps_per_decade + self._appeal[before]
            tokens = before[top(seen, _BRIDGES)].tolist()
            usual = [
                max(lexicon.pack.find(lexicon.text(token)), key=lambda w: lexicon.pack.count[w]) for token in tokens
            ]
            self._bridges[typed] = np.array([word for word in usual if self._appeal[word] > -np.inf], dtype=int)
        return self._bridges[typed]

    def _list(self, context: tuple[int, int], place: tuple[int, ...], reach: int) -> tuple[Ints, Floats]:
        if (key := (context, place, reach)) not in self._lists:
            if place not in self._masked:
                allowed = np.logical_and.reduce([self._request.rules.at_position[at].allowed for at in place])
                self._masked[place] = np.where(allowed, self._appeal, -np.inf)
            appeal = self._masked[place]
            if any(context):
                words, guess = self._request.pack.successors(*context)
                guess, size = (guess, _AFTER_TWO) if context[0] else (guess - _BACK_OFF, _AFTER_ONE)
                best = top(guess + appeal[words], size * reach)
            else:
                # Where a mask leaves few successors, this list has to carry the line.
                words, guess = np.arange(len(appeal)), self._request.lexicon.log_frequency - _BACK_OFF
                size = _ANYWHERE * reach * (4 if place or self._request.rules.anywhere else 1)
                best = np.union1d(top(guess + appeal, size), top(0.3 * guess + appeal, size))
            self._lists[key] = words[best].astype(int), guess[best]
        return self._lists[key]
