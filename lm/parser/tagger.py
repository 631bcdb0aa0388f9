"""A first-order structured perceptron over joint universal and Penn tags."""

import numpy as np

from gengine.lm.parser.attributes import ATTRIBUTES, COARSE, FINE, MEDIUM, READINGS, SHAPE, SUFFIX2, SUFFIX3, WORD
from gengine.lm.parser.linear import drop_some, pair, place, reward, score_classes, triple
from gengine.runtime.arrays import Array
from gengine.runtime.jit import kernel

_MAX_FEATURES = 64
_MARGIN = 30.0
_FORBIDDEN = -1e9
# Viterbi follows only this many tags at each word.
_WIDTH = 6


@kernel
def _features(words: Array, at: int, weights: Array, values: Array, features: Array) -> int:
    """`words` has two blank rows at each end."""
    far_left, left, word, right, far_right = (words[at], words[at + 1], words[at + 2], words[at + 3], words[at + 4])
    values[:ATTRIBUTES] = word
    context = (
        left[WORD], right[WORD], far_left[WORD], far_right[WORD],
        left[SUFFIX3], right[SUFFIX3], left[FINE], right[FINE], left[MEDIUM], right[MEDIUM],
        far_left[MEDIUM], far_right[MEDIUM], left[READINGS], right[READINGS], far_right[READINGS],
    )  # fmt: skip
    joint = (
        pair(word[WORD], word[SHAPE]),
        pair(left[WORD], word[WORD]),
        pair(word[WORD], right[WORD]),
        pair(left[COARSE], word[WORD]),
        pair(word[WORD], right[COARSE]),
        pair(word[WORD], right[READINGS]),
        pair(word[WORD], far_right[COARSE]),
        pair(left[WORD], word[READINGS]),
        pair(word[READINGS], right[WORD]),
        pair(word[READINGS], right[READINGS]),
        pair(left[MEDIUM], word[MEDIUM]),
        pair(word[MEDIUM], right[MEDIUM]),
        pair(left[MEDIUM], right[MEDIUM]),
        pair(far_left[MEDIUM], left[MEDIUM]),
        pair(right[MEDIUM], far_right[MEDIUM]),
        pair(left[WORD], word[SUFFIX2]),
        pair(word[SHAPE], word[READINGS]),
        triple(word[SHAPE], word[MEDIUM], at == 0),
        triple(left[SHAPE], word[SHAPE], right[SHAPE]),
        triple(left[COARSE], word[COARSE], right[COARSE]),
        triple(far_left[COARSE], left[COARSE], word[READINGS]),
        triple(word[READINGS], right[COARSE], far_right[COARSE]),
        pair(words[2, COARSE], word[READINGS]),
    )
    count = ATTRIBUTES
    for single in context:
        values[count] = single
        count += 1
    for value in joint:
        values[count] = value
        count += 1
    place(values, count, weights, features)
    return count


@kernel
def _padded(words: Array) -> Array:
    padded = np.zeros((len(words) + 4, ATTRIBUTES), dtype=np.int64)
    for at in range(len(words)):
        for column in range(ATTRIBUTES):
            padded[at + 2, column] = words[at, column]
    return padded


@kernel
def _viterbi(scores: Array, weights: Array, path: Array) -> None:
    """Transition weights are the first rows of `weights`; the row after the last tag's opens a sentence."""
    length, tags = scores.shape
    back = np.empty((length, tags), dtype=np.int32)
    best, reached = np.empty(tags, dtype=np.float32), np.empty(tags, dtype=np.float32)
    for tag in range(tags):
        best[tag] = scores[0, tag] + weights[tags * tags + tag]
    for at in range(1, length):
        reached[:] = -np.inf
        for _ in range(min(_WIDTH, tags)):
            previous = np.argmax(best)
            so_far, row = best[previous], weights[previous * tags :]
            best[previous] = -np.inf
            for tag in range(tags):
                if so_far + row[tag] > reached[tag]:
                    reached[tag] = so_far + row[tag]
                    back[at, tag] = previous
        for tag in range(tags):
            best[tag] = reached[tag] + scores[at, tag]
    path[length - 1] = np.argmax(best)
    for at in range(length - 1, 0, -1):
        path[at - 1] = back[at, path[at]]


@kernel
def _forbid(scores: Array, masks: Array, mask_of: Array) -> None:
    for at in range(len(scores)):
        for tag in range(scores.shape[1]):
            if not masks[mask_of[at], tag]:
                scores[at, tag] = _FORBIDDEN


@kernel
def tag_sentences(words: Array, starts: Array, weights: Array, masks: Array, mask_of: Array) -> Array:
    """The best tags among those that `masks[mask_of[word]]` allows."""
    tags = np.empty(len(words), dtype=np.int32)
    values, features = np.empty(_MAX_FEATURES, dtype=np.int64), np.empty(_MAX_FEATURES, dtype=np.int64)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        padded = _padded(words[start:end])
        scores = np.empty((end - start, masks.shape[1]), dtype=np.float32)
        for at in range(end - start):
            score_classes(weights, features, _features(padded, at, weights, values, features), scores[at])
        _forbid(scores, masks, mask_of[start:end])
        _viterbi(scores, weights, tags[start:end])
    return tags


@kernel
def train_tagger(
    words: Array, starts: Array, masks: Array, mask_of: Array, order: Array, weights: Array, sums: Array
) -> int:
    """Learn from the sentences in `order`. The target is the best path that the masks allow."""
    values = np.empty(_MAX_FEATURES, dtype=np.int64)
    tags = masks.shape[1]
    for step, sentence in enumerate(order):
        start, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        padded = _padded(words[start : start + length])
        features, counts = np.empty((length, _MAX_FEATURES), dtype=np.int64), np.empty(length, dtype=np.int64)
        scores = np.empty((length, tags), dtype=np.float32)
        for at in range(length):
            counts[at] = drop_some(features[at], _features(padded, at, weights, values, features[at]))
            score_classes(weights, features[at], counts[at], scores[at])
            for tag in range(tags):
                scores[at, tag] -= _MARGIN * masks[mask_of[start + at], tag]
        guess, gold = np.empty(length, dtype=np.int32), np.empty(length, dtype=np.int32)
        _viterbi(scores, weights, guess)
        _forbid(scores, masks, mask_of[start : start + length])
        _viterbi(scores, weights, gold)
        for at in range(length):
            for path, by in ((gold, 1), (guess, -1)):
                if gold[at] != guess[at]:
                    reward(weights, sums, features[at], counts[at], path[at], by, step)
                values[0] = (path[at - 1] if at else tags) * tags
                reward(weights, sums, values, 1, path[at], by, step)
    return len(order)
