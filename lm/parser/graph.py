"""The graph parser's network, in NumPy: LSTMs read both ways, and each pair of words is scored as an arc."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from gengine.lm.parser.attributes import ATTRIBUTES, WORD
from gengine.lm.parser.eisner import best_tree
from gengine.runtime.arrays import Array, Floats, Ints, expand_runs, find_sorted, offsets_of
from gengine.runtime.jit import inlined, kernel

SHARED_ROWS = 8_192
"""The rows of the embedding table that hashed attributes share. An unknown word's follows, and then known words'."""
# Decoding is cubic, so a longer sentence is parsed in pieces.
_LONGEST = 160
# The layers of this many tokens fit the processor's cache.
_BATCH_TOKENS = 1_200
# Of the sixteen levels of an embedding's value. They span this many standard deviations of its row on each side.
_MIDDLE, _SPREAD = np.float32(7.5), 2.6


class Analysis(NamedTuple):
    """Columns over tokens. Heads count within a sentence."""

    tags: Ints
    heads: Ints
    relations: Ints
    head_chances: Floats
    relation_chances: Floats
    """How likely the model finds its own answers."""
    rival_heads: Ints
    rival_relations: Ints
    """Its second choices."""


def embedding_rows(words: Array, known: Array) -> Ints:
    """For each attribute of each word. `known` holds the sorted hashes of the words that have a row of their own."""
    mixed: Array = (words.astype(np.uint64) * 16 + np.arange(ATTRIBUTES, dtype=np.uint64)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    rows = ((mixed >> np.uint64(40)) % SHARED_ROWS).astype(np.int64)
    rows[:, WORD] = SHARED_ROWS + 1 + find_sorted(known, words[:, WORD])
    return rows


def in_half_bytes(table: Floats) -> tuple[Array, Array]:
    """The table at four bits a value, which the size of the wheel calls for, and the scale of each row."""
    scale = (np.sqrt((table**2).mean(axis=1, keepdims=True)) * _SPREAD / _MIDDLE).astype(np.float16)
    high, low = np.hsplit(np.rint(table / scale + _MIDDLE).clip(0, 15).astype(np.uint8), 2)
    return high << 4 | low, scale


@dataclass(frozen=True, eq=False)
class GraphWeights:
    """The last row of each layer but `recurrent` is its bias. An LSTM has a matrix for each direction."""

    name: ClassVar[str] = "graph_parser"

    tags: list[str]
    """Each is `UPOS XPOS`."""
    relations: list[str]
    words: Array
    embeddings: Array
    """Two values to a byte, as `in_half_bytes` packs them."""
    embedding_scale: Array
    first_layer: Array
    later_layers: Array
    recurrent: Array
    views: Array
    arcs: Array
    roots: Array
    tagger: Array
    labeller: Array

    @cached_property
    def _in_singles(self) -> "GraphWeights":
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        halves = {name: array for name, array in arrays.items() if getattr(array, "dtype", None) == np.float16}
        singles = {name: array.astype(np.float32) for name, array in halves.items()}
        return replace(self, **singles, embeddings=np.hstack([self.embeddings >> 4, self.embeddings & 15]))

    def analyse(self, words: Array, starts: Ints) -> Analysis:
        """`words` holds the attributes of sentences laid end to end."""
        sentence, piece = expand_runs(-(-np.diff(starts) // _LONGEST))
        firsts = starts[sentence] + piece * _LONGEST
        lengths = np.diff(np.append(firsts, starts[-1]))
        found = Analysis(*(np.zeros(len(words), kind) for kind in (int, int, int, float, float, int, int)))
        if not len(words):
            return found
        longest_first = np.argsort(-lengths, kind="stable")
        cuts = np.flatnonzero(np.diff(lengths[longest_first].cumsum() // _BATCH_TOKENS)) + 1
        for batch in np.split(longest_first, cuts):
            row, place = expand_runs(lengths[batch])
            tokens = firsts[batch][row] + place
            for column, values in zip(found, self._in_singles._parse(words[tokens], lengths[batch]), strict=True):
                column[tokens] = values
        for at in np.flatnonzero(piece).tolist():
            self._join(found, starts[sentence[at]], slice(firsts[at], firsts[at] + lengths[at]))
        return found

    def _join(self, found: Analysis, start: int, piece: slice) -> None:
        """Hang a later piece of a long sentence from the first one's root."""
        root = piece.start + found.heads[piece].argmin()
        found.heads[piece] += piece.start - start
        found.rival_heads[piece] += piece.start - start
        found.heads[root] = found.heads[start : start + _LONGEST].argmin()
        found.relations[root], found.head_chances[root] = self.relations.index("parataxis"), 0

    def _parse(self, words: Array, lengths: Ints) -> Analysis:
        """Of sentences in order of falling length."""
        states, (sentence, place) = self._read(words, lengths), expand_runs(lengths)
        as_dependent, as_head, named_dependent, named_head = np.split(_affine(states, self.views), 4, axis=1)
        as_dependent, width = np.maximum(as_dependent, 0), int(lengths[0])
        padded = np.zeros((2, len(lengths), width, as_head.shape[1]), np.float32)
        padded[0, sentence, place] = _affine(as_dependent, self.arcs)
        padded[1, sentence, place] = np.maximum(as_head, 0)
        arcs, token = (padded[0] @ padded[1].mT)[sentence, place], np.arange(len(words))
        arcs[token, place] = _affine(as_dependent, self.roots)[:, 0]
        arcs[np.arange(width) >= lengths[sentence, None]] = -np.inf

        # A word's scores differ from its log probabilities by a constant, which changes no tree's rank.
        bounds = zip(offsets_of(lengths).tolist(), lengths.tolist(), strict=False)
        heads = np.concatenate([best_tree(arcs[at : at + size, :size].copy()) for at, size in bounds])
        head_places = np.where(heads < 0, place, heads)
        labels = _affine(np.maximum(named_dependent + named_head[token - place + head_places], 0), self.labeller)
        relations = np.where(heads < 0, 0, labels[:, 1:].argmax(axis=1) + 1)
        head_chances, rival_heads = _chance_and_rival(arcs, head_places)
        relation_chances, rival_relations = _chance_and_rival(labels, relations)
        tags = _affine(states, self.tagger).argmax(axis=1)
        return Analysis(tags, heads, relations, head_chances, relation_chances, rival_heads, rival_relations)

    def _read(self, words: Array, lengths: Ints) -> Floats:
        rows = embedding_rows(words, self.words)
        states = (self.embedding_scale[rows].mT @ (self.embeddings[rows] - _MIDDLE))[:, 0]
        # At each step, the sentences that are still being read come first.
        unfinished = (lengths > np.arange(lengths[0])[:, None]).sum(axis=1)
        (step, sentence), starts = expand_runs(unfinished), offsets_of(lengths)
        orders = np.stack([starts[sentence] + step, starts[sentence + 1] - 1 - step])
        places = np.argsort(orders, axis=1)
        for depth, layer in enumerate((self.first_layer, *self.later_layers)):
            ahead, back = _lstm(_affine(states[orders], layer), self.recurrent[depth], unfinished.tolist())
            states = np.hstack([ahead[places[0]], back[places[1]]]) + (states if depth else 0)
        return states


def _affine(values: Floats, layer: Floats) -> Floats:
    result = values @ layer[..., :-1, :]
    result += layer[..., -1:, :]
    return result


def _lstm(inputs: Floats, recurrent: Floats, unfinished: list[int]) -> Floats:
    """Both directions at once. `inputs` has what each token adds to the four gates, step after step."""
    size = recurrent.shape[1]
    outputs = np.empty((2, inputs.shape[1], size), np.float32)
    (state, cells), start = np.zeros((2, 2, unfinished[0], size), np.float32), 0
    for count in unfinished:
        _open_gates(state[:, :count] @ recurrent, inputs, start, cells, outputs)
        state, start = outputs[:, start : start + count], start + count
    return outputs


@kernel
def _open_gates(recalled: Floats, inputs: Floats, start: int, cells: Floats, outputs: Floats) -> None:
    """One step, for the tokens from `start` on."""
    size, half = cells.shape[2], np.float32(0.5)
    for direction in range(2):
        for row in range(recalled.shape[1]):
            gates, cell, output = recalled[direction, row], cells[direction, row], outputs[direction, start + row]
            added = inputs[direction, start + row]
            for at in range(len(gates)):
                gates[at] += added[at]
            admit, retain, new, show = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
            # The logistic function is (1 + tanh(x / 2)) / 2.
            for at in range(size):
                kept = (half + half * _tanh(half * retain[at])) * cell[at]
                cell[at] = kept + (half + half * _tanh(half * admit[at])) * _tanh(new[at])
                output[at] = (half + half * _tanh(half * show[at])) * _tanh(cell[at])


@inlined
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, right to four places. Unlike the library's, it is vectorised."""
    x = min(max(x, np.float32(-4.97)), np.float32(4.97))
    square, constant = x * x, np.float32(135135)
    above = constant + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = constant + square * (np.float32(62370) + square * (np.float32(3150) + square * np.float32(28)))
    return x * above / below


def _chance_and_rival(scores: Floats, chosen: Ints) -> tuple[Floats, Ints]:
    rows, odds = np.arange(len(scores)), np.exp(scores - scores.max(axis=1, keepdims=True))
    chances = odds[rows, chosen] / odds.sum(axis=1)
    odds[rows, chosen] = -1
    return chances, odds.argmax(axis=1)
