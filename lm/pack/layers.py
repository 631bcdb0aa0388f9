"""One stored pack as a layer of a stack. Layers meet by spelling, so each can be rebuilt without the others."""

from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np

from gengine.lm.pack.automaton import Automaton, Successors
from gengine.lm.pack.operators import Operators
from gengine.lm.pack.recurrent import Recurrent
from gengine.lm.pack.store import Store
from gengine.lm.pack.tables import Associations, KnownLines, Lexemes, Patterns, Vectors, Words
from gengine.runtime.arrays import Floats, Ints, unit

UPPER_LAYER_WEIGHT = 0.3
"""The share of n-gram probability that a layer takes from those below it."""
_NEIGHBOURS = 5


class Layer:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.words = store.load(Words)
        self.lexemes = store.load(Lexemes)
        self.weight = 1.0
        # The pack's number for each of this layer's words, and those that no lower layer has.
        self.word_ids: Ints = np.arange(len(self.words.text))
        self.lexeme_ids: Ints = np.arange(len(self.lexemes.lemma))
        self.new_words: Ints = self.word_ids
        self.new_lexemes: Ints = self.lexeme_ids
        # The other way round; 0 for what this layer lacks.
        self.own_word: Ints = self.word_ids
        self.own_lexeme: Ints = self.lexeme_ids

    @property
    def new_text(self) -> list[str]:
        text = self.words.text
        return text if len(self.new_words) == len(text) else [text[word] for word in self.new_words]

    @cached_property
    def operators(self) -> Operators:
        return self.store.load(Operators)

    @cached_property
    def patterns(self) -> Patterns:
        return self.store.load(Patterns)

    @cached_property
    def vectors(self) -> Vectors:
        return self.store.load(Vectors)

    @cached_property
    def associations(self) -> Associations:
        return self.store.load(Associations)

    @cached_property
    def automaton(self) -> Automaton:
        return self.store.load(Automaton)

    @cached_property
    def successors(self) -> Successors:
        return self.store.load(Successors)

    @cached_property
    def recurrent(self) -> Recurrent:
        return self.store.load(Recurrent)

    @cached_property
    def known_lines(self) -> KnownLines:
        return self.store.load(KnownLines)

    def place_new_lexemes(self, below: Floats, by_role: bool) -> Floats:
        """Vectors in the lower layers' space: the mean of a new lexeme's nearest neighbours that they know."""
        own, pos = (self.vectors.role if by_role else self.vectors.topic).astype(np.float64), self.lexemes.pos
        own /= np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1)
        shared = np.flatnonzero((self.lexeme_ids < len(below)) & self.lexemes.content)[:20_000]
        placed = np.zeros((len(self.new_lexemes), below.shape[1]), dtype=np.float32)
        for start in range(0, len(placed) if len(shared) > _NEIGHBOURS else 0, 512):
            new = self.new_lexemes[start : start + 512]
            likeness = own[new] @ own[shared].T - by_role * (pos[new, None] != pos[shared])
            # Ties are common, and each instruction set's partition breaks them its own way: the earlier lexeme wins.
            likeness -= 1e-13 * np.arange(len(shared))
            nearest = shared[np.sort(np.argpartition(-likeness, _NEIGHBOURS)[:, :_NEIGHBOURS])]
            placed[start : start + 512] = below[self.lexeme_ids[nearest]].sum(axis=1)
        return unit(placed)


def stack_layers(stores: list[Store]) -> list[Layer]:
    """Bottom first."""
    layers = [Layer(store) for store in stores]
    if len(layers) == 1:
        return layers
    words: dict[Hashable, int] = {}
    lexemes: dict[Hashable, int] = {}
    for depth, layer in enumerate(layers):
        spelled = zip(map(str.lower, layer.words.text), layer.words.tag.tolist(), strict=True)
        layer.word_ids, layer.new_words = _number(spelled, words)
        lemmas = zip(layer.lexemes.lemma, layer.lexemes.pos.tolist(), strict=True)
        layer.lexeme_ids, layer.new_lexemes = _number(lemmas, lexemes)
        layer.weight = (UPPER_LAYER_WEIGHT if depth else 1) * (1 - UPPER_LAYER_WEIGHT) ** (len(layers) - depth - 1)
    for layer in layers:
        layer.own_word, layer.own_lexeme = (
            _inverse(layer.word_ids, len(words)),
            _inverse(layer.lexeme_ids, len(lexemes)),
        )
    return layers


def _inverse(ids: Ints, size: int) -> Ints:
    own = np.zeros(size, dtype=np.int64)
    own[ids] = np.arange(len(ids))
    return own


def _number(keys: Iterable[Hashable], known: dict[Hashable, int]) -> tuple[Ints, Ints]:
    before = len(known)
    ids = np.array([known.setdefault(key, len(known)) for key in keys])
    return ids, np.flatnonzero(ids >= before)
