"""Sentences as trees of units: whole or cuttable, and with their labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gengine.lm.english.printed import characters_in, folded_words
from gengine.runtime.arrays import Bools, Floats, Ints
from gengine.summarization.documents import Cuttable, Language, Sentence


def size_of(text: str, language: Language) -> Ints:
    """Words and characters. Where no spaces part the words, the language's own count serves."""
    return np.array([len((folded_words if language.between_sentences else language.words)(text)), characters_in(text)])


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


class _Labelled:
    """The label is part of the root, so it stays with whatever stays."""

    def __init__(self, label: str, body: Cuttable, language: Language) -> None:
        self._label, self._body, self._words = label, body, len(language.words(label))
        self.parents: Ints = body.parents
        self.soundness: Floats = body.soundness
        self.sizes: Ints = body.sizes.copy()
        self.sizes[-1] += size_of(label, language)

    def units_of_words(self) -> Ints:
        return np.append(np.full(self._words, len(self.parents) - 1), self._body.units_of_words())

    def printed(self, kept: Bools, opens: bool) -> str:
        return self._label + self._body.printed(kept, opens)


def whole(sentence: Sentence, language: Language) -> Cuttable:
    sizes = size_of(sentence.text, language) + np.array([[0, len(language.between_sentences)]])
    return _Whole(sentence.text, len(language.words(sentence.text)), sizes)


def cuttable(sentences: Sequence[Sentence], language: Language, tight: bool) -> list[Cuttable]:
    """For a `tight` budget, a sentence may lose all that the guards allow."""
    is_prose = [not sentence.is_aside and bool(language.words(sentence.body)) for sentence in sentences]
    bodies = [sentence.body for sentence, prose in zip(sentences, is_prose, strict=True) if prose]
    trees = iter(language.cuttable(bodies, tight) if bodies else ())
    return [
        _Labelled(sentence.label, next(trees), language) if prose else whole(sentence, language)
        for sentence, prose in zip(sentences, is_prose, strict=True)
    ]
