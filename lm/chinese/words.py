"""The word model, a hashed linear model after Zhang and Clark (2007), and the dictionary's unigram model."""

import numpy as np

from gengine.lm.chinese.lexicon import FREQUENCY_STEP, TAG_SHIFT, USE_SHIFT, extended, facts_of, frequency_of, key_of
from gengine.runtime.arrays import Array
from gengine.runtime.jit import inlined

# ln of the sum of jieba's frequencies, and what each symbol of an unlisted word costs.
_LOG_TOTAL, _UNLISTED = 17.9, 7.0


@inlined
def word_features(symbols: Array, words: Array, classes: Array, before: int, start: int, end: int) -> tuple[int, ...]:
    """Of the word from `start` to `end`, after the one from `before` to `start`."""
    key, earlier = key_of(symbols, start, end), key_of(symbols, before, start)
    length, span = min(end - start, 7), min(start - before, 7)
    first, last = np.int64(symbols[start]), np.int64(symbols[end - 1])
    left, right = np.int64(symbols[start - 1]), np.int64(symbols[min(end, len(symbols) - 1)])
    facts, earlier_facts = facts_of(words, key), facts_of(words, earlier)
    # A word that no other training text has is unknown, as it would be in use.
    word, previous = np.int64(key) * (facts >> USE_SHIFT > 0), np.int64(earlier) * (earlier_facts >> USE_SHIFT > 0)
    kind, earlier_kind = (facts >> TAG_SHIFT) << 3 | length, (earlier_facts >> TAG_SHIFT) << 3 | span
    stem = facts_of(words, key_of(symbols, start, end - 1)) >> TAG_SHIFT if length > 2 else -1
    rest = facts_of(words, key_of(symbols, start + 1, end)) >> TAG_SHIFT if length > 2 else -1
    shape = 0
    for at in range(start, min(end, start + 4)):
        shape = shape * 64 + classes[symbols[at]] + 1
    return (  # type: ignore[return-value]
        word, previous * 31 + word, first << 3 | length, last << 3 | length, (first << 16 | last) * (length > 2),
        left << 16 | first, word + left, word + right, previous + length, word + span, left << 16 | last,
        kind, (frequency_of(facts) // 2 << 2 | facts >> USE_SHIFT) << 3 | length, earlier_kind << 16 | kind,
        previous + kind, word + earlier_kind, (stem << 16 | last) << 3 | length, (rest << 16 | first) << 3 | length,
        (stem << 8 | rest & 255) << 16 | kind, shape << 2 | (facts > 1) << 1 | (length > 4),
    )  # fmt: skip


@inlined
def weight_slot(template: int, feature: int, size: int) -> np.uint64:
    return (extended(extended(np.uint64(feature), template), 0) >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


@inlined
def word_score(weights: Array, features: tuple[int, ...]) -> float:
    total = 0.0
    for template, feature in enumerate(features):
        total += weights[weight_slot(template, feature, len(weights))]
    return total


@inlined
def dictionary_score(symbols: Array, words: Array, start: int, end: int) -> float:
    """At most 0: the word's log probability by jieba's frequencies."""
    frequency = frequency_of(facts_of(words, key_of(symbols, start, end)))
    return FREQUENCY_STEP * frequency - _LOG_TOTAL - (0 if frequency else _UNLISTED * (end - start - 1))
