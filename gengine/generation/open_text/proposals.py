"""Which words to try next."""

from typing import NamedTuple, Protocol

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief
from gengine.generation.constraints import Rules
from gengine.generation.open_text.hypotheses import Prefixes
from gengine.lm.english.grammar import ENDS_SENTENCE
from gengine.lm.pack.tables import GAP, MARK_WORDS, START
from gengine.runtime.arrays import Floats, Ints, top
from gengine.scorers.generation.base import PER_DECADE

_AFTER_TWO, _AFTER_ONE, _ANYWHERE = 10, 14, 6
_BACK_OFF = 0.5
_TYPED_ODDS = -1.5
_BRIDGES = 6


class Proposals(NamedTuple):
    rows: Ints
    words: Ints
    estimates: Floats
    """About what each word will add to its row's score, by the battery's weights."""

    @classmethod
    def merged(cls, offers: list["Proposals"]) -> "Proposals":
        """Each word once a row, as first offered."""
        rows, words, estimates = map(np.concatenate, zip(*offers, strict=True))
        _, first = np.unique(rows << 32 | words, return_index=True)
        return cls(rows[first], words[first], estimates[first])


class Proposer(Protocol):
    def propose(self, batch: Prefixes) -> list[Proposals]: ...


class Successions:
    """Words seen after the last two tokens or the last one, and a few that suit the spec anywhere."""

    def __init__(self, brief: Brief, rules: Rules, battery: LineBattery, reuse_penalty: Floats, spread: int) -> None:
        self._lexicon, self._readings, self._rules, self._spread = brief.lexicon, brief.readings, rules, spread
        self._per_decade = np.float32(PER_DECADE * battery.weight("fluency"))
        self._scores = battery.proposal_scores(rules.usable, reuse_penalty)
        self._masked: dict[tuple[int, ...], Floats] = {(): self._scores}
        self._lists: dict[tuple[object, ...], tuple[Ints, Floats]] = {}
        self._openers = [
            np.array([word for option in requirement.options for word in option[0]])
            for requirement in brief.requirements
        ]
        self._bridges: dict[int, Ints] = {}

    def propose(self, batch: Prefixes) -> list[Proposals]:
        column = batch.column
        last, earlier = self._context(batch, column)
        following = batch.words[:, column + 1] if column + 1 < batch.words.shape[1] else np.zeros(len(batch), dtype=int)
        # Many rows differ only in their syntax or in earlier words.
        cells = np.column_stack([batch.length, batch.words[:, column], following, earlier, last])
        keys = list(map(tuple, cells.tolist()))
        found = {key: self._candidates(column, *key) for key in dict.fromkeys(keys)}
        words, estimates = zip(*map(found.__getitem__, keys), strict=True)
        rows = np.arange(len(batch)).repeat(list(map(len, words)))
        offers = [Proposals(rows, np.concatenate(words), np.concatenate(estimates))]
        for bit, openers in enumerate(self._openers):
            if len(due := np.flatnonzero((batch.owed >> bit & 1) & (batch.words[:, column] == GAP))):
                opening = np.append(openers, self._leading_to(int(openers[0]))[:3])
                offers.append(Proposals(due.repeat(len(opening)), *self._typed(np.tile(opening, len(due)))))
        return offers

    def _candidates(
        self, column: int, length: int, fixed: int, following: int, earlier: int, last: int
    ) -> tuple[Ints, Floats]:
        if fixed != GAP:
            return self._typed(self._readings[fixed])
        rules, place = self._rules, self._rules.rules_at(column, length)
        must_fit_exactly = column == length - 1 and (rules.meter or any(total.size.min for total in rules.totals))
        reach = max(self._spread, 6 if must_fit_exactly else 2 if rules.meter else 1)
        contexts = [(earlier, last), (0, last), (0, 0)] if earlier else [(0, last), (0, 0)]
        lists = [self._list(context, place, reach) for context in contexts]
        lists += [self._typed(rules.scarce[at]) for at in place if at in rules.scarce]
        if following >= self._lexicon.first_typed:
            lists.append(self._typed(self._leading_to(following)))
        words, estimates = zip(*lists, strict=True)
        return np.concatenate(words), np.concatenate(estimates)

    def _context(self, batch: Prefixes, column: int) -> tuple[Ints, Ints]:
        """The last token and the one before it; 0 where there is none."""
        token = self._lexicon.token
        last, earlier = np.full(len(batch), START), np.zeros(len(batch), dtype=int)
        for at in range(max(column - 2, 0), column):
            word, mark = token[batch.words[:, at]].astype(int), batch.marks[:, at]
            last, earlier = np.where(mark, MARK_WORDS[mark], word), np.where(mark, word, last)
            last[ENDS_SENTENCE[mark]], earlier[ENDS_SENTENCE[mark]] = START, 0
        return last, earlier

    def _typed(self, words: Ints) -> tuple[Ints, Floats]:
        return words, np.full(len(words), self._per_decade * _TYPED_ODDS)

    def _leading_to(self, typed: int) -> Ints:
        """The words that most often come just before a typed one, so that the line can reach it smoothly."""
        if typed not in self._bridges:
            lexicon, pack = self._lexicon, self._lexicon.pack
            tokens, odds = pack.layers[0].successors.before(int(lexicon.like[typed]))
            tokens = tokens[
                top(self._per_decade * (lexicon.log_frequency[tokens] + odds) + self._scores[tokens], _BRIDGES)
            ]
            usual = [max(pack.find(pack.text[token]), key=pack.count.__getitem__) for token in tokens.tolist()]
            self._bridges[typed] = np.array([word for word in usual if self._scores[word] > -np.inf], dtype=int)
        return self._bridges[typed]

    def _list(self, context: tuple[int, int], place: tuple[int, ...], reach: int) -> tuple[Ints, Floats]:
        if (key := (context, place, reach)) not in self._lists:
            if place not in self._masked:
                allowed = np.logical_and.reduce([self._rules.at_position[at].allowed for at in place])
                self._masked[place] = np.where(allowed, self._scores, -np.inf)
            scores = self._masked[place]
            if any(context):
                words, odds = self._lexicon.pack.successors(*context)
                odds, size = (odds, _AFTER_TWO) if context[0] else (odds - _BACK_OFF, _AFTER_ONE)
                estimates = self._per_decade * odds + scores[words]
                best = top(estimates, size * reach)
            else:
                # Where a mask leaves few successors, this list has to carry the line.
                words, odds = np.arange(len(scores)), self._per_decade * (self._lexicon.log_frequency - _BACK_OFF)
                estimates, size = odds + scores, _ANYWHERE * reach * (4 if place or self._rules.anywhere else 1)
                best = np.union1d(top(estimates, size), top(0.3 * odds + scores, size))
            self._lists[key] = words[best].astype(int), estimates[best]
        return self._lists[key]
