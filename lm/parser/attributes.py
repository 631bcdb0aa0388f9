"""What the tagger and the parser see of a word."""

import re
from dataclasses import dataclass
from functools import cached_property
from struct import Struct
from typing import ClassVar
from zlib import crc32

import numpy as np

from gengine.lm.english.morphology import POS_OF_TAG, Morphology
from gengine.runtime.arrays import Array

# Columns of an attribute row.
WORD, SHAPE, SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4, PREFIX1, PREFIX3, COARSE, MEDIUM, FINE, READINGS = range(12)
ATTRIBUTES = 12
_ROW = Struct(f"={ATTRIBUTES}I")
_TAG_BITS = {tag: 1 << bit for bit, tag in enumerate(POS_OF_TAG)}
_MAX_CACHED = 500_000
_PLAIN = str.maketrans("’‘“”123456789", "''\"\"000000000")


def normalize(token: str) -> str:
    return "john" if token[0] == "{" and len(token) > 1 else token.lower().translate(_PLAIN)


@dataclass(frozen=True)
class WordClasses:
    """Clusters of words by their neighbours in raw text, which let a model generalise past its treebank."""

    name: ClassVar[str] = "word_classes"

    words: list[str]
    classes: Array
    """A row a word: its coarse, medium and fine class, from 1."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


class Attributes:
    def __init__(self, classes: WordClasses, morphology: Morphology) -> None:
        self._classes = classes
        self._morphology = morphology
        self._cache: dict[str, bytes] = {}

    def of(self, tokens: list[str]) -> Array:
        cache = self._cache
        if len(cache) > _MAX_CACHED:
            cache = self._cache = {}
        for token in set(tokens).difference(cache):
            cache[token] = self._describe(token)
        return np.frombuffer(b"".join(map(cache.__getitem__, tokens)), np.uint32).reshape(-1, ATTRIBUTES)

    def _describe(self, token: str) -> bytes:
        word = normalize(token)
        shape = "Xxx" if token[0] == "{" and len(token) > 1 else _shape(token[:24])
        last_part = word.rpartition("-")[2] or word
        row = self._classes.rows.get(word, self._classes.rows.get(last_part))
        texts = (word, shape, word[-1:], word[-2:], word[-3:], word[-4:], word[:1], word[:3])
        values = [crc32(text.encode(errors="replace")) for text in texts]
        values += [0, 0, 0] if row is None else self._classes.classes[row].tolist()
        # One bit for each open-class tag that the dictionary allows.
        readings = sum(_TAG_BITS[tag] for tag in self._morphology.possible_tags(last_part))
        return _ROW.pack(*values, readings)


def _shape(token: str) -> str:
    if len(token) > 1 and token.isascii() and token.isalpha() and token.islower():
        return "xx"
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in token)
    return re.sub(r"(.)\1\1+", r"\1\1", kinds)
