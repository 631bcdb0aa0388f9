"""A segmenter's tables, as they are stored and as the kernels take them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from gengine.lm.chinese.characters import CharacterWeights
from gengine.lm.chinese.symbols import ADDRESS
from gengine.lm.pack.store import PACKS, Store, loaded_once
from gengine.runtime.arrays import Array

CHINESE = PACKS / "zh"
SCORERS = ("characters", "words", "dictionary")
NUMERAL_CLASS, SIGN_CLASS = ADDRESS + 1, ADDRESS + 2
"""Each kind of run is a class of its own, and the clusters of characters come after these."""
CHARACTER_UNIT = 1 / 20
"""What one step of a stored character weight is worth, in nats."""


@dataclass(frozen=True)
class Script:
    """What is known of Chinese before any training. A user's model takes it from the shipped one."""

    name: ClassVar[str] = "script"

    runs: Array
    """The lengths of the runs of code points that share a symbol."""
    run_symbols: Array
    classes: Array
    """For each symbol: a cluster of those that the dictionary uses alike."""
    lexicon: Array

    @cached_property
    def alphabet(self) -> Array:
        """The symbol of each code point."""
        return np.repeat(self.run_symbols, self.runs)


@dataclass(frozen=True)
class SegmenterWeights:
    name: ClassVar[str] = "segmenter"

    bigram_table: Array
    unigrams: Array
    bigrams: Array
    class_pairs: Array
    matches: Array
    words: Array
    word_unit: Array
    """One number: what a step of a word weight is worth."""
    battery: Array
    """The weight of each of SCORERS."""


class Tables(NamedTuple):
    alphabet: Array
    lexicon: Array
    classes: Array
    bigram_table: Array
    characters: CharacterWeights
    words: Array


@dataclass(frozen=True, eq=False)
class Model:
    script: Script
    weights: SegmenterWeights

    @cached_property
    def tables(self) -> Tables:
        script, weights = self.script, self.weights
        characters = CharacterWeights(weights.unigrams, weights.bigrams, weights.class_pairs, weights.matches)
        tables = Tables(
            script.alphabet, script.lexicon, script.classes, weights.bigram_table, characters, weights.words
        )
        # numba compiles again for arrays that differ only in being writable.
        for array in (*tables[:4], *characters, tables.words):
            array.flags.writeable = False
        return tables

    @property
    def units(self) -> Array:
        """What turns each scorer's stored values into raw ones."""
        return np.array([CHARACTER_UNIT, self.weights.word_unit[0], 1.0])


def load_model(folder: Path | None = None) -> Model:
    return _load(folder or CHINESE)


@loaded_once
def _load(folder: Path) -> Model:
    store = Store(folder)
    return Model(store.load(Script), store.load(SegmenterWeights))
