"""What each section of a style bank is about, so that a brief can find its own."""

from functools import lru_cache
from itertools import chain

import numpy as np

from gengine.lm.pack.pack import Pack, Style
from gengine.runtime.arrays import Floats, top

# A word that has this share of a section's weight is what the section is about.
_TELLING_SHARE = 0.05
# Each word of a section's title counts as this share of its words.
_TITLES_SHARE = 0.06
_NEAREST, _NEAR_ENOUGH = 4, 0.6


class Sections:
    """Rows of a section, a lemma's lexeme and its share of the section. Section 0 is the lines that have none."""

    def __init__(self, pack: Pack, style: Style) -> None:
        patterns, self._lemma = style.patterns, pack.lemma_number
        lexemes = pack.lexeme[patterns.word]
        pairs = np.repeat(patterns.kind.astype(np.uint32), np.diff(patterns.starts)) << 16
        pairs, counts = np.unique((pairs.astype(np.int64) << 8 | lexemes)[pack.content[lexemes]], return_counts=True)
        self._section, self._lexeme = pairs >> 24, pairs & 0xFFFFFF
        sizes = np.bincount(self._section, counts, len(patterns.titles))
        named = [
            (section, pack.lexeme[pack.commonest[word]], sizes[section] * _TITLES_SHARE)
            for section in np.flatnonzero(sizes[: len(patterns.titles)]).tolist()
            for word in patterns.titles[section].partition("(")[0].lower().split()
            if word in pack.commonest
        ]
        if named:
            columns = zip((self._section, self._lexeme, counts), zip(*named, strict=True), strict=True)
            self._section, self._lexeme, counts = (np.append(own, more) for own, more in columns)
        self._count = max(
            max(int(layer.patterns.kind.max(initial=0)) + 1, len(layer.patterns.titles)) for layer in pack.layers
        )
        self._lemmas = self._lemma[self._lexeme]
        weights = counts * (1.05 - pack.generality[self._lexeme])
        self._share = (weights / np.bincount(self._section, weights)[self._section]).astype(np.float32)
        self.for_any: dict[str, list[int]] = {}
        """By sort of noun, the sections whose lines suit any noun of that sort."""
        for section, title in enumerate(patterns.titles):
            if title.startswith("any "):
                self.for_any.setdefault(title.removeprefix("any "), []).append(section)

    def share_of(self, relevance: Floats) -> Floats:
        """From 0 to 1: how much of each section is relevant, given each lexeme's relevance."""
        shares = np.bincount(self._section, self._share * (relevance**2)[self._lexeme], self._count)
        return np.minimum(1.6 * np.sqrt(shares), 1)

    def naming(self, lexemes: list[int]) -> Floats:
        """A row for each lexeme, from 0 to 1: how far each section is about that very word."""
        rows = [np.flatnonzero(self._lemmas == lemma) for lemma in self._lemma[lexemes].tolist()]
        shares = [np.bincount(self._section[own], self._share[own], self._count) for own in rows]
        return np.sqrt(np.minimum(np.reshape(shares, (len(rows), self._count)) / _TELLING_SHARE, 1))

    def nearness(self, relevance: Floats, named: list[int]) -> Floats:
        """From 0 to 1. A section is near if it is full of relevant words, and nearer if it names the topic itself."""
        return 0.7 * self.share_of(relevance) + 0.3 * self.naming(named).sum(axis=0) / max(len(named), 1)

    def vocabulary(self, nearness: Floats) -> Floats:
        """For each lexeme, from 0 to 1: how surely the nearest sections use it."""
        nearness = nearness.copy()
        nearness[[0, *chain(*self.for_any.values())]] = 0
        trust, nearest = np.zeros(self._count, dtype=np.float32), top(nearness, _NEAREST)
        trust[nearest] = np.clip((nearness[nearest] - _NEAR_ENOUGH) / 0.25, 0, 1)
        rows = np.flatnonzero(trust[self._section])
        used = np.zeros(len(self._lemma), dtype=np.float32)
        np.maximum.at(used, self._lexeme[rows], trust[self._section[rows]])
        return used


@lru_cache(maxsize=16)
def sections_of(pack: Pack, style: Style) -> Sections:
    return Sections(pack, style)
