"""Tells grave subjects and harms from their look-alikes: `self harm` from `self care`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, pairwise
from typing import ClassVar, NamedTuple

import numpy as np

from gengine.lm.english import meanings
from gengine.lm.english.printed import fold
from gengine.lm.pack.pack import english_morphology, load_pack
from gengine.lm.pack.store import PACKS, Store
from gengine.runtime.arrays import Array, Floats, logistic

_LONGEST_TERM, _NEAR, _STEM = 3, 3, 6
_WORD = re.compile(r"[^\W_]+")


class Term(NamedTuple):
    """A word, or a phrase that WordNet lists."""

    words: tuple[str, ...]
    lemma: str
    charges: int


@dataclass(frozen=True)
class Glossary:
    """What WordNet adds to the table of charges: rare words, and the phrases that gain a charge or lose one."""

    name: ClassVar[str] = "glossary"

    terms: list[str]
    charges: Array

    @cached_property
    def _charges(self) -> dict[str, int]:
        own = {term.replace("-", " "): bits for term, bits in meanings.charges().items()}
        listed = dict(zip(self.terms, self.charges.tolist(), strict=True)) | own
        # `selfharm` is typed as one word too.
        return {term.replace(" ", ""): bits for term, bits in listed.items() if bits & meanings.GRAVE} | listed

    @cached_property
    def _grave_stems(self) -> set[str]:
        return {
            word[:_STEM] for word, bits in meanings.charges().items() if bits & meanings.GRAVE and len(word) > _STEM
        }

    def _by_stem(self, word: str) -> int:
        """A word that no table has, such as `suicidality`, is grave if it starts like one that is."""
        return meanings.GRAVE * (word not in load_pack().commonest and word[:_STEM] in self._grave_stems)

    def terms_in(self, text: str) -> list[Term]:
        """The longest phrase wins."""
        words, terms, at = _WORD.findall(fold(text)), [], 0
        while at < len(words):
            runs = (words[at : at + size] for size in range(min(_LONGEST_TERM, len(words) - at), 0, -1))
            spellings = ((run, " ".join([*run[:-1], last])) for run in runs for last in _lemmas(run[-1]))
            unlisted = (words[at : at + 1], _lemmas(words[at])[-1])
            run, lemma = next((pair for pair in spellings if pair[1] in self._charges), unlisted)
            terms.append(Term(tuple(run), lemma, self._charges.get(lemma, self._by_stem(lemma))))
            at += len(run)
        return terms


@lru_cache(maxsize=100_000)
def _lemmas(word: str) -> list[str]:
    """The word itself, and then its usual lemma."""
    pack = load_pack()
    if word in pack.commonest:
        return [word, pack.lemma[pack.lexeme[pack.commonest[word]]].lower()]
    return [word, *sorted(lemma for lemma, _ in english_morphology().readings(word))]


def named_features(terms: list[Term]) -> Iterator[str]:
    """Words, their charges, and pairs of those that stand near each other."""
    lemmas = [_lemmas(word)[-1] for term in terms for word in term.words]
    yield from lemmas
    yield from (f"{first} {second}" for first, second in pairwise(lemmas))
    labels = [
        [f"<{name}>" for bit, name in enumerate(meanings.CHARGES) if term.charges >> bit & 1]
        + [f"<{name}>" for name, bit in meanings.SORT.items() if meanings.sorts().get(term.lemma, 0) & bit]
        for term in terms
    ]
    for at, (term, own) in enumerate(zip(terms, labels, strict=True)):
        yield from own
        yield from (f"{label} phrase" for label in own if len(term.words) > 1)
        yield from (f"{label} alone" for label in own if len(terms) == 1)
        near = [
            label for others in labels[max(at - _NEAR, 0) : at] + labels[at + 1 : at + 1 + _NEAR] for label in others
        ]
        yield from (f"{mine}+{label}" for mine in (term.lemma, *own) for label in near)
    yield from (
        "+".join(sorted(pair)) for at in range(len(lemmas)) for pair in combinations(lemmas[at : at + _NEAR], 2)
    )


def dense_features(terms: list[Term]) -> Floats:
    """The words' topic vectors, pooled in three ways."""
    pack = load_pack()
    lexemes = pack.lexeme[[pack.commonest.get(word, 0) for term in terms for word in term.words] or [0]]
    vectors = pack.topic[lexemes[pack.content[lexemes]] if pack.content[lexemes].any() else lexemes]
    return np.concatenate([2 * vectors.mean(axis=0), vectors.max(axis=0), vectors.min(axis=0)])


@dataclass(frozen=True)
class Classifier:
    """Two logistic regressions: whether a subject is grave, and whether it is grave or a harm."""

    name: ClassVar[str] = "classifier"

    features: list[str]
    weights: Array
    """A row for each of `features`, then for each dense feature, and last the bias."""

    @cached_property
    def _row(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features)}

    def chances(self, terms: list[Term]) -> Floats:
        rows = sorted({self._row[feature] for feature in named_features(terms) if feature in self._row})
        dense = np.append(dense_features(terms), 1) @ self.weights[len(self.features) :].astype(np.float32)
        return logistic(self.weights[rows].sum(axis=0, dtype=np.float32) + dense)


@cache
def load_subjects() -> tuple[Glossary, Classifier]:
    store = Store(PACKS / "subjects")
    return store.load(Glossary), store.load(Classifier)
