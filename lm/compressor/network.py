"""The network, in NumPy. Each layer lets a token look one step along the line and along the tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from gengine.lm.compressor.features import VIEWS, Graph, graph_of, links_of
from gengine.lm.pack.store import PACKS, Store, loaded_once
from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Array, Floats, Ints
from gengine.runtime.jit import kernel

COMPRESSOR = PACKS / "compressor"
QUESTIONS = KEPT, KEPT_WITH_HEAD, IS_ROOT, NEXT_KEPT, LAST_KEPT = range(5)
"""The network gives the log odds of each. The last two ask about a word's neighbours, given that it is kept."""
# The layers of this many sentences fit the processor's cache.
_IN_CACHE = 24


class Parameters(NamedTuple):
    embeddings: Floats
    layers: Floats
    biases: Floats
    readout: Floats


@dataclass(frozen=True, eq=False)
class CompressorWeights:
    name: ClassVar[str] = "compressor"

    words: list[str]
    embeddings: Array
    """As int8, a row for each feature."""
    embedding_scale: Array
    layers: Array
    biases: Array
    readout: Array

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}

    @cached_property
    def parameters(self) -> Parameters:
        dense = (array.astype(np.float32) for array in (self.layers, self.biases, self.readout))
        return Parameters(self.embeddings * self.embedding_scale, *dense)

    def log_odds(self, trees: Sequence[Tree]) -> Floats:
        """A row a token, and a column for each of QUESTIONS."""
        parts = (graph_of(trees[at : at + _IN_CACHE], self.rows) for at in range(0, len(trees) or 1, _IN_CACHE))
        return np.concatenate([forward(self.parameters, graph) for graph in parts])


@kernel
def carry(values: Floats, sources: Ints, targets: Ints, weights: Floats, rows: int) -> Floats:
    """A sparse product: each link adds a row of `values` to a row of the result. Swap the ends to transpose it."""
    result = np.zeros((rows, values.shape[1]), np.float32)
    for link in range(len(sources)):
        source, target, weight = values[sources[link]], result[targets[link]], weights[link]
        for column in range(len(target)):
            target[column] += weight * source[column]
    return result


def feature_links(graph: Graph) -> tuple[Ints, Ints, Floats]:
    size, count = graph.features.shape
    return graph.features.ravel().astype(np.int64), np.arange(size).repeat(count), np.ones(size * count, np.float32)


def forward(
    parameters: Parameters, graph: Graph, trace: list[Array] | None = None, masks: Floats | None = None
) -> Floats:
    """`trace` gets what learning needs: each layer's input and output, and then the last states.

    `masks` are for dropout: one scales the embeddings, and one each layer's output.
    """
    size, links = len(graph.heads), links_of(graph.heads, graph.starts)
    states = carry(parameters.embeddings, *feature_links(graph), size)
    if masks is not None:
        states *= masks[0]
    for depth, (weights, bias) in enumerate(zip(parameters.layers, parameters.biases, strict=True), 1):
        views = carry(states, *links, size * VIEWS).reshape(size, len(weights))
        change = views @ weights
        change += bias
        np.maximum(change, 0, out=change)
        states += change if masks is None else change * masks[depth]
        if trace is not None:
            trace += [views, change]
    if trace is not None:
        trace.append(states)
    return states @ parameters.readout


def load_compressor(folder: Path | None = None) -> CompressorWeights:
    return _load(folder or COMPRESSOR)


@loaded_once
def _load(folder: Path) -> CompressorWeights:
    return Store(folder).load(CompressorWeights)
