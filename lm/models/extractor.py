"""What the summariser has learnt: what sentences and concepts are worth, sentences' roles, and Japanese phrases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar
from zlib import crc32

import numpy as np

from gengine.lm.pack.store import PACKS, Store, loaded_once
from gengine.runtime.arrays import Array, Floats, Ints

HASHED = 1 << 15
MAIN, OVERTURNED, CORRECTION, SUMMARISED, BOILERPLATE = range(5)
IN_CONTEXT = 4
"""So many of the roles depend on the other sentences. Boilerplate is known by its wording."""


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


@dataclass(frozen=True, eq=False)
class RoleWeights:
    """Each layer's last row is its bias."""

    name: ClassVar[str] = "roles"

    wording: Array
    """A column for each role, and a row for each hashed cue and then for each dimension of the vectors."""
    hidden: Array
    output: Array
    """A network for each role that depends on context."""

    def by_wording(self, cues: Sequence[Ints], vectors: Floats) -> Floats:
        """Log odds, for each sentence and role."""
        of_cues = np.array([self.wording[own].sum(axis=0, dtype=float) for own in cues])
        return of_cues + vectors @ self.wording[HASHED:-1].astype(float) + self.wording[-1]

    def in_context(self, features: Floats) -> Floats:
        hidden = np.maximum(features @ self.hidden[:, :-1] + self.hidden[:, -1:], 0)
        return np.einsum("rsh,rh->sr", hidden, self.output[:, :-1]).astype(float) + self.output[:, -1]


@loaded_once
def load_extractor(folder: Path) -> ExtractorWeights:
    return Store(folder).load(ExtractorWeights)


@loaded_once
def load_roles(folder: Path) -> RoleWeights | None:
    """A model has none if its examples had no labels for them."""
    store = Store(folder)
    return store.load(RoleWeights) if store.has(RoleWeights.name) else None


def shipped_roles() -> RoleWeights:
    return load_roles(folder := PACKS / "extractor-en") or Store(folder).load(RoleWeights)
