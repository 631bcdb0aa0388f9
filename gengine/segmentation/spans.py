"""The kernels at either end of segmentation: from a text to its symbols, and from cuts to words."""

import numpy as np

from gengine.lm.chinese.model import Tables
from gengine.lm.chinese.symbols import EDGE, GLUE, find_bonds, to_symbols
from gengine.runtime.arrays import Array, Bools, Ints
from gengine.runtime.jit import kernel
from gengine.segmentation.decoding import decode
from gengine.segmentation.standards import join_everyday
from gengine.segmentation.user_words import UNWANTED, bind_user_words, longest_match

_SPACE, _NEWLINE = ord(" "), ord("\n")


@kernel
def read_text(
    tables: Tables, user_words: Array, codes: Array, addresses: Array, weights: Array, certainty: int, few: int
) -> tuple[Array, Array, Array, Bools, Array, Ints, Ints]:
    """What `to_symbols` returns, and then what `decode` does."""
    kinds, bonds = find_bonds(codes, tables.alphabet, addresses)
    if len(user_words) > 1:
        bind_user_words(user_words, codes, tables.alphabet, kinds, bonds)
    symbols, starts, fixed = to_symbols(kinds, bonds)
    cuts, scores, stretches, points = decode(tables, symbols, fixed, weights, certainty, few)
    return symbols, starts, fixed, cuts, scores, stretches, points


@kernel
def word_spans(lexicon: Array, signs: Array, symbols: Array, starts: Array, fixed: Array, cuts: Bools) -> Ints:
    """Rows of each word's start and end in the text. With `signs`, in the everyday standard."""
    if len(signs):
        join_everyday(lexicon, signs, symbols, fixed, cuts)
    spans, count, start = np.empty((len(symbols) + 1, 2), np.int64), 0, 0
    for at in range(1, len(symbols)):
        # Written without a branch, since no processor can guess where words end.
        spans[count, 0], spans[count, 1] = starts[start], starts[at]
        count += cuts[at] & (symbols[start] != EDGE)
        start = at if cuts[at] else start
    return spans[:count]


@kernel
def without_unwanted(spans: Ints, user_words: Array, codes: Array, alphabet: Array, addresses: Array) -> Ints:
    """Split each word that the user has ruled out, as near its middle as it can be."""
    bonds, parts, count = find_bonds(codes, alphabet, addresses)[1], np.empty((2 * len(spans), 2), np.int64), 0
    for start, end in spans:
        middle = (start + end + 1) // 2
        is_unwanted = longest_match(user_words, codes[:end], alphabet, bonds, start, UNWANTED) == end
        if is_unwanted and middle < end and bonds[middle] != GLUE:
            parts[count, 0], parts[count, 1] = start, middle
            start, count = middle, count + 1
        parts[count, 0], parts[count, 1] = start, end
        count += 1
    return parts[:count]


@kernel
def listed(codes: Array, spans: Ints) -> Array:
    """The words, with a line break after each."""
    result, size = np.empty(len(codes) + len(spans), np.uint32), 0
    for start, end in spans:
        for at in range(start, end):
            result[size + at - start] = codes[at]
        size += end - start + 1
        result[size - 1] = _NEWLINE
    return result[:size]


@kernel
def spaced(codes: Array, spans: Ints) -> Array:
    """The text's own lines, with a single space between words."""
    result, size, done = np.empty(len(codes) + len(spans), np.uint32), 0, 0
    for word in range(len(spans) + 1):
        start, end = (spans[word, 0], spans[word, 1]) if word < len(spans) else (len(codes), len(codes))
        for at in range(done, start):
            result[size] = _NEWLINE
            size += codes[at] == _NEWLINE
        if size and start < end and result[size - 1] != _NEWLINE:
            result[size] = _SPACE
            size += 1
        for at in range(start, end):
            result[size + at - start] = codes[at]
        size, done = size + end - start, end
    return result[:size]
