"""The one model of the input: its sentences, their terms, and the concepts that a summary should cover."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from gengine.runtime.arrays import Array, Bools, Floats, Ints, expand_runs, offsets_of

# A longer run is not prose, and could be neither parsed quickly nor read.
MAX_SENTENCE_CHARACTERS = 5_000


class Sentence(NamedTuple):
    text: str
    """Without markup, and with its label in front."""
    start: int
    end: int
    """In the source."""
    label: str = ""
    """A speaker's or a field's, such as `Tom: `."""
    paragraph: int = 0
    title: str = ""
    heading: str = ""
    """The nearest above it."""
    is_aside: bool = False
    """A phrase among sentences, such as `Rating: False` or `Keywords: bees`. It is used only to take back a claim."""

    @property
    def subheading(self) -> str:
        return "" if self.heading in self.title else self.heading

    @property
    def body(self) -> str:
        return self.text[len(self.label) :]


class Vocabulary(NamedTuple):
    """Columns over the distinct words of an input."""

    terms: list[str]
    """Stems or lemmas."""
    is_stop: Bools
    rarity: Floats
    """In the language at large, from 0 to about 7."""
    vectors: Floats


class Cuttable(Protocol):
    """A sentence as a tree of units in postorder, which may be dropped from the leaves up."""

    @property
    def parents(self) -> Ints: ...

    @property
    def sizes(self) -> Ints:
        """Each unit's words and characters."""

    @property
    def soundness(self) -> Floats:
        """What keeping each unit adds to the compression score."""

    def units_of_words(self) -> Ints:
        """For each word that `Language.words` finds."""

    def printed(self, kept: Bools, opens: bool) -> str:
        """`opens` says that the sentence before it is not in the summary."""


class Language(Protocol):
    between_sentences: str

    def sentences(self, text: str) -> Iterable[Sentence]: ...

    def words(self, sentence: str) -> list[str]: ...

    def vocabulary(self, words: list[str]) -> Vocabulary: ...

    def dangles(self, text: str) -> bool:
        """Whether it opens on a word that leans on an earlier sentence."""

    def refers_back(self, text: str) -> bool:
        """Whether it dangles by more than a link such as `however`, which can be left out."""

    def describes_the_subject(self, text: str) -> bool:
        """Whether it says in full what `this` or `it` is, as a review's verdict does."""

    def is_a_fragment(self, text: str) -> bool: ...

    def cuttable(self, sentences: Sequence[str], tight: bool = False) -> Sequence[Cuttable]:
        """For a `tight` budget, a sentence may lose all that the guards allow, even its main clause."""


@dataclass(frozen=True)
class Concepts:
    """Content words, and pairs of neighbours. An occurrence has a concept and the places of its words."""

    terms: Ints
    """Each concept's first and last term."""
    is_pair: Bools
    concept: Ints
    first: Ints
    last: Ints


class Documents:
    """Words are laid end to end, and so are sentences. Repeated sentences count, though only one can be chosen."""

    def __init__(self, texts: Sequence[str], query: str, language: Language) -> None:
        self.language = language
        found = [(at, span) for at, text in enumerate(texts) for span in language.sentences(text)]
        words = [language.words(span.text) if len(span.text) <= MAX_SENTENCE_CHARACTERS else [] for _, span in found]
        self.sentences = [span for (_, span), own in zip(found, words, strict=True) if own]
        self.document = np.array([at for (at, _), own in zip(found, words, strict=True) if own], dtype=int)
        self.lengths = np.array([len(own) for own in words if own], dtype=int)
        self.starts, (self.sentence_of, _) = offsets_of(self.lengths), expand_runs(self.lengths)

        numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))
        word = np.array([numbers[text] for own in (*words, language.words(query)) for text in own], dtype=int)
        vocabulary = language.vocabulary(list(numbers))
        stems: defaultdict[str, int] = defaultdict(lambda: len(stems))
        term_of = np.array([stems[term] for term in vocabulary.terms], dtype=int)
        first = np.unique(term_of, return_index=True)[1]
        self.vocabulary = Vocabulary(
            list(stems), vocabulary.is_stop[first], vocabulary.rarity[first], vocabulary.vectors[first]
        )
        self.term, self.query = np.split(term_of[word], [self.starts[-1]])

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def sizes(self) -> Ints:
        """Each document's number of sentences."""
        return np.bincount(self.document)

    @cached_property
    def place(self) -> Ints:
        """Each sentence's place in its document."""
        return expand_runs(self.sizes)[1]

    @cached_property
    def first_copy(self) -> Ints:
        """For each sentence, the first that has the same words."""
        firsts: dict[bytes, int] = {}
        runs = enumerate(pairwise(self.starts.tolist()))
        return np.array([firsts.setdefault(self.term[start:end].tobytes(), at) for at, (start, end) in runs], dtype=int)

    @cached_property
    def concepts(self) -> Concepts:
        size, at = len(self.vocabulary.terms), np.arange(len(self.term))
        singles, pairs = at[~self.vocabulary.is_stop[self.term]], at[:-1][np.diff(self.sentence_of) == 0]
        first, last = np.append(singles, pairs), np.append(singles, pairs + 1)
        keys, concept = np.unique(
            ((first < last) * size + self.term[first]) * size + self.term[last], return_inverse=True
        )
        return Concepts(np.column_stack([keys // size % size, keys % size]), keys >= size * size, concept, first, last)

    @cached_property
    def incidence(self) -> tuple[Ints, Ints]:
        """The distinct pairs of a concept and a sentence that has it, by concept."""
        pairs = np.unique(self.concepts.concept << 32 | self.sentence_of[self.concepts.first])
        return pairs >> 32, pairs & 0xFFFFFFFF

    def per_sentence(self, values: Array) -> Array:
        """Sums of a value for each word."""
        return np.bincount(self.sentence_of, values, len(self))
