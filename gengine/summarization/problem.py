"""The one problem that every method solves: a forest of units, the concepts that they cover, and a budget."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gengine.lm.models.extractor import ExtractorWeights, RoleWeights
from gengine.runtime.arrays import Bools, Floats, Ints, expand_runs, offsets_of, top
from gengine.scorers.summarization import Coverage, Occurrences, Redundancy, Selections, UnitTotal
from gengine.search import Battery, Scorer
from gengine.summarization import units
from gengine.summarization.answers import Answers
from gengine.summarization.documents import Cuttable, Documents
from gengine.summarization.features import Features
from gengine.summarization.needs import Needs
from gengine.summarization.punctuation import with_quotes_closed, with_stops
from gengine.summarization.roles import Roles
from gengine.summarization.shortlist import shortlist

WEIGHTS = {
    "coverage": 1.0, "redundancy": 0.08, "compression": 0.4, "importance": 0.1, "relevance": 1.0, "position": 0.3,
    "cohesion": 1.0, "point": 1.0, "standing": 1.0,
}  # fmt: skip
"""Values are in words' worth: a good summary covers about as much as it has words."""
WORDS, CHARACTERS = range(2)
_SINGLE_WORDS, _EARLY_WORD = 0.2, 3.3
# What each sentence costs, so that a summary is not a heap of scraps; and what one costs more that leans on another.
_PER_SENTENCE, _DANGLING, _FRAGMENT = 2.0, 2.0, 4.0
# What the main point is worth, and the share of that which its shortest form earns.
_POINT, _POINT_AT_ROOT = 120.0, 0.15
# A word costs this for each unit by which its sentence's chance of being summarised is below the least that counts.
_IDLE_WORD, _LEAST_CHANCE = 5.0, 0.3
# The summaries that taught those chances had about so many words. A larger budget asks for more than they have.
_USUAL_WORDS = 40
# What a word costs that is surely overturned.
_OVERTURNED_WORD = 8.0
# With a query, a word is worth this for each unit by which its sentence's answer is above the least that counts.
_ANSWERING_WORD, _LEAST_ANSWER = 8.0, 0.4
# The words of a text in which the sentences that answer a query still name it. In a longer one they lie round those.
_SHORT_TEXT = 1_500
# So many of the likeliest main points, and of the best answers, are on the shortlist.
_LIKELIEST = 4


class Models(NamedTuple):
    extractor: ExtractorWeights
    roles: RoleWeights | None
    knows_the_point: bool
    """False if the roles are borrowed from another model, whose idea of a main point may not be the user's."""


class Problem:
    """Sentences are those of the shortlist, in source order. A solution is a mask over their units."""

    def __init__(
        self,
        documents: Documents,
        models: Models,
        limits: Ints,
        weights: Mapping[str, float],
        whole: bool,
        last_resort: bool = False,
    ) -> None:
        """As a `last_resort`, sentences are cut as far as the guards allow, and may dangle or be boilerplate."""
        self.documents, self.limits, self.weights = documents, limits, WEIGHTS | dict(weights)
        self._whole, self._last_resort = whole, last_resort
        language, self._features = documents.language, Features(documents)
        self.measure = (
            CHARACTERS if limits[CHARACTERS] < (6 if language.between_sentences else 2) * limits[WORDS] else WORDS
        )
        """The tighter of the two limits, which is the one that the methods mind."""
        self.budget = int(limits[self.measure])
        if self.measure == CHARACTERS:
            self.budget += len(language.between_sentences)
        self.answers, self._roles = Answers(documents), Roles(documents, models.roles)
        self._needs = Needs(documents, self._roles, whole, last_resort)
        wants_the_point = models.knows_the_point and not self.answers.scores.any()
        point = self._roles.main if wants_the_point else np.zeros(len(documents))
        importance = self._features.importance(models.extractor)
        chances = self._features.concept_weights(models.extractor, importance) * np.where(
            documents.concepts.is_pair, 1, _SINGLE_WORDS
        )
        self.sentences, scale = self._shortlist(chances, point + self.answers.scores * self._steering)
        self.concept_weights, self.importance = chances * scale, importance[self.sentences]
        self.relevance, self.point = self._relevance()[self.sentences], point[self.sentences]

        self.sources = [documents.sentences[at] for at in self.sentences]
        self.trees = self._trees()
        self.starts = offsets_of([len(tree.parents) for tree in self.trees])
        self.sentence_of, self.roots = expand_runs(np.diff(self.starts))[0], self.starts[1:] - 1
        parents = np.concatenate([tree.parents for tree in self.trees])
        self.parents = np.where(parents < 0, -1, parents + self.starts[self.sentence_of])
        self._sizes = np.concatenate([tree.sizes for tree in self.trees])
        self.costs, self.unit_words = self._sizes[:, self.measure].copy(), self._sizes[:, WORDS]

        numbers = {sentence: at for at, sentence in enumerate(self.sentences.tolist())}
        self.needs = [[numbers.get(needed, -1) for needed in self._needs.of(sentence)] for sentence in numbers]
        """For each sentence, those that must come with it."""
        self.leans = np.array(list(map(self._needs.leans, numbers)), dtype=bool)
        self.is_ruled_out = np.array(list(map(self._is_beside_the_point, numbers))) & (not last_resort)
        """Whether it can come only because another needs it."""
        for at in range(len(self.trees)):
            if self.is_ruled_out[at] or self.least_size(at) > self.budget:
                self.forbid(at)

    @cached_property
    def _steering(self) -> float:
        """From 0 to 1: how far the query alone decides."""
        return float(self.answers.scores.any() * min(_SHORT_TEXT / len(self.documents.term), 1) ** 3)

    def _relevance(self) -> Floats:
        answering = _ANSWERING_WORD * (self.answers.scores - _LEAST_ANSWER).clip(-_LEAST_ANSWER / 2)
        return self._features.direct_relevance * self.answers.scores.any() + self._steering * answering

    def _shortlist(self, chances: Floats, wanted: Floats) -> tuple[Ints, float]:
        documents = self.documents
        if self.measure == CHARACTERS:
            sizes = np.array([len(sentence.text) for sentence in documents.sentences])
        elif documents.language.between_sentences:
            sizes = np.array([sentence.text.count(" ") + 1 for sentence in documents.sentences])
        else:
            sizes = documents.lengths
        favour, largest = 1 + 2 * self._features.direct_relevance, self.budget * (1 if self._whole else 2.5)
        chosen, scale = shortlist(documents, chances, favour, sizes, self.budget, largest)
        likeliest = top(np.where(wanted > 0, wanted, -np.inf), _LIKELIEST)
        chosen = np.union1d(chosen, documents.first_copy[likeliest])
        needed = [at for sentence in chosen.tolist() for at in self._needs.of(sentence)]
        return np.union1d(chosen, needed).astype(int), scale

    def _trees(self) -> list[Cuttable]:
        language = self.documents.language
        if self._whole:
            return [units.whole(sentence, language) for sentence in self.sources]
        trees = units.cuttable(self.sources, language, tight=self._last_resort)
        # What the summary is for is worth a harder cut, if it fits in no other way.
        for at in top(self.point + self.relevance, _LIKELIEST).tolist():
            if trees[at].sizes[-1, self.measure] > self.budget and not self._last_resort:
                (trees[at],) = units.cuttable([self.sources[at]], language, tight=True)
        return trees

    def _is_beside_the_point(self, sentence: int) -> bool:
        answer = self.answers.scores[sentence]
        is_boilerplate = self._roles[sentence].is_boilerplate and answer < 1
        is_no_answer = self._steering == 1 and answer < _LEAST_ANSWER
        return bool(is_boilerplate or is_no_answer or self.documents.sentences[sentence].is_aside)

    def closure(self, sentence: int) -> list[int]:
        """The sentence, those that it needs, and those that they need. -1 stands for one that is not to be had."""
        found = [sentence]
        for at in found:
            found += [needed for needed in (self.needs[at] if at >= 0 else ()) if needed not in found]
        return found

    def least_size(self, sentence: int) -> float:
        """Of a summary that has this sentence."""
        group = self.closure(sentence)
        return np.inf if -1 in group else float(self._sizes[self.roots[group], self.measure].sum())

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
            -_PER_SENTENCE - _DANGLING * language.dangles(source.body) - _FRAGMENT * language.is_a_fragment(source.body)
            for source in self.sources
        ]
        rank = (self.importance - self.importance.mean()) / (self.importance.std() + 1e-6)
        return {
            "compression": np.concatenate([tree.soundness for tree in self.trees]),
            "importance": words * rank[self.sentence_of],
            "relevance": words * self.relevance[self.sentence_of],
            "position": at_roots[0] + words * _EARLY_WORD * self._features.earliness[self.sentences][self.sentence_of],
            "cohesion": at_roots[1],
            **self._values_of_roles(),
        }

    def _point_within_reach(self) -> Floats:
        """The chance of a main point that cannot fit goes to the sentences that can, by their own chances."""
        fitting = self.point * [self.least_size(at) <= self.budget for at in range(len(self.point))]
        return fitting * self.point.sum() / fitting.sum() if fitting.any() else fitting

    def _values_of_roles(self) -> dict[str, Floats]:
        words, roles = self.unit_words, [self._roles[at] for at in self.sentences.tolist()]
        overturned, summarised = np.array([(role.overturned, role.summarised) for role in roles]).T
        share = (1 - _POINT_AT_ROOT) * words / np.bincount(self.sentence_of, words).clip(1)[self.sentence_of]
        share[self.roots] += _POINT_AT_ROOT
        budget_in_words = self.budget * max(words.sum(), 1) / self._sizes[:, self.measure].sum()
        # Where there is room for everything, nothing needs to earn its place.
        distinct_words = self.documents.lengths[np.unique(self.documents.first_copy)].sum()
        scarcity = np.clip(2 - 2 * budget_in_words / distinct_words, 0, 1)
        least_chance = scarcity * _LEAST_CHANCE * min(_USUAL_WORDS / budget_in_words, 1) ** 2
        shortfall = (least_chance - summarised).clip(0) * (self.point > 0)
        return {
            "point": _POINT * share * self._point_within_reach()[self.sentence_of]
            - _IDLE_WORD * words * shortfall[self.sentence_of],
            "standing": -_OVERTURNED_WORD * scarcity * words * overturned[self.sentence_of],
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
        return self.battery.start(Selections(np.zeros(len(kept), dtype=int), kept)).raw * self.battery.weights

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
        follows = np.isin(self.sentences - 1, self.sentences[used]) & (self.documents.place[self.sentences] > 0)
        texts = [self.trees[at].printed(kept[self.starts[at] : self.starts[at + 1]], not follows[at]) for at in used]
        if not self._whole:
            texts = with_stops(texts) if self.documents.language.between_sentences else texts
            texts = with_quotes_closed(texts, self.sentences[used])
        return dict(zip(used, texts, strict=True))

    def text(self, kept: Bools) -> str:
        return self.documents.language.between_sentences.join(self.pieces(kept).values())

    def fits(self, kept: Bools) -> bool:
        return bool((units.size_of(self.text(kept), self.documents.language) <= self.limits).all())

    def forbid(self, sentence: int) -> None:
        """The methods see it as too long."""
        self.costs[self.roots[sentence]] = self.budget + 1

    def trimmed(self, kept: Bools, fits: Callable[[Bools], bool], spared: Bools | None = None) -> Bools:
        """Drop the unit of least worth for its cost, but never a head before its dependents, until the rest fit."""
        worth = self.gains(np.zeros_like(kept)) / self._sizes[:, self.measure].clip(1)
        worth = worth if spared is None else worth + 1e6 * spared
        while kept.any() and not fits(kept):
            leaves = np.setdiff1d(np.flatnonzero(kept), self.parents[kept])
            kept[min(leaves, key=worth.__getitem__)] = False
        return kept
