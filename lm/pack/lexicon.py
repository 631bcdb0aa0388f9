"""The words of one brief: the pack's, followed by those that the user typed."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gengine.lm.english.grammar import NAME, POS_OF, TAG, TAGS
from gengine.lm.english.phonetics import Phones, ways_for
from gengine.lm.english.printed import PLACEHOLDER, core, fold, parts, signed
from gengine.lm.english.traits import TRAITS, Traits, describe, spelling_of
from gengine.lm.pack.pack import Pack, english_morphology, english_pronouncer
from gengine.lm.pack.tables import A_NAME, A_NAMES, FIRST_RARE, NAME_LEXEME, NO_LEXEME
from gengine.runtime.arrays import Array, Ints

_MIN_SHARE = 0.03
# How likely each reading is for a word that the pack lacks.
_UNSEEN_SHARES = {"NN": 1.0, "NNS": 1.0, "JJ": 0.9, "RB": 0.9, "VBZ": 0.3, "VBP": 0.3, "JJR": 0.3, "JJS": 0.3}


class Reading(NamedTuple):
    """A typed word, taken with one tag."""

    text: str
    tag: int
    like: int
    """The pack's word that stands for it in the n-gram model."""
    lexeme: int
    share: float = 1.0
    """How usual this reading is, against 1 for the most usual."""
    variant: int = 0
    """Which of the word's pronunciations it has."""


class Speller:
    """Finds the readings and the sounds of typed words, known to the pack or not."""

    def __init__(self, pack: Pack, pronounce: Mapping[str, Phones], samples: Mapping[str, str]) -> None:
        self.pack, self.pronounce, self._samples = pack, pronounce, samples

    def readings(self, text: str) -> list[Reading]:
        """The usual one first."""
        word = core(text)
        if PLACEHOLDER.match(word):
            sample = self._samples.get(fold(word), "")
            found = self.readings(sample) if sample.islower() and " " not in sample else [self.as_name(word)]
            return [reading._replace(text=text) for reading in found]
        known = self.pack.find(word)
        counts = self.pack.count[known] / max(self.pack.count[known].max(initial=0), 1)
        found = [
            Reading(text, int(self.pack.tag[like]), like, int(self.pack.lexeme[like]), float(share))
            for like, share in zip(known, counts, strict=True)
        ]
        names = [reading for reading in found if POS_OF[reading.tag] == NAME]
        common = [reading for reading in found if reading not in names] or self._unseen(text, guess=not names)
        best = max((reading.share for reading in common), default=1)
        common = [reading._replace(share=reading.share / best) for reading in common]
        if word != word.lower() and fold(word).partition("'")[0] != "i":
            # Capitals mark a name, unless the word is far more often an ordinary one (`The`, `Fresh`).
            ordinary = bool(known) and max((reading.share for reading in names), default=0) < 0.02
            name = (names or [self.as_name(text)])[0]._replace(share=0.6 if ordinary else 1.0)
            found = [name, *(r._replace(share=r.share * (1 if ordinary else 0.4)) for r in common if known)]
        else:
            found = common or [reading._replace(share=1.0) for reading in names]
        return sorted((reading for reading in found if reading.share >= _MIN_SHARE), key=lambda r: -r.share)

    def reading(self, text: str, tag: int) -> Reading:
        """The reading with this tag, however unusual."""
        for like in self.pack.find(core(text)):
            if self.pack.tag[like] == tag:
                return Reading(text, tag, like, int(self.pack.lexeme[like]))
        if POS_OF[tag] == NAME:
            return self.as_name(text)
        lemma = english_morphology().lemma(core(text), TAGS[tag])
        for relative in (lemma, parts(lemma)[-1]):
            for like in self.pack.find(relative):
                if POS_OF[self.pack.tag[like]] == POS_OF[tag]:
                    return Reading(text, tag, FIRST_RARE + tag, int(self.pack.lexeme[like]))
        return Reading(text, tag, FIRST_RARE + tag, NO_LEXEME)

    def as_name(self, text: str) -> Reading:
        owns = fold(core(text)).endswith("'s")
        return Reading(text, TAG["NNP$" if owns else "NNP"], A_NAMES if owns else A_NAME, NAME_LEXEME)

    def _unseen(self, text: str, guess: bool) -> list[Reading]:
        word, morphology = fold(core(text)), english_morphology()
        if word[0].isdigit():
            return [self.reading(text, TAG["CD"]), self.as_name(text)]
        tags = morphology.possible_tags(word)
        if not tags and guess:
            endings = {"'s": "NN$", "ly": "RB", "ing": "VBG", "ed": "JJ", "ous": "JJ", "ful": "JJ", "less": "JJ"}
            endings |= {"able": "JJ", "ss": "NN", "us": "NN", "s": "NNS", "y": "JJ"}
            tags = [
                next((tag for ending, tag in endings.items() if word.endswith(ending)), "JJ" if "-" in word else "NN")
            ]
        return [self.reading(text, TAG[tag])._replace(share=_UNSEEN_SHARES.get(tag, 0.6)) for tag in tags]

    def pronunciations(self, text: str) -> list[Phones]:
        word = core(text)
        said = self._samples.get(fold(word), signed(text) or word)
        given = self.pronounce.get(fold(word), self.pronounce.get(fold(said)))
        return [given] if given else list(dict.fromkeys(english_pronouncer().pronounce(said)))

    def variants(self, reading: Reading) -> list[int]:
        """The pronunciations that suit a reading's part of speech."""
        return ways_for(core(reading.text), self.pronunciations(reading.text), TAGS[reading.tag])

    def first_sound(self, text: str) -> Array:
        known = self.pack.commonest.get(fold(text))
        return self.pack.traits["first_sound"][known] if known else np.array(self.traits(text).first_sound)

    def is_guessed(self, text: str) -> bool:
        word = core(text)
        listed = english_pronouncer().listed(self._samples.get(fold(word), word))
        return fold(word) not in self.pronounce and self.pronunciations(text)[0] not in listed

    def traits(self, text: str, variant: int = 0) -> Traits:
        """A placeholder measures as its sample. Without one it is as wide as typed, and has no letters."""
        word = core(text)
        sample = self._samples.get(fold(word))
        traits = describe(text.replace(word, sample) if sample else text, self.pronunciations(text)[variant])
        bare = PLACEHOLDER.fullmatch(word) and not sample
        return traits._replace(spelling=spelling_of(word), letter_set=0 if bare else traits.letter_set)


class Lexicon:
    """Columns over all the words. Typed words have numbers from `first_typed` on."""

    def __init__(self, speller: Speller, typed: Sequence[Reading]) -> None:
        self.pack = pack = speller.pack
        self.speller, self.typed = speller, typed
        self.first_typed = len(pack.text)
        like = [reading.like for reading in typed]
        self.like = _extended(np.arange(self.first_typed), like)
        """For each word, the pack's word that it is, or that stands for it."""
        self.tag = _extended(pack.tag, [reading.tag for reading in typed])
        self.lexeme = _extended(pack.lexeme, [reading.lexeme for reading in typed]).astype(np.intp)
        self.token = _extended(pack.token, pack.token[like])
        self.log_frequency = _extended(pack.log_frequency, pack.log_frequency[like])
        added = np.array([speller.traits(reading.text, reading.variant) for reading in typed], dtype=TRAITS)
        self._traits = added
        self._overridden = {
            word: speller.traits(pack.text[word]) for said in speller.pronounce for word in pack.find(said)
        }
        self._columns: dict[str, Array] = {}
        self.content = pack.content[self.lexeme]
        self.content[self.first_typed :] |= np.array([_is_unlisted_content(reading) for reading in typed], dtype=bool)

    def __len__(self) -> int:
        return len(self.tag)

    def text(self, word: int) -> str:
        return self.pack.text[word] if word < self.first_typed else self.typed[word - self.first_typed].text

    def trait(self, name: str) -> Array:
        if name not in self._columns:
            column = self._columns[name] = _extended(self.pack.traits[name], self._traits[name])
            for word, traits in self._overridden.items():
                column[word] = getattr(traits, name)
        return self._columns[name]

    @cached_property
    def lemma(self) -> Ints:
        """A number that words of one lemma share; 0 for unknown words and names."""
        return self.pack.lemma_number[self.lexeme]

    @cached_property
    def arc_lexeme(self) -> Ints:
        """The lexeme under which operators know each word: all names are one."""
        return np.where(POS_OF[self.tag] == NAME, NAME_LEXEME, self.lexeme)

    def spelled(self, text: str) -> Iterator[int]:
        """Every word with this spelling, the pack's and typed ones."""
        yield from self.pack.find(text)
        yield from (self.first_typed + np.flatnonzero(self._traits["spelling"] == spelling_of(text))).tolist()


def _extended(column: Array, added: Sequence[int] | Array) -> Array:
    return np.concatenate([column, np.asarray(added, dtype=column.dtype)])


def _is_unlisted_content(reading: Reading) -> bool:
    return bool(POS_OF[reading.tag] == NAME or (reading.lexeme == NO_LEXEME and POS_OF[reading.tag] < NAME))
