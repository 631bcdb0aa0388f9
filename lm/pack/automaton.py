"""The tables behind open text: a finite-state approximation of the grammar, and which words follow which."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from gengine.runtime.arrays import Array, Floats, Ints

BETWEEN_SENTENCES, ANYWHERE = range(2)
"""The state before and after a sentence, and one whose edges serve a typed word that fits nowhere."""
FIRST_WORD_SYMBOL = 64
SYMBOL_BITS = 17


@dataclass(frozen=True)
class Automaton:
    """A state is what a sentence still owes: the heads and complements that the words so far have promised.

    An edge reads one word and the mark after it. Its symbol is a content word's tag, or FIRST_WORD_SYMBOL plus a
    function word's number. Function words also have edges under their tags, for typed words to fall back on.
    """

    name: ClassVar[str] = "automaton"

    key: Array
    """Sorted: state << SYMBOL_BITS | symbol."""
    target: Array
    mark: Array
    dependency: Array
    usage: Array
    probability: Array
    """Of the edge, given its state."""
    choice: Array
    """log10 of the edge's probability given its state and symbol, as float16."""

    @cached_property
    def state(self) -> Ints:
        return (self.key >> SYMBOL_BITS).astype(np.intp)

    @cached_property
    def symbol(self) -> Ints:
        return (self.key & (1 << SYMBOL_BITS) - 1).astype(np.intp)

    @cached_property
    def states(self) -> int:
        return int(max(self.state.max(initial=ANYWHERE), self.target.max(initial=0))) + 1

    def edges(self, states: Ints, symbols: Ints) -> tuple[Ints, Ints]:
        """The first edge for each pair, and how many there are."""
        keys, inverse = np.unique((states << SYMBOL_BITS | symbols).astype(self.key.dtype), return_inverse=True)
        first = self.key.searchsorted(keys)
        return first[inverse], (self.key.searchsorted(keys, "right") - first)[inverse]


@dataclass(frozen=True)
class Successors:
    """The likeliest words after one token, or after two. KenLM can score a word but cannot list any."""

    name: ClassVar[str] = "successors"
    steps_per_decade: ClassVar[int] = 32

    contexts: Array
    """Sorted: earlier token << 16 | last token. The earlier one is 0 in a context of one."""
    starts: Array
    words: Array
    surprise: Array

    def after(self, context: int) -> tuple[Ints, Floats]:
        """Words, and log10 of their probabilities."""
        row = int(self.contexts.searchsorted(np.uint32(context)))
        start, end = self.starts[row : row + 2] if self.contexts[row : row + 1].tolist() == [context] else (0, 0)
        return self.words[start:end], self.surprise[start:end] * np.float32(-1 / self.steps_per_decade)

    def before(self, word: int) -> tuple[Ints, Floats]:
        """The single tokens that a word follows, and log10 of its probability after each."""
        singles = int(self.contexts.searchsorted(np.uint32(1 << 16)))
        at = np.flatnonzero(self.words[: self.starts[singles]] == word)
        tokens = self.contexts[self.starts.searchsorted(at.astype(np.uint32), "right") - 1].astype(int)
        return tokens, self.surprise[at] * np.float32(-1 / self.steps_per_decade)
