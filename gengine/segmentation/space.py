"""The segmentation space: at each character, end the word or go on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gengine.search import Batch, Expansion, StepScorer
from gengine.search.arrays import Bools, Floats, Ints

GO_ON, END_WORD = range(2)


@dataclass(frozen=True)
class Cuts(Batch):
    """`group` is the text. The word being read runs from `start` up to `position`."""

    position: Ints
    start: Ints
    ended: Ints
    """The length of the word that the last move ended, or 0."""


class SegmentationSpace:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._lengths = np.array([len(text) for text in texts], dtype=int)

    def start(self) -> Cuts:
        zeros = np.zeros(len(self.texts), dtype=int)
        return Cuts(np.arange(len(self.texts)), zeros, zeros, zeros)

    def extend(self, batch: Cuts) -> Expansion[Cuts]:
        may_go_on = batch.position + 1 < self._lengths[batch.group]
        parents, moves = np.nonzero(np.column_stack([may_go_on, np.ones(len(batch), dtype=bool)]))
        position, start = batch.position[parents] + 1, batch.start[parents]
        ends = moves == END_WORD
        children = Cuts(batch.group[parents], position, np.where(ends, position, start), ends * (position - start))
        return Expansion(parents, moves, children)

    def finished(self, batch: Cuts) -> Bools:
        return batch.position == self._lengths[batch.group]

    def keys(self, batch: Cuts) -> Ints:
        return batch.start

    def words(self, text: int, moves: list[int]) -> list[str]:
        ends = [at + 1 for at, move in enumerate(moves) if move == END_WORD]
        return [self.texts[text][start:end] for start, end in zip([0, *ends], ends, strict=False)]


@dataclass(frozen=True)
class LongestWord:
    characters: int
    name = "longest_word"

    def allows(self, batch: Cuts) -> Bools:
        # A word that goes on will have at least one more character.
        return batch.position - batch.start < self.characters


class Dictionary(StepScorer[Cuts]):
    """At most 0: the sum of the words' log probabilities. An unlisted word costs `unknown` a character."""

    def __init__(self, space: SegmentationSpace, log_probabilities: Mapping[str, float], unknown: float) -> None:
        self._texts, self._known, self._unknown = space.texts, log_probabilities, unknown

    def advance(self, batch: Cuts, memory: Ints) -> tuple[Floats, Ints]:
        spans, inverse = np.unique(np.stack([batch.group, batch.position, batch.ended]), axis=1, return_inverse=True)
        words = [self._texts[text][end - size : end] for text, end, size in spans.T.tolist()]
        return np.array([self._known.get(word, self._unknown * len(word)) for word in words])[inverse], memory
