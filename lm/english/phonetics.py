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

HETERONYMS = "bass bow bows lead leads minute row rows sow tear tears wound".split()
"""Said in two ways even within one part of speech, so a reader may not hear the rhyme that the dictionary finds."""
# Where a verb differs by its vowel: that vowel, and the tags that have it.
_VERB_VOWELS: dict[str, tuple[str, str | tuple[str, ...]]] = {
    "wind": ("AY1", "VB"), "winds": ("AY1", "VB"), "live": ("IH1", "VB"), "lives": ("IH1", "VB"),
    "dove": ("OW1", "VB"), "tear": ("EH1", "VB"), "tears": ("EH1", "VB"), "sow": ("OW1", "VB"),
    "read": ("EH1", ("VBD", "VBN")),
}  # fmt: skip

WINDOWS = ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4), (4, 4))
"""Letters to the left and right that the guesser looks at. The widest window that it knows decides."""
_ENDINGS = {"ly": ("L", "IY0"), "less": ("L", "AH0", "S"), "ness": ("N", "AH0", "S"), "ful": ("F", "AH0", "L")}
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupee", "¢": "cent"}
_AMOUNT = re.compile(r"([$€£¥₹]?)(\d[\d,]*)(?:\.(\d\d))?([$€£¢]?)")
_HUM = re.compile(r"[^aeiouy]*([mrszfh])\1[^aeiouy]*|hm|sh")
_PIECE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:st|nd|rd|th|s)?(?![a-z])|\d+|[A-Z]+(?![a-z])|[A-Z]?[a-z']+|[&%+]")
_SYMBOLS = {"&": "and", "%": "percent", "+": "plus"}


def encode(phones: Phones) -> str:
    return "".join(_CODE[phone] for phone in phones)


def decode(codes: str) -> Phones:
    return tuple(_PHONE[code] for code in codes)


def is_vowel(phone: str) -> bool:
    return phone[-1].isdigit()


def ways_for(word: str, ways: list[Phones], tag: str) -> list[int]:
    """Which of a word's pronunciations suit a Penn tag: `a record` but `to record`, `a use` but `to use`."""
    is_verb = tag.startswith("VB")
    if word.lower() in _VERB_VOWELS:
        vowel, tags = _VERB_VOWELS[word.lower()]
        suits = [(vowel in way) == tag.startswith(tags) for way in ways]
    elif is_verb or tag in ("NN", "NNS", "JJ"):
        suits = [not any(_is_verbal(*((other, way) if is_verb else (way, other))) for other in ways) for way in ways]
    else:
        suits = []
    return [at for at, suit in enumerate(suits) if suit] or list(range(len(ways)))


def _is_verbal(way: Phones, other: Phones) -> bool:
    """Whether `way` differs from `other` as a verb does from its noun: by a later stress, a full -ate, or voicing."""
    vowels, others = ([phone for phone in phones if is_vowel(phone)] for phones in (way, other))
    is_later = len(vowels) == len(others) == 2 and vowels[0][-1] != "1" and others[1][-1] != "1"
    # The same full vowel with no stress at all is only a regional variant, as of `effect`.
    is_later = is_later and others[1] != f"{vowels[1][:-1]}0"
    is_full = way[-2:] == ("EY2", "T") and other[-2:] in (("AH0", "T"), ("IH0", "T"))
    return is_later or is_full or (way[-1] == "Z" and other == (*way[:-1], "S"))


def _amount_in_words(word: str) -> str:
    """`$40` is `40 dollars`, and `$9.99` is `9 99`."""
    amount = _AMOUNT.fullmatch(word)
    if not amount or not (symbol := amount[1] or amount[4]):
        return word
    if amount[3] not in (None, "00"):
        return f"{amount[2]} {amount[3]}"
    return (
        f"{int(amount[2].replace(',', '')):,} {_CURRENCIES[symbol]}{'' if amount[2] == '1' or symbol == '¥' else 's'}"
    )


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
            # An abbreviation is usually read in full: `Dr` is doctor.
            return listed if re.search("[aeiouy]", word.lower()) else sorted(listed, key=len, reverse=True)
        if not word.isupper() and _HUM.fullmatch(word.lower()):
            return [self.guess(f"{word[0].lower()}um")]
        plain = (
            unicodedata.normalize("NFKD", _amount_in_words(word).replace("’", "'")).encode("ascii", "ignore").decode()
        )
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
