"""What the summariser has learnt: an SVM over sentences, a small network over concepts, and for Japanese, phrases."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar
from zlib import crc32

import numpy as np

from gengine.lm.store import Store, loaded_once
from gengine.search.arrays import Array, Floats, Ints

HASHED = 1 << 15


def hashed(features: Iterable[str]) -> Ints:
    return np.array([crc32(feature.encode(errors="replace")) % HASHED for feature in features], dtype=int)


@dataclass(frozen=True, eq=False)
class ExtractorWeights:
    """Each layer's last row is its bias."""

    name: ClassVar[str] = "extractor"

    language: list[str]
    sentence: Array
    sentence_terms: Array
    hidden: Array
    output: Array
    term_bias: Array
    """In log odds: how much more often than its features say a concept with this term is in a summary."""
    phrases: Array

    def concept_odds(self, features: Floats) -> Floats:
        return np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0) @ self.output[:-1] + self.output[-1]


@loaded_once
def load_extractor(folder: Path) -> ExtractorWeights:
    return Store(folder).load(ExtractorWeights)
