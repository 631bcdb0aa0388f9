"""A small recurrent language model, run in NumPy. It reads a whole line, where n-grams see four words."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from gengine.lm.english.grammar import NAME, POS_OF
from gengine.runtime.arrays import Array, Floats, Ints, logistic

_LN_10 = np.float32(np.log(10))


def word_features(tags: Array, topic: Floats, role: Floats) -> Floats:
    """A word's topic vector, and its role vector in the block of its part of speech."""
    blocks = role[:, None, :] * (POS_OF[tags][:, None] == np.arange(NAME))[:, :, None]
    return np.hstack([topic, blocks.reshape(len(tags), NAME * role.shape[1])])


@dataclass(frozen=True)
class Recurrent:
    """One GRU layer. A word's embedding is a map of its features plus, for common words, a part of its own.

    The model is trained to normalise itself, so scoring a word needs no sum over the vocabulary.
    """

    name: ClassVar[str] = "recurrent"

    styles: list[str]
    """Those that it can be told to write in, numbered from 1; 0 is ordinary text."""
    own_row: Array
    """For each word, its row in `own`; 0 for none."""
    own: Array
    own_scale: Array
    own_bias: Array
    from_features: Array
    of_tag: Array
    of_mark: Array
    of_style: Array
    gates: Array
    """Input rows and then state rows, by the reset, update and new gates, as int8."""
    gates_scale: Array
    gates_bias: Array
    readout: Array
    """From a state to its query for the next word and its view on the next mark. The last row is the bias."""
    mark_from_word: Array
    mark_out: Array

    @cached_property
    def _gates(self) -> tuple[Floats, Floats]:
        weights = self.gates * self.gates_scale
        return weights[: self.own.shape[1]], weights[self.own.shape[1] :]

    def embed(self, words: Ints, tags: Array, features: Floats) -> tuple[Floats, Floats]:
        """Embeddings and biases. `words` are in the numbering of this model's pack, 0 for any other."""
        rows = self.own_row[words]
        return self.own[rows] * self.own_scale[rows] + features @ self.from_features + self.of_tag[tags], self.own_bias[
            rows
        ]

    def start(self, style: str) -> tuple[Floats, Floats]:
        """The first state, and what to add to every input, for a style."""
        voice = self.of_style[self.styles.index(style) + 1 if style in self.styles else 0]
        return self.step(np.zeros((1, len(self._gates[1])), dtype=np.float32), voice[None]), voice

    def step(self, states: Floats, inputs: Floats) -> Floats:
        size = states.shape[1]
        given, recalled = inputs @ self._gates[0] + self.gates_bias[0], states @ self._gates[1] + self.gates_bias[1]
        opened = logistic(given[:, : 2 * size] + recalled[:, : 2 * size])
        new = np.tanh(given[:, 2 * size :] + opened[:, :size] * recalled[:, 2 * size :])
        return new + opened[:, size:] * (states - new)

    def read(self, states: Floats) -> Floats:
        return states @ self.readout[:-1] + self.readout[-1]

    def expect(self, reads: Floats, embeddings: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """In log10: how much likelier each word is here than anywhere, and the probability of each mark after it."""
        size = embeddings.shape[1]
        lift = np.einsum("nd,nd->n", reads[:, :size], embeddings) + biases
        logits = np.maximum(reads[:, size:] + embeddings @ self.mark_from_word, 0) @ self.mark_out
        totals = np.exp(np.minimum(logits, 80)) @ np.ones(logits.shape[1], dtype=np.float32)
        return lift / _LN_10, (logits - np.log(totals)[:, None]) / _LN_10
