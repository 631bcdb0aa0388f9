"""The word tables of a pack.

A word is a spelling with a tag (`wakes` VBZ). A lexeme is a lemma with a part of speech (`wake`, verb).
"""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from gengine.lm.english.grammar import MARKS, TAGS
from gengine.runtime.arrays import Array, Bools, Ints, expand_runs, mix, offsets_of

ARPA, TRIE = "ngram.arpa", "ngram.trie"
EMOTIONS = ("joy", "sadness", "anger", "fear", "disgust", "surprise", "love", "positive", "negative")
COLORS = ("black", "blue", "brown", "gray", "green", "orange", "pink", "purple", "red", "white", "yellow")

# The first words of every pack, so that look-ups need no special cases. `<NN>` stands for any rare noun.
RESERVED = (
    "<pad>", "<gap>", "<s>", "</s>", "<name>", "<name>'s", "<title>",
    *(mark.strip() for mark in MARKS[1:]), *(f"<{tag.lower()}>" for tag in TAGS),
)  # fmt: skip
PAD, GAP, START, END, A_NAME, A_NAMES, A_TITLE = range(7)
MARK_WORDS = np.array([PAD, *range(7, 6 + len(MARKS))])
FIRST_RARE = 6 + len(MARKS)
NO_LEXEME, NAME_LEXEME = range(2)
PLACES = ("", "open", "promise")
"""The first kinds of place in every pack's patterns. The names of its placeholders follow."""
ORDINARY, OPEN, PROMISE = range(3)
USUAL_WORDS = 16
"""Longer patterns are kept apart, so that they cost nothing unless a spec needs them."""


@dataclass(frozen=True)
class Words:
    name: ClassVar[str] = "words"

    text: list[str]
    """The usual spelling. After the reserved words, sorted by lower case."""
    tag: Array
    lexeme: Array
    token: Array
    """The word that stands for this one in the n-gram model."""
    count: Array
    proposable: Bools
    """A real, common word: no name, typo or obscenity."""
    offensive: Bools
    traits: Array
    blocked: list[str]
    """The slurs and obscenities that `offensive` marks, phrases too."""


@dataclass(frozen=True)
class Lexemes:
    name: ClassVar[str] = "lexemes"

    lemma: list[str]
    pos: Array
    content: Bools
    """Whether the lexeme carries meaning rather than structure."""
    usage: Array
    """For each usage, ln P(usage | lexeme) / P(usage | part of speech), times 16."""
    generality: Array
    """0 to 255: how many different topics the lexeme turns up in."""


@dataclass(frozen=True)
class Vectors:
    name: ClassVar[str] = "vectors"

    topic: Array
    """Near for lexemes about the same thing. The strongest dimensions come first."""
    role: Array
    """Near for lexemes that can take each other's place."""


@dataclass(frozen=True)
class Associations:
    name: ClassVar[str] = "associations"

    emotion: Array
    """0 to 255, for each lexeme and each of EMOTIONS."""
    color: Array


@dataclass(frozen=True)
class Patterns:
    """Parsed lines, laid end to end. Their content words are the slots, and stay on as hints."""

    name: ClassVar[str] = "patterns"

    styles: list[str]
    style: Array
    kind: Array
    """The topic section of the bank that a line is from, numbered from 1; 0 for none."""
    starts: Ints
    word: Array
    mark: Array
    heads: Array
    relations: Array
    usage: Array
    dependency: Array
    place: Array = field(default_factory=lambda: np.zeros(0, dtype=np.uint8))
    """For each word, an index in `places`."""
    places: list[str] = field(default_factory=lambda: list(PLACES))
    poem: Array = field(default_factory=lambda: np.zeros(0, dtype=np.uint16))
    """The whole poem that a line belongs to, numbered from 1; 0 for a line that stands alone."""
    merit: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int8))
    """1 for one of a bank's best lines, and -1 for a flat one."""
    titles: list[str] = field(default_factory=list)
    """Of the sections."""

    def __post_init__(self) -> None:
        for name, size in (("place", len(self.word)), ("poem", len(self.style)), ("merit", len(self.style))):
            if not len(column := getattr(self, name)):
                object.__setattr__(self, name, np.zeros(size, dtype=column.dtype))

    def take(self, lines: Ints) -> "Patterns":
        length = self.starts[lines + 1] - self.starts[lines]
        owner, column = expand_runs(length)
        at = self.starts[lines][owner] + column
        per_word = ("word", "mark", "heads", "relations", "usage", "dependency", "place")
        columns = {name: getattr(self, name).take(at, axis=-1) for name in per_word}
        columns |= {name: getattr(self, name)[lines] for name in ("style", "kind", "poem", "merit")}
        return replace(self, starts=offsets_of(length), **columns)

    def per_line(self, operation: np.ufunc, values: Array) -> Array:
        """Of values for each word."""
        return operation.reduceat(values, self.starts[:-1])


@dataclass(frozen=True)
class KnownLines:
    """A Bloom filter of the lines that a pack was built from, so that none is passed off as new."""

    name: ClassVar[str] = "known_lines"
    probes: ClassVar[int] = 5

    bits: Array

    @classmethod
    def positions(cls, hashes: Array, size: int) -> Array:
        return mix(hashes[:, None], np.arange(cls.probes)) % np.uint64(size * 8)

    @classmethod
    def add(cls, bits: Array, hashes: Array) -> None:
        at = cls.positions(hashes, len(bits)).ravel().astype(np.int64)
        np.bitwise_or.at(bits, at >> 3, (1 << (at & 7)).astype(np.uint8))

    def holds(self, hashes: Array) -> Bools:
        at = self.positions(hashes, len(self.bits))
        return (self.bits[at >> np.uint64(3)] >> (at & np.uint64(7)) & 1).all(axis=1)


def spelling_hashes(spellings: Array, places: Ints) -> Array:
    """Summed over a line, these hash its words in order."""
    return np.where(spellings > 0, mix(spellings, places), np.uint64(0))
