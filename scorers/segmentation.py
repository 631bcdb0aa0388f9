"""The scorers of segmentation. Each is a sum over the words of a stretch."""

from typing import Any

import numpy as np

from gengine.lm.chinese.characters import span_score
from gengine.lm.chinese.lattice import AFTER, BEFORE, END, START, Cuts, Lattice
from gengine.lm.chinese.model import SCORERS, Tables
from gengine.lm.chinese.words import dictionary_score, word_features, word_score
from gengine.lm.models.ngram import NO_CONTEXT, SENTENCE_START, NgramStates
from gengine.runtime.arrays import Array, Floats, Ints
from gengine.runtime.jit import inlined, kernel
from gengine.search.protocols import StepScorer

CHARACTERS, WORDS, DICTIONARY = range(len(SCORERS))


@inlined
def gain(
    scorer: int, tables: Tables, symbols: Array, scores: Array, stretch: Array, move: tuple[int, int, int, int, bool]
) -> float:
    """What a move adds to a scorer's value, in its stored units. A move has the fields of a row of `Cuts`."""
    origin, position, before, start, ended = move
    if scorer == CHARACTERS:
        return span_score(scores, origin, position, origin == start, ended)
    if not ended:
        return 0
    if scorer == DICTIONARY:
        return dictionary_score(symbols, tables.lexicon, start, position)
    total = 0.0
    # The word after a stretch is settled, but how well it follows is not.
    for words in ((before, start, position), (start, position, stretch[AFTER])):
        total += word_score(tables.words, word_features(symbols, tables.lexicon, tables.classes, *words))
        if position < stretch[END]:
            break
    return total


@kernel
def _gains(scorer: int, tables: Tables, symbols: Array, scores: Array, stretches: Array, moves: Array) -> Array:
    gains = np.empty(moves.shape[1])
    for row in range(len(gains)):
        move = moves[1, row], moves[2, row], moves[3, row], moves[4, row], moves[5, row] > 0
        gains[row] = gain(scorer, tables, symbols, scores, stretches[moves[0, row]], move)
    return gains


class ModelScorer(StepScorer[Cuts]):
    """`characters`: the CRF's score. `words`: the word model's. `dictionary`: log probability by jieba's counts."""

    def __init__(self, scorer: int, tables: Tables, lattice: Lattice, unit: float) -> None:
        self._fixed, self._unit = (scorer, tables, *lattice[:3]), unit

    def advance(self, batch: Cuts, memory: Ints) -> tuple[Floats, Ints]:
        moves = np.array([batch.group, batch.origin, batch.position, batch.before, batch.start, batch.ended])
        return self._unit * _gains(*self._fixed, moves), memory


class WordFluency(StepScorer[Cuts]):
    """`fluency`: ln of the words' probability under a KenLM model of segmented text."""

    def __init__(self, model: Any, lattice: Lattice, text: str, starts: Ints) -> None:
        self._stretches, self._text, self._starts = lattice.stretches, text, starts
        self._words: list[str] = []
        self._numbers: dict[str, int] = {}
        self._ngrams = NgramStates(model, self._words)

    def _read(self, states: Ints, first: Ints, last: Ints) -> tuple[Floats, Ints]:
        """White space starts a new sentence."""
        spans = zip(self._starts[first].tolist(), self._starts[last].tolist(), strict=True)
        words = [self._text[start:end].strip() for start, end in spans]
        for word in words:
            if word not in self._numbers:
                self._numbers[word] = len(self._words)
                self._words.append(word)
        values, after = self._ngrams.advance(states, np.array([self._numbers[word] for word in words], dtype=int))
        real = np.array(list(map(bool, words)), dtype=bool)
        return values * real * np.log(10), np.where(real, after, SENTENCE_START)

    def begin(self, batch: Cuts) -> Ints:
        stretches = self._stretches[batch.group]
        return self._read(np.full(len(batch), NO_CONTEXT), stretches[:, BEFORE], stretches[:, START])[1]

    def advance(self, batch: Cuts, memory: Ints) -> tuple[Floats, Ints]:
        gains, memory, stretches = np.zeros(len(batch)), memory.copy(), self._stretches[batch.group]
        rows = np.flatnonzero(batch.ended)
        gains[rows], memory[rows] = self._read(memory[rows], batch.start[rows], batch.position[rows])
        rows = np.flatnonzero(batch.position == stretches[:, END])
        gains[rows] += self._read(memory[rows], stretches[rows, END], stretches[rows, AFTER])[0]
        return gains, memory
