"""Everything that constraints and scorers need to know of a word's spelling and sound, as one record."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from gengine.lm.english.phonetics import CONSONANTS, VOWELS, Phones, is_vowel
from gengine.lm.english.printed import base_letters, core, fold

TRAITS = np.dtype([
    ("spelling", "<u4"), ("letter_set", "<u4"), ("rhyme", "<u4"), ("stressed", "<u2"), ("unstressed", "<u2"),
    ("coda", "<u2"), ("rhyme_onset", "<u2"), ("characters", "u1"), ("letters", "u1"), ("initial", "u1"),
    ("syllables", "u1"), ("first_sound", "u1"), ("second_sound", "u1"), ("vowel", "u1"), ("main_vowel", "u1"),
    ("plosives", "u1"), ("consonants", "u1"),
])  # fmt: skip
MAX_WORD_CHARACTERS = 200
_SOUND = {sound: index for index, sound in enumerate((*VOWELS, *CONSONANTS), 1)}
_PLOSIVES = frozenset("PTKBDG")
_CLUSTERS = frozenset(
    cluster.strip()
    for cluster in """P R, T R, K R, B R, D R, G R, F R, TH R, SH R, P L, K L, B L, G L, F L, S L, T W, K W, D W,
    S W, S P, S T, S K, S M, S N, P Y, B Y, K Y, F Y, M Y, V Y, HH Y, S P R, S T R, S K R, S P L, S K W""".split(",")
)


class Traits(NamedTuple):
    spelling: int
    """A hash of the folded word."""
    letter_set: int
    rhyme: int
    """A hash of the sounds from the last stressed vowel on."""
    stressed: int
    """A bit for each syllable that must fall on a beat; `unstressed` for each that must not."""
    unstressed: int
    coda: int
    """A hash of the consonants after the rhyme's vowel; 0 if there are none."""
    rhyme_onset: int
    characters: int
    letters: int
    initial: int
    """1 to 26, or 0 for another first character."""
    syllables: int
    first_sound: int
    second_sound: int
    vowel: int
    """The rhyme's vowel."""
    main_vowel: int
    plosives: int
    consonants: int


def spelling_of(word: str) -> int:
    return crc32(fold(core(word) or word).encode(errors="replace"))


def letter_set(text: str) -> int:
    return sum(1 << ord(c) - ord("a") for c in set(base_letters(text)) if "a" <= c <= "z")


def is_vowel_sound(sound: np.ndarray) -> np.ndarray:
    return (sound > 0) & (sound <= len(VOWELS))


def describe(word: str, phones: Phones) -> Traits:
    sounds = [phone.rstrip("012") for phone in phones]
    vowels = [at for at, phone in enumerate(phones) if is_vowel(phone)]
    stresses = [phones[at][-1] for at in vowels[:16]] if len(vowels) > 1 else []
    last = ([at for at in vowels if phones[at][-1] != "0"] or vowels)[-1]
    main = next((at for at in vowels if phones[at][-1] == "1"), last)
    coda = [sound for sound in sounds[last:] if sound in CONSONANTS]
    first = base_letters(core(word)[:1])
    return Traits(
        spelling=spelling_of(word),
        letter_set=letter_set(word),
        rhyme=_hash(sounds[last:]),
        stressed=sum(1 << at for at, stress in enumerate(stresses) if stress == "1"),
        unstressed=sum(1 << at for at, stress in enumerate(stresses) if stress == "0"),
        coda=_hash(coda) & 0xFFFF,
        rhyme_onset=_hash(_onset(sounds, max((at + 1 for at in vowels if at < last), default=0), last)) & 0xFFFF,
        characters=min(len(word), 255),
        letters=min(sum(c.isalnum() for c in word), 255),
        initial=letter_set(first).bit_length(),
        syllables=min(len(vowels), 255),
        first_sound=_SOUND[sounds[0]],
        second_sound=_SOUND[sounds[1]] if len(sounds) > 1 else 0,
        vowel=_SOUND[sounds[last]],
        main_vowel=_SOUND[sounds[main]],
        plosives=min(sum(sound in _PLOSIVES for sound in sounds), 255),
        consonants=min(len(sounds) - len(vowels), 255),
    )


def _hash(sounds: list[str]) -> int:
    return crc32(" ".join(sounds).encode())


def _onset(sounds: list[str], start: int, vowel: int) -> list[str]:
    """Inside a word, a syllable opens with the longest cluster that could open a word."""
    while start and vowel - start > 1 and " ".join(sounds[start:vowel]) not in _CLUSTERS:
        start += 1
    return sounds[start:vowel]
