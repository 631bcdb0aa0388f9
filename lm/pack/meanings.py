"""The tables of word meanings, under a pack's numbers for lexemes."""

from functools import cached_property, lru_cache

import numpy as np

from gengine.lm.english import meanings
from gengine.lm.english.grammar import NOUN, PARTS_OF_SPEECH
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import EMOTIONS
from gengine.runtime.arrays import Array, Floats, Ints, find_sorted


class Meanings:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def _by_lemma(self, table: dict[str, int]) -> Array:
        return np.array([table.get(lemma, 0) for lemma in self._pack.lemma], dtype=np.uint32)

    @cached_property
    def sorts(self) -> Array:
        return self._by_lemma(meanings.sorts()) * (self._pack.pos == NOUN)

    @cached_property
    def charges(self) -> Array:
        return self._by_lemma(meanings.charges())

    @cached_property
    def valence(self) -> Floats:
        """From -1 for an unpleasant lexeme to 1 for a pleasant one."""
        good, bad = (self._pack.emotion[:, EMOTIONS.index(name)] / np.float32(255) for name in ("positive", "negative"))
        return np.where((self.sorts & meanings.SORT["nuisance"]) | (self.charges & meanings.HARM), -1, good - bad)

    @cached_property
    def _synonyms(self) -> tuple[Ints, Floats]:
        """Sorted pairs of a lexeme and its substitute, and the share of uses in which that serves."""
        letters = [meanings.POS_LETTERS.get(name, "") for name in PARTS_OF_SPEECH]
        keys = zip(self._pack.lemma, map(letters.__getitem__, self._pack.pos.tolist()), strict=True)
        number = {key: lexeme for lexeme, key in enumerate(keys)}
        rows = [
            number[key] << 36 | other << 4 | int(entry[-1])
            for key, row in meanings.synonym_rows().items()
            if key in number
            for entry in row.split(",")
            if (other := number.get((entry[:-2], key[1])))
        ]
        packed = np.sort(np.array([0, *rows], dtype=np.int64))
        return packed >> 4, ((packed & 15) / 10).astype(np.float32)

    def synonymy(self, old: Ints, new: Ints) -> Floats:
        """From 0 to 1: how often each new lexeme can stand for the old one."""
        pairs, shares = self._synonyms
        at = find_sorted(pairs, old.astype(np.int64) << 32 | new)
        return np.where(old == new, np.float32(1), shares[at] * (at >= 0))

    def synonyms(self, lexeme: int) -> Ints:
        pairs = self._synonyms[0]
        return pairs[slice(*pairs.searchsorted([lexeme << 32, (lexeme + 1) << 32]))] & 0xFFFFFFFF

    @cached_property
    def surest_synonymy(self) -> Floats:
        """For each lexeme, that of its best substitute."""
        (pairs, shares), best = self._synonyms, np.zeros(len(self._pack.lemma), dtype=np.float32)
        np.maximum.at(best, pairs >> 32, shares)
        return best


@lru_cache(maxsize=8)
def meanings_of(pack: Pack) -> Meanings:
    return Meanings(pack)
