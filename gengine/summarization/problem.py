"""The one problem that every method solves: a forest of units, the concepts that they cover, and a budget."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby

import numpy as np

from gengine.lm.extractor import ExtractorWeights
from gengine.lm.printed import characters_in, folded_words
from gengine.scorers.summaries import Coverage, Occurrences, Redundancy, Selections, UnitTotal
from gengine.search import Battery, Scorer
from gengine.search.arrays import Bools, Floats, Ints, expand_runs, offsets_of, top
from gengine.summarization.documents import Cuttable, Documents, Language
from gengine.summarization.features import Features

WEIGHTS = {
    "coverage": 1.0, "redundancy": 0.08, "compression": 0.4, "importance": 0.1, "relevance": 1.0, "position": 0.3,
    "cohesion": 1.0,
}  # fmt: skip
"""Values are in words' worth: a good summary covers about as much as it has words."""
WORDS, CHARACTERS = range(2)
_SINGLE_WORDS, _EARLY_WORD = 0.2, 3.3
# The shortlist holds this many times the budget, and at least so many sentences.
_SURPLUS, _FEWEST = 5, 24
_USED_AGAIN = 0.4
# A mark after a digit may mean inches, and one between spaces could be either.
_QUOTE = re.compile(r'(?P<opening>“|(?<![^\s(])"(?=\S))|(?P<closing>”|(?<=[^\s\d])")')
# What each sentence costs, so that a summary is not a heap of scraps; and what one costs more that leans on another.
_PER_SENTENCE, _DANGLING, _FRAGMENT = 2.0, 2.0, 4.0


@dataclass(frozen=True)
class _Whole:
    """A sentence that may not be cut."""

    text: str
    words: int
    sizes: Ints
    parents = np.array([-1])
    soundness = np.zeros(1)

    def units_of_words(self) -> Ints:
        return np.zeros(self.words, dtype=int)

    def printed(self, kept: Bools, opens: bool) -> str:
        return self.text


def size_of(text: str, language: Language) -> Ints:
    """Words and characters. Where no spaces part the words, the language's own count serves."""
    return np.array([len((folded_words if language.between_sentences else language.words)(text)), characters_in(text)])


def _missing_quotes(passage: str) -> tuple[str, str]:
    """The marks to put before and after a passage that starts or ends inside a quotation."""
    marks = list(_QUOTE.finditer(passage))
    opening = marks and marks[0].group("closing")
    closing = marks and marks[-1].group("opening")
    return str(opening or "").replace("”", "“"), str(closing or "").replace("“", "”")


class Problem:
    """Sentences are those of the shortlist, in source order. A solution is a mask over their units."""

    def __init__(
        self, documents: Documents, model: ExtractorWeights, limits: Ints, weights: Mapping[str, float], whole: bool
    ) -> None:
        self.documents, self.limits, self.weights = documents, limits, WEIGHTS | dict(weights)
        self._whole = whole
        language, self._features = documents.language, Features(documents)
        self.measure = (
            CHARACTERS if limits[CHARACTERS] < (6 if language.between_sentences else 2) * limits[WORDS] else WORDS
        )
        """The tighter of the two limits, which is the one that the methods mind."""
        self.budget = int(limits[self.measure]) + len(language.between_sentences) * (self.measure == CHARACTERS)
        importance = self._features.importance(model)
        chances = self._features.concept_weights(model, importance) * np.where(
            documents.concepts.is_pair, 1, _SINGLE_WORDS
        )
        self.sentences, scale = self._shortlist(chances, whole)
        self.concept_weights, self.importance = chances * scale, importance[self.sentences]
        self.relevance = self._features.direct_relevance[self.sentences]

        self.texts = [documents.sentences[at].text for at in self.sentences]
        self.trees: Sequence[Cuttable] = self._whole_sentences() if whole else language.cuttable(self.texts)
        self.starts = offsets_of([len(tree.parents) for tree in self.trees])
        self.sentence_of, self.roots = expand_runs(np.diff(self.starts))[0], self.starts[1:] - 1
        parents = np.concatenate([tree.parents for tree in self.trees])
        self.parents = np.where(parents < 0, -1, parents + self.starts[self.sentence_of])
        self._sizes = np.concatenate([tree.sizes for tree in self.trees])
        self.costs = self._sizes[:, self.measure].copy()
        self.unit_words, self.forbidden = self._sizes[:, WORDS], np.zeros(len(self.trees), dtype=bool)

    def _whole_sentences(self) -> list[_Whole]:
        language, lengths = self.documents.language, self.documents.lengths[self.sentences]
        space = np.array([[0, len(language.between_sentences)]])
        sizes: list[Ints] = [size_of(text, language) + space for text in self.texts]
        return [_Whole(*row) for row in zip(self.texts, lengths.tolist(), sizes, strict=True)]

    def _shortlist(self, chances: Floats, whole: bool) -> tuple[Ints, float]:
        """Greedily, so that it is varied. Also the scale at which the first sentences are worth their words."""
        documents, (concept, sentence) = self.documents, self.documents.incidence
        texts, lengths = [span.text for span in documents.sentences], documents.lengths
        sizes = (
            np.array(list(map(len, texts)))
            if self.measure == CHARACTERS
            else np.array([max(t.count(" "), 0) + 1 for t in texts])
        )
        sizes = sizes if documents.language.between_sentences or self.measure == CHARACTERS else lengths
        asked = 1 + 2 * self._features.direct_relevance
        divisor = (lengths + 4.0) ** 0.8 * np.where(sizes > self.budget * (1 if whole else 2.5), 1e3, 1)
        divisor, is_open = divisor / asked, np.zeros(len(texts), dtype=bool)
        is_open[list(dict(zip(map(str.lower, reversed(texts)), reversed(range(len(texts))), strict=True)).values())] = (
            True
        )
        wanted = max(_FEWEST, int(_SURPLUS * self.budget / sizes.mean()))
        near = np.zeros(len(texts), dtype=bool)
        near[
            top(np.where(is_open, np.bincount(sentence, chances[concept], len(texts)) / divisor, -np.inf), 6 * wanted)
        ] = True
        concept, sentence, left = concept[near[sentence]], sentence[near[sentence]], chances.copy()
        chosen: list[int] = []
        gains = []
        while near.any() and (len(chosen) < _FEWEST or sizes[chosen].sum() < _SURPLUS * self.budget):
            values = np.bincount(sentence, left[concept], len(texts))
            for at in top(np.where(near, values / divisor, -np.inf), 1 + wanted // 100).tolist():
                chosen.append(at)
                gains.append(values[at])
                near[at] = False
                left[concept[sentence == at]] *= _USED_AGAIN
        first = int(np.searchsorted(sizes[chosen].cumsum(), self.budget)) + 1
        # The shortest may be the only one that fits.
        shortest = top(np.where(is_open, -sizes, -np.inf), 1)
        return np.union1d(chosen, shortest), lengths[chosen[:first]].sum() / max(sum(gains[:first]), 1e-9)

    @cached_property
    def occurrences(self) -> Occurrences:
        documents, concepts = self.documents, self.documents.concepts
        unit = np.full(len(documents.term), -1)
        for at, tree, first in zip(self.sentences, self.trees, self.starts, strict=False):
            unit[documents.starts[at] : documents.starts[at + 1]] = first + tree.units_of_words()
        rows = np.flatnonzero(unit[concepts.first] >= 0)
        ends = unit[concepts.first[rows]], unit[concepts.last[rows]]
        lower, upper = np.minimum(*ends), np.maximum(*ends)
        # A unit is kept only with its parent.
        upper = np.where(self.parents[lower] == upper, lower, upper)
        used, concept = np.unique(concepts.concept[rows], return_inverse=True)
        return Occurrences(concept, lower, upper, self.concept_weights[used], used)

    @cached_property
    def unit_values(self) -> dict[str, Floats]:
        """The scorers that are sums over the kept units."""
        words, language = self.unit_words, self.documents.language
        at_roots = np.zeros((2, len(words)))
        at_roots[0, self.roots] = 1 / (self.documents.place[self.sentences] + 1)
        at_roots[1, self.roots] = [
            -_PER_SENTENCE - _DANGLING * language.dangles(text) - _FRAGMENT * language.is_a_fragment(text)
            for text in self.texts
        ]
        standing = (self.importance - self.importance.mean()) / (self.importance.std() + 1e-6)
        return {
            "compression": np.concatenate([tree.soundness for tree in self.trees]),
            "importance": words * standing[self.sentence_of],
            "relevance": words * self.relevance[self.sentence_of],
            "position": at_roots[0] + words * _EARLY_WORD * self._features.earliness[self.sentences][self.sentence_of],
            "cohesion": at_roots[1],
        }

    @cached_property
    def battery(self) -> Battery[Selections]:
        scorers: dict[str, Scorer[Selections]] = {
            "coverage": Coverage(self.occurrences),
            "redundancy": Redundancy(self.occurrences),
        }
        return Battery(scorers | {name: UnitTotal(values) for name, values in self.unit_values.items()}, self.weights)

    def shares(self, kept: Bools) -> Floats:
        """Each scorer's, for each row of solutions."""
        return self.battery.begin(Selections(np.zeros(len(kept), dtype=int), kept)).raw * self.battery.weights

    def value(self, kept: Bools) -> float:
        return float(self.shares(kept[None]).sum())

    @cached_property
    def linear(self) -> Floats:
        """What each unit adds by itself."""
        return np.sum([self.weights[name] * values for name, values in self.unit_values.items()], axis=0)

    def values_at(self, prices: Floats) -> Floats:
        """Of units, if each occurrence is paid this share of its concept's weight. Its two units split the pay."""
        concept, lower, upper, weights, _ = self.occurrences
        pay = (
            weights[concept]
            * (prices * (self.weights["coverage"] + self.weights["redundancy"]) - self.weights["redundancy"])
            / 2
        )
        return self.linear + np.bincount(lower, pay, len(self.costs)) + np.bincount(upper, pay, len(self.costs))

    def gains(self, kept: Bools) -> Floats:
        """About what each unit would add to a solution. A concept that a sentence has twice is paid once."""
        concept, lower, _, _, _ = self.occurrences
        keys = concept * len(self.trees) + self.sentence_of[lower]
        _, inverse, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        return self.values_at((self.occurrences.counts(kept[None])[0] == 0)[concept] / repeats[inverse])

    @cached_property
    def spread_relevance(self) -> Floats:
        """For each concept, from 0 to 1: the query's weight, spread over the graph of terms that share a sentence."""
        import networkx

        documents, asked, graph = self.documents, self._features.asked, networkx.Graph()
        for at in self.sentences:
            terms = np.unique(documents.term[documents.starts[at] : documents.starts[at + 1]])
            graph.add_edges_from(combinations(terms[~documents.vocabulary.is_stop[terms]][:40].tolist(), 2))
        relevance = asked.copy()
        if seeds := {term: asked[term] for term in graph if asked[term]}:
            for term, rank in networkx.pagerank(graph, 0.6, seeds).items():
                relevance[term] = max(relevance[term], min(rank * len(graph) / 4, 1))
        return relevance[documents.concepts.terms[self.occurrences.numbers]].mean(axis=1)

    def pieces(self, kept: Bools) -> dict[int, str]:
        """The text of each sentence that a solution uses."""
        used = np.flatnonzero(kept[self.roots]).tolist()
        texts = {at: self.trees[at].printed(kept[self.starts[at] : self.starts[at + 1]], at == used[0]) for at in used}
        if not self._whole and any(mark in text for text in texts.values() for mark in '"“”'):
            for _, run in groupby(enumerate(used), lambda entry: self.sentences[entry[1]] - entry[0]):
                neighbours = [at for _, at in run]
                opening, closing = _missing_quotes(" ".join(map(texts.__getitem__, neighbours)))
                texts[neighbours[0]] = opening + texts[neighbours[0]]
                texts[neighbours[-1]] += closing
        return texts

    def text(self, kept: Bools) -> str:
        return self.documents.language.between_sentences.join(self.pieces(kept).values())

    def fits(self, kept: Bools) -> bool:
        return bool((size_of(self.text(kept), self.documents.language) <= self.limits).all())

    def forbid(self, sentence: int) -> None:
        self.forbidden[sentence], self.costs[self.roots[sentence]] = True, self.budget + 1

    def trimmed(self, kept: Bools, fits: Callable[[Bools], bool]) -> Bools:
        """Drop the unit of least worth for its cost, but never a head before its dependents, until the rest fit."""
        worth = self.gains(np.zeros_like(kept)) / self.costs.clip(1)
        while kept.any() and not fits(kept):
            leaves = np.setdiff1d(np.flatnonzero(kept), self.parents[kept])
            kept[min(leaves, key=worth.__getitem__)] = False
        return kept
