"""Builds what the segmenter knows of Chinese before training, from jieba's dictionary and OpenCC's conversions."""

import unicodedata
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from gengine.errors import InputError
from gengine.lm.build.embedding import cluster
from gengine.lm.chinese import lexicon, symbols
from gengine.lm.chinese.characters import CLASSES
from gengine.lm.chinese.model import NUMERAL_CLASS, SIGN_CLASS, Script
from gengine.runtime.arrays import Array, Ints, expand_runs, run_starts, unit
from gengine.runtime.files import read_lines

_CODE_POINTS = 0x110000
_ROOM_FOR_TRAINING = 90_000
_CONVERSIONS = ("t2s", "tw2s", "hk2s")
_ALIKE = ("“「『", "”」』", "'’‘", "·•‧・", "—─―", "…⋯", "。｡", "〇○", "你妳", "它牠")
_NUMERALS = "〇零一二三四五六七八九十百千万亿两几"
_EMOJI = ((0x2190, 0x21FF), (0x2300, 0x23FF), (0x2600, 0x27BF), (0x2B00, 0x2BFF), (0x1F000, 0x1FAFF))
_MARKS = ((0x1F3FB, 0x1F3FF), (0xE0020, 0xE007F))


def build_script() -> Script:
    if not (jieba := find_spec("jieba")) or not find_spec("opencc"):
        raise InputError("the Chinese script tables are built from two packages: pip install jieba opencc")
    rows = [line.split(" ") for line in read_lines(Path(str(jieba.origin)).with_name("dict.txt"))]
    rows.sort(key=lambda row: int(row[1]))
    words, frequency = [row[0] for row in rows], np.array([int(row[1]) for row in rows])
    alphabet = _alphabet(Counter("".join(words)))
    tag = np.array([_tag_number(row[2]) for row in rows])
    found = symbols.symbols_of("\n".join(words), alphabet)[0]
    edges = np.flatnonzero(np.diff(found == symbols.EDGE)) + 1
    starts, ends = edges[::2], edges[1::2]

    level = np.clip(np.rint(np.log(frequency) / lexicon.FREQUENCY_STEP), 1, lexicon.FREQUENCIES - 1).astype(int)
    facts, entries = level << lexicon.FREQUENCY_SHIFT | tag << lexicon.TAG_SHIFT, len(found)
    # The first pass only counts the prefixes.
    for _ in range(2):
        table = lexicon.new_table(entries + _ROOM_FOR_TRAINING, np.uint32)
        entries = lexicon.insert(table, found, starts, ends, facts, ~lexicon.GOES_ON)
    first = np.flatnonzero(run_starts(alphabet))
    classes = _classes(alphabet, found, starts, ends, tag, level)
    return Script(np.diff(first, append=_CODE_POINTS).astype(np.int32), alphabet[first], classes, table)


def _tag_number(tag: str) -> int:
    names = lexicon.TAG_NAMES
    return next((names.index(name) for name in (tag, tag[:2], tag[:1]) if name in names), 0)


def _alphabet(counts: Counter[str]) -> Array:
    kinds = np.fromiter((_kind(chr(code)) for code in range(_CODE_POINTS)), np.uint16, _CODE_POINTS)
    for kind, ranges in ((symbols.EMOJI, _EMOJI), (symbols.FLAG, [(0x1F1E6, 0x1F1FF)]), (symbols.MARK, _MARKS)):
        for first, last in ranges:
            kinds[first : last + 1] = kind
    han = [chr(code) for code in np.flatnonzero(kinds == symbols.RARE_HAN).tolist()]
    signs = [chr(code) for code in (*range(0xA1, 0x100), *range(0x2010, 0x2040), *range(0x3001, 0x3020), 0x2103)]
    group = _variant_groups(han)
    known = [ord(c) for c in (*counts, *signs, *"".join(_ALIKE)) if kinds[ord(c)] in (symbols.RARE_HAN, symbols.OTHER)]
    number = np.zeros(_CODE_POINTS, dtype=np.uint16)
    number[np.unique(group[known])] = 128 + np.arange(len(np.unique(group[known])))
    punctuation = [code for code in range(symbols.FIRST_CHARACTER, 127) if not chr(code).isalnum()]
    number[group[punctuation]] = punctuation
    return np.where(number[group] > 0, number[group], kinds)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace():
        return symbols.EDGE
    if character == "\u200d":
        return symbols.JOINER
    if category[0] == "M":
        return symbols.MARK
    if category == "Nd":
        return symbols.DIGIT
    if category[0] != "L":
        return symbols.OTHER
    return symbols.RARE_HAN if unicodedata.name(character, "").startswith(("CJK", "IDEOGRAPHIC")) else symbols.LETTER


def _variant_groups(han: list[str]) -> Ints:
    """For each code point, a number that it shares with its other widths and scripts."""
    from opencc import OpenCC

    pairs = [
        (a, b)
        for name in _CONVERSIONS
        for a, b in zip(han, OpenCC(name).convert("\n".join(han)).split("\n"), strict=True)
    ]
    pairs += [(alike[0], other) for alike in _ALIKE for other in alike[1:]]
    wide = [chr(code) for code in (*range(0xFE50, 0xFE6C), *range(0xFF01, 0xFFEF))]
    pairs += [(character, unicodedata.normalize("NFKC", character)) for character in wide]
    ends = np.array([(ord(a), ord(b)) for a, b in pairs if len(b) == 1]).T
    return connected_components(coo_array((np.ones(ends.shape[1]), ends), (_CODE_POINTS,) * 2), directed=False)[1]


def _classes(alphabet: Array, found: Array, starts: Ints, ends: Ints, tag: Ints, level: Ints) -> Array:
    """Characters are clustered by their places in words of each tag, which tells surnames, suffixes and so on."""
    word, place = expand_runs(ends - starts)
    length = (ends - starts)[word]
    role = np.where(length == 1, 0, 1 + (place > 0) + (place == length - 1) + 3 * (length > 2))
    counts = np.zeros((int(alphabet.max()) + 1, lexicon.TAGS * 7))
    np.add.at(counts, (found[starts[word] + place], tag[word] * 7 + role), np.where(length == 1, 3, 0.2) * level[word])
    classes = np.full(len(counts), SIGN_CLASS, dtype=np.uint8)
    classes[:NUMERAL_CLASS] = np.arange(NUMERAL_CLASS)
    han = 128 + np.flatnonzero(counts[128:].any(axis=1))
    features = unit(np.sqrt(counts[han] / np.sqrt(counts[han].sum(axis=0) + 1)))
    classes[han] = SIGN_CLASS + 1 + cluster(features, np.sqrt(counts[han].sum(axis=1)), CLASSES - SIGN_CLASS - 1)
    classes[alphabet[symbols.code_points(_NUMERALS)]] = NUMERAL_CLASS
    return classes
