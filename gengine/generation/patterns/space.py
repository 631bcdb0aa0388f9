"""The pattern space: fills the gaps of plans through dependency operators, best-anchored slot first."""

from dataclasses import replace

import numpy as np

from gengine.generation.request import Request
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.operators import AS_CHILD, AS_HEAD
from gengine.lm.pack.tables import GAP, NO_LEXEME
from gengine.runtime.arrays import Array, Bools, Floats, Ints, best_per_group, top
from gengine.scorers.generation.sounds import Echo
from gengine.scorers.generation.syntax import usage_values
from gengine.search.protocols import Expansion

_CONTEXTS_PER_SLOT = 2
_POOL = 250


class PatternSpace:
    """A slot's candidates are its own hint, the partners of its filled neighbours, and the hint's likes."""

    def __init__(self, request: Request, plans: Lines, proposer: "Proposer") -> None:
        self._request, self._plans, self._proposer = request, plans, proposer

    def start(self) -> Lines:
        return self._plans

    def finished(self, batch: Lines) -> Bools:
        return batch.gaps == 0

    def keys(self, batch: Lines) -> None:
        return None

    def extend(self, batch: Lines) -> Expansion[Lines]:
        column, contexts = self._next_slots(batch)
        parents, words = self._proposer.propose(batch, column, contexts)
        children = batch.take(parents)
        children.words[np.arange(len(parents)), column[parents]] = words
        return Expansion(parents, words, replace(children, words=self._request.printer.with_articles(children.words)))

    def _next_slots(self, batch: Lines) -> tuple[Ints, list[list[tuple[int, int, int]]]]:
        """Each row's gap with the most filled neighbours, and the (lexeme, relation, side) of the best of those."""
        lexicon, skeletons = self._request.lexicon, batch.skeletons
        row, layer, child = np.nonzero(skeletons.relations[batch.group])
        head, relation = (table[batch.group[row], layer, child] for table in (skeletons.heads, skeletons.relations))
        row, relation = np.tile(row, 2), np.tile(relation, 2)
        gap, other, side = (np.append(child, head), np.append(head, child), np.repeat([AS_HEAD, AS_CHILD], len(head)))
        neighbour = batch.words[row, other]
        anchors = (batch.words[row, gap] == GAP) & (lexicon.arc_lexeme[neighbour] != NO_LEXEME)
        weight = anchors * (0.3 + lexicon.content[neighbour] + (neighbour >= lexicon.first_typed))
        support = np.bincount(row * batch.words.shape[1] + gap, weight, batch.words.size).reshape(batch.words.shape)
        column = np.where(batch.words == GAP, support, -1).argmax(axis=1)

        arcs = np.flatnonzero(anchors & (gap == column[row]))
        arcs = arcs[best_per_group(row[arcs], weight[arcs], _CONTEXTS_PER_SLOT)]
        contexts: list[list[tuple[int, int, int]]] = [[] for _ in column]
        for at, *context in np.column_stack([row, lexicon.arc_lexeme[neighbour], relation, side])[arcs].tolist():
            contexts[at].append(tuple(context))
        return column, contexts


class Proposer:
    """Ranks candidates by a quick estimate, so that the battery sees only a few for each slot."""

    def __init__(self, request: Request, appeal: Floats, breadth: int) -> None:
        self._request, self._lexicon, self._breadth = request, request.lexicon, breadth
        lexicon, lemma = request.lexicon, request.pack.lemma_number
        repeats = np.isin(lexicon.lemma, lemma[request.goals.required_lexemes])
        # Rare words are more often wrong, unless the spec wants them.
        plainness = 0.08 * np.minimum(lexicon.log_frequency + 4.5, 0) * ("unusual" not in request.weights)
        self._appeal = np.where(request.rules.usable & ~repeats, appeal + plainness, -np.inf).astype(np.float32)
        self._echoes = [(s, request.weights[name]) for name, s in request.scorers.items() if isinstance(s, Echo)]
        self._pools: dict[tuple[int, tuple[int, ...]], tuple[Ints, Floats, Ints, Floats]] = {}
        self._lists: dict[tuple[object, ...], tuple[Ints, Floats]] = {}

    def propose(self, batch: Lines, column: Ints, contexts: list[list[tuple[int, int, int]]]) -> tuple[Ints, Ints]:
        """Rows, and a word for each."""
        lexicon, rules, weights = self._lexicon, self._request.rules, self._request.weights
        hints = batch.skeletons.hints[batch.group, column]
        lists, owners = [], []
        slots = zip(hints.tolist(), column.tolist(), batch.length.tolist(), contexts, strict=True)
        for row, (hint, at, length, around) in enumerate(slots):
            slot = (int(lexicon.tag[hint]), rules.rules_at(at, length))
            found = [self._likes(slot, hint), *(self._partners(slot, context) for context in around)]
            for echo, _ in self._echoes:
                found += [
                    self._echoes_of(slot, echo, sound)
                    for sound in sorted(set(echo.sound[batch.words[row]].tolist()) - {0})
                ]
            lists += found
            owners += [row] * len(found)
        rows = np.repeat(owners, [len(words) for words, _ in lists])
        words, support = map(np.concatenate, zip(*lists, strict=True))
        # A word that several neighbours call for adds up their support: the intersection comes first.
        pairs, inverse = np.unique(rows << 32 | words, return_inverse=True)
        rows, words = pairs >> 32, pairs & 0xFFFFFFFF
        estimate = np.bincount(inverse, support) + self._appeal[words]
        estimate += self._request.swap_value(words, hints[rows])
        estimate += weights.get("valency", 0) * usage_values(
            lexicon, words, batch.skeletons.usage[batch.group, column][rows]
        )
        for echo, weight in self._echoes:
            estimate += 0.5 * weight * self._echoing(echo, batch.words[rows], words)
        estimate[words == hints[rows]] = -np.inf
        for total in rules.totals:
            estimate[~total.completes(batch, rows, words)] = -np.inf
        best = best_per_group(rows, estimate, self._breadth)
        best = best[estimate[best] > -np.inf]
        return np.append(np.arange(len(batch)), rows[best]), np.append(hints, words[best])

    @staticmethod
    def _echoing(echo: Echo, lines: Ints, words: Ints) -> Array:
        same = (echo.sound[lines] == echo.sound[words, None]) & (echo.identity[lines] != echo.identity[words, None])
        return same.any(axis=1) & (echo.sound[words] > 0)

    def _pool(self, slot: tuple[int, tuple[int, ...]]) -> tuple[Ints, Floats, Ints, Floats]:
        """By lexeme, the word that suits such a slot and its appeal; then the most appealing, with their roles."""
        if slot not in self._pools:
            words = self._request.pack.inflection[slot[0]]
            appeal = self._appeal[words]
            for rule in slot[1]:
                appeal[~self._request.rules.at_position[rule].allowed[words]] = -np.inf
            best = top(appeal, _POOL)
            self._pools[slot] = words, appeal, best, self._request.pack.role[best]
        return self._pools[slot]

    def _likes(self, slot: tuple[int, tuple[int, ...]], hint: int) -> tuple[Ints, Floats]:
        if (key := (slot, hint)) not in self._lists:
            words, appeal, pool, roles = self._pool(slot)
            alike = np.einsum("nd,d->n", roles, self._request.pack.role[self._lexicon.lexeme[hint]])
            best = pool[top(appeal[pool] + 0.7 * alike, self._reach())]
            self._lists[key] = words[best], np.zeros(len(best))
        return self._lists[key]

    def _partners(self, slot: tuple[int, tuple[int, ...]], context: tuple[int, int, int]) -> tuple[Ints, Floats]:
        if (key := (slot, context)) not in self._lists:
            words, appeal, _, _ = self._pool(slot)
            lexemes, strength = self._request.pack.partners(*context)
            best = top(appeal[lexemes] + 0.5 * strength, self._reach())
            share = 1 if self._request.pack.content[context[0]] else 0.3
            self._lists[key] = words[lexemes[best]], share * (0.4 + 0.4 * strength[best])
        return self._lists[key]

    def _echoes_of(self, slot: tuple[int, tuple[int, ...]], echo: Echo, sound: int) -> tuple[Ints, Floats]:
        if (key := (slot, echo, sound)) not in self._lists:
            words, appeal, _, _ = self._pool(slot)
            alike = np.flatnonzero(echo.sound[words] == sound)
            best = alike[top(appeal[alike], self._breadth)]
            self._lists[key] = words[best], np.zeros(len(best))
        return self._lists[key]

    def _reach(self) -> int:
        """Sounds and exact sizes rule out most words, so they need longer lists."""
        rules = self._request.rules
        return self._breadth * (6 if self._echoes or rules.meter or any(t.size.min for t in rules.totals) else 2)
