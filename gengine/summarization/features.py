"""What the learned models see of sentences and concepts, and what they make of them."""

from functools import cached_property

import numpy as np

from gengine.lm.models.extractor import ExtractorWeights, hashed
from gengine.runtime.arrays import Array, Floats, Ints, logistic, run_starts, unit
from gengine.summarization.documents import Documents

# A query bears on the sentences round those that name it. These are the reaches, in words.
_REACHES = (25, 120, 500)
# How often these occur tells news from papers, talk and stories, which keep their main points in different places.
_GENRE_CUES = (("said", "sai", "told"), ("we", "our"), ("i", "you"), ("he", "she", "hi"), ("wa", "were", "had"))


class Features:
    def __init__(self, documents: Documents) -> None:
        self.documents, self.vocabulary = documents, documents.vocabulary
        self.size = len(self.vocabulary.terms)

    @cached_property
    def term_hashes(self) -> Ints:
        return hashed(self.vocabulary.terms)

    @cached_property
    def _counts(self) -> Ints:
        return np.bincount(self.documents.term, minlength=self.size)

    @cached_property
    def _telling(self) -> Floats:
        """For each term: how much more of this input it is than of the language."""
        lift = np.log10((self._counts + 1) / (len(self.documents.term) + 1)) + self.vocabulary.rarity
        return lift.clip(0, 3) * ~self.vocabulary.is_stop

    @cached_property
    def asked(self) -> Floats:
        """For each term: its weight in the query. One that is everywhere, or nowhere, singles nothing out."""
        documents, asked = self.documents, np.zeros(self.size)
        spread = np.log((len(documents) + 1) / (self._counts + 0.5)).clip(0.3) * (self.vocabulary.rarity - 2).clip(
            0.2, 2.5
        )
        asked[documents.query] = (spread * ~self.vocabulary.is_stop * (self._counts > 0))[documents.query]
        return asked / max(asked.max(initial=0), 1e-9)

    @cached_property
    def _near_the_query(self) -> Floats:
        query = self.documents.query[~self.vocabulary.is_stop[self.documents.query]][:100]
        cosines = self.vocabulary.vectors @ self.vocabulary.vectors[query].T * (self.vocabulary.rarity[query] > 3.5)
        return np.maximum((cosines.max(axis=1, initial=0) - 0.35).clip(0), self.asked) * ~self.vocabulary.is_stop

    @cached_property
    def relevance(self) -> Floats:
        """From 0 to 1, for each sentence: to the query, and then that of its surroundings at each reach."""
        documents, columns = self.documents, []
        middles = (documents.starts[:-1] + documents.starts[1:]) // 2
        for by_term in (self.asked, self._near_the_query):
            sums = np.append(0, by_term[documents.term].cumsum())
            columns.append(np.diff(sums[documents.starts]) / np.sqrt(documents.lengths + 5))
            for reach in _REACHES:
                ahead, behind = (sums[(middles + step).clip(0, len(sums) - 1)] for step in (reach * 2 // 3, -reach))
                columns.append(ahead - behind)
        return np.column_stack([column / max(column.max(), 1e-9) for column in columns])

    @cached_property
    def direct_relevance(self) -> Floats:
        """In a short text, the sentence that names the query answers it. In a long one, the answer lies round it."""
        return self.relevance[:, [0, 4]].mean(axis=1) * (0.05 + 2.5 * np.exp(-len(self.documents.term) / 1_200))

    @cached_property
    def of_the_input(self) -> Floats:
        documents, terms = self.documents, {term: at for at, term in enumerate(self.vocabulary.terms)}
        words, count = len(documents.term), len(np.unique(documents.document))
        cues = [np.sqrt(100 * sum(self._counts[terms[t]] for t in cue if t in terms) / words) for cue in _GENRE_CUES]
        return np.array([np.log(min(words, 20_000)) - 7, np.log(min(count, 60)), self.asked.any(), *cues])

    @cached_property
    def earliness(self) -> Floats:
        """For each sentence of one short text. A report, which says who said what, has its main points first."""
        size, documents, has_query, reporting = self.of_the_input[:4]
        is_one_article = size < 1 and not documents and not has_query
        return is_one_article * (0.2 + min(reporting, 1)) * np.exp(-self.documents.place / 5)

    @cached_property
    def of_sentences(self) -> Floats:
        documents, term, lengths = self.documents, self.documents.term, self.documents.lengths
        total = documents.sizes[documents.document]
        weight = self._telling * np.log1p(self._counts)
        central = documents.per_sentence(weight[term]) / np.sqrt(lengths + 5)
        concept, sentence = documents.incidence
        shared = np.bincount(
            sentence, (np.log(np.bincount(concept)) * documents.concepts.is_pair)[concept], len(documents)
        ) / (lengths + 5)
        is_first = np.zeros(len(term))
        is_first[np.unique(term, return_index=True)[1]] = 1
        centre = unit(weight @ self.vocabulary.vectors)
        position = [
            1 / (documents.place + 1),
            np.exp(-documents.place / 6),
            documents.place / total,
            1 / (total - documents.place),
        ]
        columns = [
            *position, central / max(central.max(), 1e-9), shared / max(shared.max(), 1e-9),
            np.log(lengths), lengths < 6,
            documents.per_sentence(is_first * weight[term]) / (lengths + 5),
            documents.per_sentence(self.vocabulary.is_stop[term]) / lengths,
            documents.per_sentence((self.vocabulary.vectors @ centre)[term]) / (lengths + 3),
            [documents.language.dangles(span.body) for span in documents.sentences],
            [documents.language.is_a_fragment(span.text) for span in documents.sentences],
            [span.text[0] in "\"“'「" for span in documents.sentences],
        ]  # fmt: skip
        # A linear model can tell one genre's lead from another's only through products.
        by_genre = np.column_stack(columns[:5])[:, :, None] * self.of_the_input
        return np.column_stack([*columns, self.relevance, by_genre.reshape(len(documents), -1)])

    def importance(self, weights: ExtractorWeights) -> Floats:
        """The SVM's margin for each sentence."""
        documents = self.documents
        words = documents.per_sentence(weights.sentence_terms[self.term_hashes][documents.term]) / np.sqrt(
            documents.lengths
        )
        return self.of_sentences @ weights.sentence[:-1] + weights.sentence[-1] + words

    def of_concepts(self, importance: Floats) -> Floats:
        documents, concepts = self.documents, self.documents.concepts
        concept, sentence = documents.incidence
        firsts = np.flatnonzero(run_starts(concept))
        in_sentences, scale = np.bincount(concept), importance.std() + 1e-6
        in_documents = np.bincount(np.unique(concept << 32 | documents.document[sentence]) >> 32)
        rank = np.log1p(np.argsort(np.argsort(-importance, kind="stable")))
        place = self.of_sentences[:, :4]
        by_sentence = np.column_stack(
            [(importance - importance.mean()) / scale, -rank, place, -place[:, 2], self.relevance[:, [0, 2, 5, 7]]]
        )
        most = np.maximum.reduceat(by_sentence.astype(np.float32)[sentence], firsts)
        summed = [
            np.log(np.bincount(concept, value[sentence]) + 0.02)
            for value in (np.exp(-rank / 2), self.relevance[:, 2] ** 3)
        ]
        by_term = np.column_stack(
            [np.log1p(self._counts), self.vocabulary.rarity, self.vocabulary.is_stop, self.asked, self._near_the_query]
        )
        first, last = (by_term.astype(np.float32)[concepts.terms[:, end]] for end in (0, 1))
        asked_pairs = documents.query[:-1] * self.size + documents.query[1:]
        columns: list[Array] = [
            concepts.is_pair, np.log(in_sentences), np.log(in_documents), in_documents / in_documents.max(),
            np.log(in_sentences / in_sentences.max()), np.isin(concepts.terms @ [self.size, 1], asked_pairs),
            most, *summed, first, last, np.minimum(first, last)[:, :2], np.tile(self.of_the_input, (len(first), 1)),
        ]  # fmt: skip
        return np.column_stack([column.astype(np.float32) for column in columns])

    def concept_weights(self, weights: ExtractorWeights, importance: Floats) -> Floats:
        """The chance that a person's summary has each concept."""
        bias = weights.term_bias[self.term_hashes][self.documents.concepts.terms].mean(axis=1)
        return logistic((weights.concept_odds(self.of_concepts(importance)) + bias).astype(float))
