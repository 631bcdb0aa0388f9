"""A pack as generation sees it: one or more layers, under one numbering of words and lexemes."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from gengine.errors import PackError
from gengine.lm.english.grammar import NAME, OPEN_TAGS, POS_OF
from gengine.lm.english.morphology import Morphology
from gengine.lm.english.phonetics import Pronouncer
from gengine.lm.english.printed import fold, parts
from gengine.lm.models.ngram import load_kenlm
from gengine.lm.pack.layers import Layer, stack_layers
from gengine.lm.pack.operators import context_key
from gengine.lm.pack.store import ENGLISH, Store, loaded_once
from gengine.lm.pack.tables import A_NAME, A_NAMES, ARPA, NAME_LEXEME, OPEN, RESERVED, TRIE, USUAL_WORDS, Patterns
from gengine.runtime.arrays import Array, Bools, Floats, Ints, unit

MAX_LAYERS = 8


@dataclass(frozen=True, eq=False)
class Style:
    name: str
    patterns: Patterns
    """With words in the pack's numbering."""
    slot_words: list[Ints]
    """The distinct nouns, verbs, adjectives and adverbs of the patterns."""
    slot_roles: list[Floats]
    """Their role vectors."""

    @cached_property
    def marked_places(self) -> tuple[Ints, Ints]:
        """The words of its patterns that are open or stand for a name, and the line of each."""
        patterns = self.patterns
        at = np.flatnonzero((patterns.place == OPEN) | (patterns.word == A_NAME) | (patterns.word == A_NAMES))
        return at, patterns.starts.searchsorted(at, side="right") - 1

    @cached_property
    def name_places(self) -> dict[int, str]:
        """The kinds of place that its patterns have for a name."""
        patterns = self.patterns
        used = np.unique(patterns.place[(patterns.word == A_NAME) | (patterns.word == A_NAMES)])
        return {place: patterns.places[place] for place in used.tolist()}


class Pack:
    """The bottom layer's numbers are the pack's; each layer above appends the words that it alone has."""

    def __init__(self, stores: list[Store]) -> None:
        self.layers = stack_layers(stores)
        self._styles: dict[tuple[str, bool], Style] = {}
        self.text: list[str] = [text for layer in self.layers for text in layer.new_text]
        self.lemma: list[str] = [layer.lexemes.lemma[at] for layer in self.layers for at in layer.new_lexemes.tolist()]
        self.tag = self._per_word(lambda layer: layer.words.tag)
        self.lexeme = self._per_word(lambda layer: layer.lexeme_ids[layer.words.lexeme])
        self.token = self._per_word(lambda layer: layer.word_ids[layer.words.token])
        self.count = self._per_word(lambda layer: layer.words.count)
        self.offensive = self._per_word(lambda layer: layer.words.offensive)
        self.traits = self._per_word(lambda layer: layer.words.traits)
        self.proposable = np.zeros(len(self.text), dtype=bool)
        for layer in self.layers:
            self.proposable[layer.word_ids] |= layer.words.proposable
        self.pos = self._per_lexeme(lambda layer: layer.lexemes.pos)
        self.content = self._per_lexeme(lambda layer: layer.lexemes.content)
        self.usage = self._per_lexeme(lambda layer: layer.lexemes.usage)
        self.generality = self._per_lexeme(lambda layer: layer.lexemes.generality) / np.float32(255)

    def _per_word(self, column: Callable[[Layer], Array]) -> Array:
        return _joined([column(self.layers[0]), *(column(layer)[layer.new_words] for layer in self.layers[1:])])

    def _per_lexeme(self, column: Callable[[Layer], Array]) -> Array:
        return _joined([column(self.layers[0]), *(column(layer)[layer.new_lexemes] for layer in self.layers[1:])])

    @cached_property
    def emotion(self) -> Array:
        return self._per_lexeme(lambda layer: layer.associations.emotion)

    @cached_property
    def color(self) -> Array:
        return self._per_lexeme(lambda layer: layer.associations.color)

    @cached_property
    def topic(self) -> Floats:
        return self._vectors("topic")

    @cached_property
    def role(self) -> Floats:
        return self._vectors("role")

    def _vectors(self, name: str) -> Floats:
        vectors = unit(getattr(self.layers[0].vectors, name))
        for layer in self.layers[1:]:
            vectors = np.concatenate([vectors, layer.place_new_lexemes(vectors, by_role=name == "role")])
        return vectors

    @cached_property
    def log_frequency(self) -> Floats:
        """log10 of the share of the corpus that each word's spelling has."""
        counts = np.bincount(self.token, self.count, len(self.token))[self.token]
        return np.log10((counts + 1) / (self.count.sum() + 1)).astype(np.float32)

    @cached_property
    def inflection(self) -> Ints:
        """For each open tag and lexeme, the commonest proposable word; 0 if there is none."""
        words = np.flatnonzero(self.proposable & (self.tag < len(OPEN_TAGS)) & self.content[self.lexeme])
        words = words[np.argsort(self.count[words], kind="stable")]
        table = np.zeros((len(OPEN_TAGS), len(self.lemma)), dtype=np.int32)
        table[self.tag[words], self.lexeme[words]] = words
        return table

    @cached_property
    def lemma_number(self) -> Ints:
        """The same for lexemes of one lemma (`dream`, noun and verb); 0 for unknown words and names."""
        first = dict(zip(reversed(self.lemma), range(len(self.lemma) - 1, -1, -1), strict=True))
        first[self.lemma[NAME_LEXEME]] = 0
        return np.fromiter(map(first.__getitem__, self.lemma), np.int32, len(self.lemma))

    @cached_property
    def tokens(self) -> list[str]:
        return "\n".join(self.text).lower().split("\n")

    @cached_property
    def commonest(self) -> dict[str, int]:
        """For each spelling in lower case, its commonest word."""
        order = np.argsort(self.count, kind="stable").tolist()
        return dict(zip(map(self.tokens.__getitem__, order), order, strict=True))

    @cached_property
    def compounds(self) -> dict[str, list[int]]:
        """For a spelling, the hyphenated and possessive words that have it inside them."""
        inside: dict[str, list[int]] = {}
        for word, text in enumerate(self.tokens):
            for part in (*parts(text), text.replace("-", "")) if "-" in text or "'" in text else ():
                inside.setdefault(part, []).append(word)
        return inside

    @cached_property
    def surely_pronounced(self) -> Bools:
        """The words whose sound is not a guess. A user's own words are trusted either way."""
        listed = {row.partition(" ")[0] for row in english_pronouncer().dictionary}
        sure = np.fromiter(map(listed.__contains__, self.tokens), bool, len(self.tokens))
        sure[: len(RESERVED)] = sure[len(self.layers[0].words.text) :] = True
        return sure

    @cached_property
    def blocked(self) -> list[str]:
        return self.layers[0].words.blocked

    @cached_property
    def ngram_models(self) -> list[tuple[Any, float]]:
        files = [layer.store.verified(TRIE if layer.store.has(TRIE) else ARPA) for layer in self.layers]
        return [(load_kenlm(file), layer.weight) for file, layer in zip(files, self.layers, strict=True)]

    @cached_property
    def styles(self) -> dict[str, Layer]:
        """The layer that has each style. A higher layer's replaces a lower one of the same name."""
        return {name: layer for layer in self.layers for name in layer.patterns.styles}

    def style(self, name: str, long: bool = False) -> Style:
        """A style's patterns of the usual lengths, or else its long ones."""
        if (name, long) not in self._styles:
            patterns = _select(self.styles[name], name, long)
            words = np.flatnonzero(np.bincount(patterns.word))
            by_pos = [words[POS_OF[self.tag[words]] == pos] for pos in range(NAME)]
            self._styles[name, long] = Style(
                name, patterns, by_pos, [self.role[self.lexeme[words]] for words in by_pos]
            )
        return self._styles[name, long]

    def is_users(self, style: str) -> bool:
        """Whether a style comes from someone's own text, and not from the English pack's banks."""
        return self.styles[style].store.folder != ENGLISH.resolve()

    @property
    def default_style(self) -> str:
        return self.layers[-1].patterns.styles[0]

    def find(self, text: str) -> list[int]:
        """The words spelled so, in any case: one for each tag."""
        wanted, found = fold(text), set()
        for layer in self.layers:
            start = bisect_left(layer.words.text, wanted, len(RESERVED), key=str.lower)
            found.update(layer.word_ids[start : bisect_right(layer.words.text, wanted, start, key=str.lower)].tolist())
        return sorted(found)

    def proposes(self, text: str) -> bool:
        return bool(self.proposable[self.find(text)].any())

    def arc_strength(self, head: Ints, relation: Ints, child: Ints) -> Floats:
        """From -1 to 1; an arc is as good as the layer that likes it best."""
        strengths = [
            layer.operators.strength(layer.own_lexeme[head], relation, layer.own_lexeme[child]) for layer in self.layers
        ]
        return np.max(strengths, axis=0)

    def partners(self, lexeme: int, relation: int, side: int) -> tuple[Ints, Floats]:
        """The lexemes attested with `lexeme` on that side of a relation, and their strengths."""
        lexemes, strengths = [], []
        for layer in self.layers:
            found = layer.operators.partners(context_key(int(layer.own_lexeme[lexeme]), relation, side))
            lexemes.append(layer.lexeme_ids[found[0]])
            strengths.append(found[1])
        return _joined(lexemes), _joined(strengths)

    def successors(self, earlier: int, last: int) -> tuple[Ints, Floats]:
        """The words seen after two tokens, or one if `earlier` is 0, and log10 of their probabilities."""
        words, values = [np.zeros(0, dtype=int)], [np.zeros(0, dtype=np.float32)]
        for layer in reversed(self.layers):
            first, second = int(layer.own_word[earlier]), int(layer.own_word[last])
            if second and bool(first) == bool(earlier):
                found = layer.successors.after(first << 16 | second)
                words.append(layer.word_ids[found[0]])
                values.append(found[1])
        return np.concatenate(words), np.concatenate(values)

    def knows_lines(self, hashes: Array) -> Array:
        return np.any([layer.known_lines.holds(hashes) for layer in self.layers], axis=0)


def _joined(arrays: list[Array]) -> Array:
    """A single layer's table stays memory-mapped."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _select(layer: Layer, style: str, long: bool) -> Patterns:
    patterns, lengths = layer.patterns, np.diff(layer.patterns.starts)
    chosen = (patterns.style == patterns.styles.index(style)) & ((lengths > USUAL_WORDS) == long)
    patterns = patterns.take(np.flatnonzero(chosen))
    return replace(patterns, word=layer.word_ids[patterns.word])


def load_pack(folder: Path | None = None) -> Pack:
    return _load(folder or ENGLISH)


@loaded_once
def _load(folder: Path) -> Pack:
    stores = [Store(folder)]
    while over := str(stores[0].about.get("over", "")):
        if len(stores) == MAX_LAYERS:
            raise PackError(f"{folder} has more than {MAX_LAYERS} layers, or is layered over itself")
        stores.insert(0, Store(ENGLISH if over == "en" else (stores[0].folder / over).resolve()))
    return Pack(stores)


@lru_cache(maxsize=1)
def english_morphology() -> Morphology:
    return Store(ENGLISH).load(Morphology)


@lru_cache(maxsize=1)
def english_pronouncer() -> Pronouncer:
    return Store(ENGLISH).load(Pronouncer)
