"""Which words to try in a pattern's open slot."""

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief
from gengine.generation.constraints import Rules
from gengine.lm.hypotheses.lines import Swaps
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.runtime.arrays import Floats, Ints, best_per_group, top
from gengine.scorers.generation.base import Echo
from gengine.scorers.generation.syntax import usage_values

_POOL = 250
Context = tuple[int, int, int]
"""A filled neighbour: its lexeme, the relation, and the side of the arc that it is on."""
Slot = tuple[int, tuple[int, ...]]
"""A tag, and the position rules that apply."""


class Proposer:
    """Ranks candidates by a quick estimate, so that the battery sees only a few for each slot."""

    def __init__(self, brief: Brief, rules: Rules, battery: LineBattery, reuse_penalty: Floats, breadth: int) -> None:
        self._lexicon, self._pack, self._rules, self._battery = brief.lexicon, brief.lexicon.pack, rules, battery
        self._breadth, self._echoes, self._meanings = breadth, battery.echoes, brief.goals.meanings
        self._scores = battery.proposal_scores(rules.usable, reuse_penalty)
        if not battery.weight("unusual"):
            # Rare words are more often wrong.
            self._scores += np.float32(0.08) * np.minimum(brief.lexicon.log_frequency + 4.5, 0)
        self._pools: dict[Slot, tuple[Ints, Floats, Ints, Floats]] = {}
        self._lists: dict[tuple[object, ...], tuple[Ints, Floats]] = {}

    def propose(self, batch: PatternLines, column: Ints, contexts: list[list[Context]]) -> tuple[Ints, Ints]:
        """Rows, and a word for each."""
        lexicon, rules = self._lexicon, self._rules
        hints, usage = batch.skeletons.hints[batch.group, column], batch.skeletons.usage[batch.group, column]
        places = batch.skeletons.place[batch.group, column]
        lists, owners = [], []
        slots = zip(hints.tolist(), column.tolist(), batch.length.tolist(), contexts, strict=True)
        for row, (hint, at, length, around) in enumerate(slots):
            slot = (int(lexicon.tag[hint]), rules.rules_at(at, length))
            found = [self._likes(slot, hint), *(self._partners(slot, context) for context in around)]
            for echo, _ in self._echoes:
                sounds = sorted(set(echo.sound[batch.words[row]].tolist()) - {0})
                found += [self._echoes_of(slot, echo, sound) for sound in sounds]
            lists += found
            owners += [row] * len(found)
        rows = np.repeat(owners, [len(words) for words, _ in lists])
        words, support = map(np.concatenate, zip(*lists, strict=True))
        # A word that several neighbours call for adds up their support: the intersection comes first.
        pairs, inverse = np.unique(rows << 32 | words, return_inverse=True)
        rows, words = pairs >> 32, pairs & 0xFFFFFFFF
        estimate = np.bincount(inverse, support) + self._scores[words]
        estimate += self._battery.swap_scores(Swaps(rows, words, hints[rows], places[rows]))
        estimate += self._battery.weight("valency") * usage_values(lexicon, words, usage[rows])
        for echo, weight in self._echoes:
            estimate += 0.5 * weight * echo.between(words, batch.words[rows])
        estimate[words == hints[rows]] = -np.inf
        for total in rules.totals:
            estimate[~total.completes(batch, rows, words)] = -np.inf
        best = best_per_group(rows, estimate, self._breadth)
        best = best[estimate[best] > -np.inf]
        return np.append(np.arange(len(batch)), rows[best]), np.append(hints, words[best])

    def _pool(self, slot: Slot) -> tuple[Ints, Floats, Ints, Floats]:
        """By lexeme, the word that suits such a slot and its score; then the best, with their roles."""
        if slot not in self._pools:
            words = self._pack.inflection[slot[0]]
            scores = self._scores[words]
            for rule in slot[1]:
                scores[~self._rules.at_position[rule].allowed[words]] = -np.inf
            best = top(scores, _POOL)
            self._pools[slot] = words, scores, best, self._pack.role[best]
        return self._pools[slot]

    def _likes(self, slot: Slot, hint: int) -> tuple[Ints, Floats]:
        if (key := (slot, hint)) not in self._lists:
            words, scores, pool, roles = self._pool(slot)
            alike = np.einsum("nd,d->n", roles, self._pack.role[self._lexicon.lexeme[hint]])
            synonyms = self._meanings.synonyms(int(self._lexicon.lexeme[hint]))
            best = np.append(pool[top(scores[pool] + 0.7 * alike, self._reach())], synonyms[scores[synonyms] > -np.inf])
            self._lists[key] = words[best], np.zeros(len(best))
        return self._lists[key]

    def _partners(self, slot: Slot, context: Context) -> tuple[Ints, Floats]:
        if (key := (slot, context)) not in self._lists:
            words, scores, _, _ = self._pool(slot)
            lexemes, strength = self._pack.partners(*context)
            best = top(scores[lexemes] + 0.5 * strength, self._reach())
            share = 1 if self._pack.content[context[0]] else 0.3
            self._lists[key] = words[lexemes[best]], share * (0.4 + 0.4 * strength[best])
        return self._lists[key]

    def _echoes_of(self, slot: Slot, echo: Echo, sound: int) -> tuple[Ints, Floats]:
        if (key := (slot, echo, sound)) not in self._lists:
            words, scores, _, _ = self._pool(slot)
            alike = np.flatnonzero(echo.sound[words] == sound)
            best = alike[top(scores[alike], self._breadth)]
            self._lists[key] = words[best], np.zeros(len(best))
        return self._lists[key]

    def _reach(self) -> int:
        """Sounds and exact sizes rule out most words, so they need longer lists."""
        rules = self._rules
        return self._breadth * (6 if self._echoes or rules.meter or any(t.size.min for t in rules.totals) else 2)
