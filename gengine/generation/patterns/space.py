"""The pattern space: fills the gaps of plans through dependency operators, best-anchored slot first."""

from dataclasses import replace

import numpy as np

from gengine.generation.brief import Printer
from gengine.generation.patterns.proposals import Context, Proposer
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.operators import AS_CHILD, AS_HEAD
from gengine.lm.pack.tables import GAP, NO_LEXEME
from gengine.runtime.arrays import Bools, Ints, best_per_group
from gengine.search.protocols import Expansion

_CONTEXTS_PER_SLOT = 2


class PatternSpace:
    """A slot's candidates are its own hint, the partners of its filled neighbours, and the hint's likes."""

    def __init__(self, lexicon: Lexicon, printer: Printer, plans: PatternLines, proposer: Proposer) -> None:
        self._lexicon, self._printer, self._plans, self._proposer = lexicon, printer, plans, proposer

    def start(self) -> PatternLines:
        return self._plans

    def finished(self, batch: PatternLines) -> Bools:
        return batch.gaps == 0

    def keys(self, batch: PatternLines) -> None:
        return None

    def extend(self, batch: PatternLines) -> Expansion[PatternLines]:
        column, contexts = self._next_slots(batch)
        parents, words = self._proposer.propose(batch, column, contexts)
        children = batch.take(parents)
        children.words[np.arange(len(parents)), column[parents]] = words
        return Expansion(parents, words, replace(children, words=self._printer.with_articles(children.words)))

    def _next_slots(self, batch: PatternLines) -> tuple[Ints, list[list[Context]]]:
        """Each row's gap with the most filled neighbours, and the (lexeme, relation, side) of the best of those."""
        lexicon, skeletons = self._lexicon, batch.skeletons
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
        contexts: list[list[Context]] = [[] for _ in column]
        for at, *context in np.column_stack([row, lexicon.arc_lexeme[neighbour], relation, side])[arcs].tolist():
            contexts[at].append(tuple(context))
        return column, contexts
