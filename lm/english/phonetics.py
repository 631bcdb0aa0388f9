"""Pronunciations: a dictionary, and a guesser for numbers, initials, compounds and coinages.

A pronunciation is a tuple of ARPAbet phones, with a stress digit on each vowel.
"""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from gengine.lm.english.numbers import number_words
from gengine.runtime.arrays import Array, find_sorted, mix

Phones = tuple[str, ...]

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
CONSONANTS = (
    "B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N", "NG", "P", "R", "S", "SH", "T", "TH", "V",
    "W", "Y", "Z", "ZH",
)  # fmt: skip
PHONES = (*CONSONANTS, *(vowel + stress for vowel in VOWELS for stress in "012"))
# Stored as one printable character a phone.
_CODE = {phone: chr(48 + index) for index, phone in enumerate(PHONES)}
_PHONE = {code: phone for phone, code in _CODE.items()}

HETERONYMS = """bass bow bows close closes content desert deserts dove excuse house lead leads live lives minute
    object present produce read reads record refuse row rows sow tear tears use uses wind winds wound""".split()
"""Said in two ways according to their meaning, so a reader may not hear the rhyme that the dictionary finds."""

WINDOWS = ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4), (4, 4))
"""Letters to the left and right that the guesser looks at. The widest window that it knows decides."""
_ENDINGS = {"ly": ("L", "IY0"), "less": ("L", "AH0", "S"), "ness": ("N", "AH0", "S"), "ful": ("F", "AH0", "L")}
_PIECE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th|s)?(?![a-z])|\d+|[A-Z]+(?![a-z])|[A-Z]?[a-z']+|[&%+]")
_SYMBOLS = {"&": "and", "%": "percent", "+": "plus"}


def encode(phones: Phones) -> str:
    return "".join(_CODE[phone] for phone in phones)


def decode(codes: str) -> Phones:
    return tuple(_PHONE[code] for code in codes)


def is_vowel(phone: str) -> bool:
    return phone[-1].isdigit()


def window_keys(words: list[str]) -> Array:
    """A hash for each window (rows) at each letter (columns) of these ASCII words."""
    text = np.frombuffer(("    " + "    ".join(words) + "    ").encode(), dtype=np.uint8)
    at = np.flatnonzero(text != ord(" "))
    keys = [mix(left + right, *(text[at + o] for o in range(-left, right + 1))) for left, right in WINDOWS]
    return (np.stack(keys) >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True)
class Pronouncer:
    name: ClassVar[str] = "pronunciations"

    dictionary: list[str]
    """Sorted rows: a word, then each of its pronunciations, encoded."""
    rule_keys: Array
    rule_sounds: Array
    """For each window in `rule_keys`, the index in `sounds` of what its middle letter says."""
    sounds: list[str]

    def listed(self, word: str) -> list[Phones]:
        """The dictionary's pronunciations, the usual one first."""
        key = word.lower().replace("’", "'") + " "
        at = bisect_left(self.dictionary, key)
        found = at < len(self.dictionary) and self.dictionary[at].startswith(key)
        return [decode(codes) for codes in self.dictionary[at].split()[1:]] if found else []

    def pronounce(self, word: str) -> list[Phones]:
        """At least one pronunciation, each with at least one syllable."""
        if not (word.isupper() and len(word) == 2) and (listed := self.listed(word)):
            return listed
        plain = unicodedata.normalize("NFKD", word.replace("’", "'")).encode("ascii", "ignore").decode()
        phones = tuple(phone for piece in _PIECE.findall(plain) for phone in self._piece(piece))
        return [phones if any(map(is_vowel, phones)) else (*phones, "AH1"), *self.listed(word)]

    @cached_property
    def _letter_names(self) -> dict[str, Phones]:
        return {c: (self.listed(f"{c}.") or [self.guess(c)])[0] for c in "abcdefghijklmnopqrstuvwxyz"}

    def _piece(self, piece: str) -> Phones:
        word = _SYMBOLS.get(piece, piece.lower())
        if word[0].isdigit():
            return tuple(phone for name in number_words(word) for phone in self._piece(name))
        initials = piece.isupper() and len(word) <= 3
        if not (initials and len(word) <= 2) and (listed := self.listed(word)):
            return listed[0]
        if word.endswith("'s"):
            stem = self._piece(piece[:-2]) if piece[:-2] else ()
            return (*stem, "IH0", "Z") if stem[-1:] in [("S",), ("Z",), ("SH",), ("CH",), ("JH",)] else (*stem, "Z")
        word = word.replace("'", "")
        if initials or not re.search("[aeiouy]", word):
            return tuple(phone for letter in word for phone in self._letter_names[letter])
        return self._compound(word) or self.guess(word)

    def _compound(self, word: str) -> Phones:
        """Two dictionary words, or one and an ending: `Ravensford`, `Brewly`."""
        for cut in range(len(word) - 2, 3, -1):
            front, back = self.listed(word[:cut]), word[cut:]
            if front and back in _ENDINGS:
                return front[0] + _ENDINGS[back]
            if front and len(back) > 3 and (rest := self.listed(back)):
                return front[0] + tuple(phone.replace("1", "2") for phone in rest[0])
        return ()

    def guess(self, word: str) -> Phones:
        """Letter-to-sound rules for a lower-case ASCII word, mended to have exactly one main stress."""
        choice = np.zeros(len(word), dtype=int)
        for rule in find_sorted(self.rule_keys, window_keys([word])):
            choice[rule >= 0] = self.rule_sounds[rule[rule >= 0]]
        phones = list(decode("".join(self.sounds[index] for index in choice)))
        vowels = [at for at, phone in enumerate(phones) if is_vowel(phone)]
        main = [at for at in vowels if phones[at][-1] == "1"] or vowels[-2:]
        for at in vowels:
            phones[at] = phones[at][:-1] + ("1" if at == main[0] else phones[at][-1].replace("1", "2"))
        return tuple(phones)
