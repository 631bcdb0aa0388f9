"""Reads the CMU dictionary, and learns letter-to-sound rules from it."""

import re
from itertools import chain
from pathlib import Path

import numpy as np

from gengine.lm.english.phonetics import PHONES, Pronouncer, encode, is_vowel, window_keys
from gengine.runtime.arrays import Array, Ints, best_per_group, offsets_of
from gengine.runtime.files import read_lines
from gengine.runtime.jit import kernel

_ALIGNMENT_ROUNDS = 6
_BASE = len(PHONES) + 1


def read_cmudict(path: Path) -> dict[str, list[str]]:
    dictionary: dict[str, list[str]] = {}
    for line in read_lines(path):
        word, *phones = line.partition(" #")[0].split()
        if any(map(is_vowel, phones)):
            dictionary.setdefault(word.partition("(")[0], []).append(encode(tuple(phones)))
    return dictionary


def train_pronouncer(dictionary: dict[str, list[str]]) -> Pronouncer:
    """Align each letter with zero to two phones, then keep the windows that correct a narrower one."""
    words = [w for w, codes in dictionary.items() if re.fullmatch("[a-z]{2,}", w) and len(codes[0]) <= len(w) + 1]
    sounds, said = np.unique(np.append(0, _align(words, [dictionary[w][0] for w in words])), return_inverse=True)
    said = said[1:]
    predicted = np.zeros_like(said)
    rule_keys, rule_sounds = [], []
    for keys in window_keys(words):
        pairs, inverse, counts = np.unique(keys.astype(np.int64) << 16 | said, return_inverse=True, return_counts=True)
        # A tie goes to what the narrower window already says.
        winners = pairs[best_per_group(pairs >> 16, counts + np.bincount(inverse, predicted == said) / 10, 1)]
        rule = np.searchsorted(winners >> 16, keys)
        needed = np.unique(rule[winners[rule] & 0xFFFF != predicted])
        predicted = winners[rule] & 0xFFFF
        rule_keys.append(winners[needed] >> 16)
        rule_sounds.append(winners[needed] & 0xFFFF)
    keys, first = np.unique(np.concatenate(rule_keys), return_index=True)
    return Pronouncer(
        sorted(" ".join([word, *codes]) for word, codes in dictionary.items()),
        keys.astype(np.uint32),
        np.concatenate(rule_sounds)[first].astype(np.uint16),
        [encode(tuple(PHONES[phone - 1] for phone in divmod(sound, _BASE) if phone)) for sound in sounds],
    )


def _align(words: list[str], codes: list[str]) -> Ints:
    """Viterbi training. A letter's sound is 0 (silent), a phone, or two phones as digits in base `_BASE`."""
    letters = np.frombuffer("".join(words).encode(), dtype=np.uint8) - ord("a")
    phones = np.frombuffer("".join(codes).encode(), dtype=np.uint8).astype(np.int64) - ord(encode(PHONES[:1])) + 1
    counts = np.full((26, _BASE * _BASE), 0.01)
    counts[:, 0] = 100
    even = [(word, code) for word, code in zip(words, codes, strict=True) if len(word) == len(code)]
    for letter, code in chain.from_iterable(zip(*pair, strict=True) for pair in even):
        counts[ord(letter) - ord("a"), ord(code) - ord(encode(PHONES[:1])) + 1] += 1
    starts = offsets_of([len(word) for word in words]), offsets_of([len(code) for code in codes])
    for _ in range(_ALIGNMENT_ROUNDS):
        said = _best_alignments(letters, phones, *starts, np.log(counts / counts.sum(axis=1, keepdims=True)))
        counts[:] = 0.01
        np.add.at(counts, (letters, said), 1)
    return said


@kernel
def _best_alignments(letters: Array, phones: Array, word_at: Array, phone_at: Array, likelihood: Array) -> Array:
    said = np.zeros(len(letters), dtype=np.int64)
    for index in range(len(word_at) - 1):
        word, sound = (letters[word_at[index] : word_at[index + 1]], phones[phone_at[index] : phone_at[index + 1]])
        best = np.full((len(word) + 1, len(sound) + 1), -np.inf)
        choice = np.zeros(best.shape, dtype=np.int64)
        best[0, 0] = 0
        for i in range(1, len(word) + 1):
            for j in range(len(sound) + 1):
                unit = 0
                for size in range(min(j, 2) + 1):
                    unit += sound[j - size] * _BASE ** (size - 1) if size else 0
                    score = best[i - 1, j - size] + likelihood[word[i - 1], unit]
                    if score > best[i, j]:
                        best[i, j], choice[i, j] = score, unit
        j = len(sound)
        for i in range(len(word), 0, -1):
            said[word_at[index] + i - 1] = choice[i, j]
            j -= int(choice[i, j] > 0) + int(choice[i, j] >= _BASE)
    return said
