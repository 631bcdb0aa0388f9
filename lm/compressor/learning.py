"""Trains the network by Adam. It is small enough to need no framework."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gengine.lm.compressor.features import SHARED_ROWS, VIEWS, Graph, links_of
from gengine.lm.compressor.network import QUESTIONS, CompressorWeights, Parameters, carry, feature_links, forward
from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Array, Floats, logistic, offsets_of
from gengine.runtime.jit import kernel

WIDTH, LAYERS = 80, 6
UNASKED = -1
_BATCH = 64
_DROPOUT, _WORD_DROPOUT, _DECAY, _WARM_UP = 0.15, 0.15, 0.06, 50


class Lessons(NamedTuple):
    graph: Graph
    answers: Array
    """For each token and question: 1, 0 or UNASKED."""

    @classmethod
    def join(cls, parts: Sequence["Lessons"]) -> "Lessons":
        graphs = [part.graph for part in parts]
        starts = offsets_of(np.concatenate([np.diff(graph.starts) for graph in graphs]))
        graph = Graph(np.concatenate([g.features for g in graphs]), np.concatenate([g.heads for g in graphs]), starts)
        return cls(graph, np.concatenate([part.answers for part in parts]))

    @property
    def batches(self) -> int:
        return -(-(len(self.graph.starts) - 1) // _BATCH)


def answers_for(tree: Tree, kept: Sequence[bool]) -> list[list[int]]:
    answers = [[UNASKED] * len(QUESTIONS) for _ in kept]
    words = [at for at in range(len(kept)) if tree.is_word[at]]
    root = next((at for at in tree.order if kept[at] and tree.is_word[at]), None)
    for earlier, at, later in zip([-1, *words], words, [*words[1:], -1], strict=False):
        head = tree.heads[at]
        neighbours = [int(kept[other]) if kept[at] and other >= 0 else UNASKED for other in (later, earlier)]
        answers[at] = [kept[at], kept[at] if head >= 0 and kept[head] else UNASKED, at == root, *neighbours]
    return answers


def fresh_parameters(words: int) -> Parameters:
    random = np.random.default_rng(0)
    shapes = (
        (SHARED_ROWS + 1 + words, WIDTH),
        (LAYERS, VIEWS * WIDTH, WIDTH),
        (LAYERS, WIDTH),
        (WIDTH, len(QUESTIONS)),
    )
    scales = (0.08, 0.02, 0, 0.03)
    return Parameters(*(s * random.standard_normal(shape, np.float32) for shape, s in zip(shapes, scales, strict=True)))


def stored(words: list[str], parameters: Parameters) -> CompressorWeights:
    embeddings, *dense = parameters
    scale = np.maximum(np.abs(embeddings).max(axis=1, keepdims=True), 1e-9) / np.float32(127)
    return CompressorWeights(
        words, np.rint(embeddings / scale).astype(np.int8), scale, *(d.astype(np.float16) for d in dense)
    )


def learn(parameters: Parameters, lessons: Lessons, epochs: int, rate: float) -> Iterator[None]:
    """Change `parameters` in place, yielding after each batch. The rate rises quickly and then falls to nothing."""
    random, steps = np.random.default_rng(0), epochs * lessons.batches
    moments = [np.zeros((2, array.size), np.float32) for array in parameters]
    orders = (random.permutation(len(lessons.graph.starts) - 1) for _ in range(epochs))
    for step, trees in enumerate((part for order in orders for part in np.array_split(order, lessons.batches)), 1):
        graph, tokens = lessons.graph.take(trees)
        graph.features[random.random(len(tokens)) < _WORD_DROPOUT, -1] = SHARED_ROWS
        now = rate * min(step / min(_WARM_UP, steps / 4), 1, 1.5 * (1 - (step - 1) / steps))
        shape = len(parameters.layers) + 1, len(tokens), parameters.embeddings.shape[1]
        masks = (random.integers(256, size=shape, dtype=np.uint8) >= 256 * _DROPOUT) / np.float32(1 - _DROPOUT)
        slopes = gradients(parameters, graph, lessons.answers[tokens], masks)
        for array, gradient, own in zip(parameters, slopes, moments, strict=True):
            _adam(array.ravel(), gradient.ravel(), own[0], own[1], now * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step))
        yield


def gradients(parameters: Parameters, graph: Graph, answers: Array, masks: Floats | None = None) -> Parameters:
    """Of the logistic loss, summed over the questions that are asked."""
    trace: list[Array] = []
    masks = np.ones(len(parameters.layers) + 1, np.float32) if masks is None else masks
    chances = logistic(forward(parameters, graph, trace, masks))
    errors = (chances - answers) * (answers != UNASKED)
    readout, flow = trace.pop().T @ errors, errors @ parameters.readout.T
    seen, view, weight = links_of(graph.heads, graph.starts)
    layers, biases = np.empty_like(parameters.layers), np.empty_like(parameters.biases)
    for layer in reversed(range(len(layers))):
        inner = flow * (trace.pop() > 0) * masks[layer + 1]
        layers[layer], biases[layer] = trace.pop().T @ inner, inner.sum(axis=0)
        flow += carry((inner @ parameters.layers[layer].T).reshape(-1, flow.shape[1]), view, seen, weight, len(flow))
    rows, tokens, ones = feature_links(graph)
    return Parameters(carry(flow * masks[0], tokens, rows, ones, len(parameters.embeddings)), layers, biases, readout)


@kernel
def _adam(values: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float) -> None:
    step, kept, floor = np.float32(rate), np.float32(1 - rate * _DECAY), np.float32(1e-12)
    for at in range(len(values)):
        # The floor keeps the moments of unused rows from decaying into slow, denormal numbers.
        mean[at] = np.float32(0.9) * mean[at] + np.float32(0.1) * gradient[at] + floor
        square[at] = np.float32(0.99) * square[at] + np.float32(0.01) * gradient[at] * gradient[at] + floor
        values[at] = kept * values[at] - step * mean[at] / (np.sqrt(square[at]) + np.float32(1e-3))
