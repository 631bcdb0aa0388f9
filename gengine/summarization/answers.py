"""How well each sentence answers the query, and whether the text covers the query at all."""

from functools import cached_property

import numpy as np

from gengine.runtime.arrays import Bools, Floats, unit
from gengine.summarization.documents import Documents

# Two words count for nothing at the first cosine, and for nearly the same word at the second.
_UNRELATED, _SYNONYMOUS, _SYNONYM, _BESIDE_THE_WORD = 0.55, 0.85, 0.8, 0.5
_MOST_TERMS, _SUBJECT = 40, 0.5
# The share of the query's weight that the text must have.
_COVERED = 0.3
# A sentence gets these shares of what the sentence before it has: if it leans on that one, or only follows it.
_LEANING, _FOLLOWING = 0.8, 0.3
_SHARPNESS = 1.5


class Answers:
    def __init__(self, documents: Documents) -> None:
        self._documents, vocabulary = documents, documents.vocabulary
        self._terms = np.unique(documents.query[~vocabulary.is_stop[documents.query]])[:_MOST_TERMS]
        self._weights = (vocabulary.rarity[self._terms] - 2.5).clip(0.2, 2.5)

    @cached_property
    def _matches(self) -> Floats:
        """From 0 to 1, for each sentence and each of the query's terms."""
        documents, vocabulary = self._documents, self._documents.vocabulary
        vectors = unit(vocabulary.vectors) * (~vocabulary.is_stop & (vocabulary.rarity > 3))[:, None]
        nearness = _SYNONYM * ((vectors @ vectors[self._terms].T - _UNRELATED) / (_SYNONYMOUS - _UNRELATED)).clip(0, 1)
        # A text that has the very word would use it in the answer.
        nearness *= np.where(np.isin(self._terms, documents.term), _BESIDE_THE_WORD, 1)
        nearness[self._terms, np.arange(len(self._terms))] = 1
        own = [np.maximum.reduceat(column[documents.term], documents.starts[:-1]) for column in nearness.T]
        return np.maximum(np.array(own).reshape(len(self._terms), len(documents)).T, _LEANING * self._under_headings())

    def _under_headings(self) -> Bools:
        """A heading's words count for the sentences below it."""
        headings = [sentence.subheading for sentence in self._documents.sentences]
        rows = {heading: self._terms_in(heading) for heading in set(headings)}
        return np.array([rows[heading] for heading in headings])

    def _terms_in(self, text: str) -> Bools:
        documents, language = self._documents, self._documents.language
        found = set(language.vocabulary(language.words(text)).terms)
        return np.array([documents.vocabulary.terms[term] in found for term in self._terms], dtype=bool)

    @cached_property
    def _in_titles(self) -> Bools:
        """A title's words are the subject of every sentence, and so single few out."""
        return self._terms_in(" ".join({sentence.title for sentence in self._documents.sentences}))

    @cached_property
    def is_covered(self) -> bool:
        if not len(self._terms):
            return True
        found = np.maximum(self._matches.max(axis=0), self._in_titles)
        return bool(found**2 @ self._weights >= _COVERED * self._weights.sum())

    @cached_property
    def scores(self) -> Floats:
        """From 0 to 1 for each sentence, where the best has 1; or all 0, if the query singles nothing out."""
        documents = self._documents
        if not len(self._terms) or not self.is_covered:
            return np.zeros(len(documents))
        spread = np.log((len(documents) + 1) / ((self._matches**2).sum(axis=0) + 0.5)).clip(0.1)
        own = self._matches @ (self._weights * spread * np.where(self._in_titles, _SUBJECT, 1))
        own *= [not sentence.is_aside for sentence in documents.sentences]
        scores = own.copy()
        for at in np.flatnonzero((own[:-1] > 0) & (np.diff(documents.document) == 0)).tolist():
            sentence, following = documents.sentences[at : at + 2]
            is_a_question = sentence.text.endswith(("?", "？"))
            if is_a_question or sentence.paragraph == following.paragraph:
                leans = is_a_question or documents.language.dangles(following.body)
                scores[at + 1] += (_LEANING if leans else _FOLLOWING) * max(own[at] - own[at + 1], 0)
            # The answer is wanted, and not the question again.
            if is_a_question:
                scores[at] /= 2
        # Half of the query's words make less than half of an answer.
        return (scores / max(scores.max(), 1e-9)) ** _SHARPNESS
