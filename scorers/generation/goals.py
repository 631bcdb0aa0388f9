"""What every scorer of lines is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gengine.lm.english.grammar import NOUN, POS_OF
from gengine.lm.english.meanings import SORT, WARES
from gengine.lm.neural import DEFAULT_MODEL, load_causal_model
from gengine.lm.neural.tree import TokenTree
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.meanings import Meanings, meanings_of
from gengine.lm.pack.pack import Style
from gengine.lm.pack.sections import sections_of
from gengine.lm.pack.tables import EMOTIONS, NO_LEXEME
from gengine.runtime.arrays import Array, Bools, Floats, Ints, unit

# A cosine at which a word is fully on topic.
_CLOSE = 0.75
_NAMES_THE_TOPIC = 0.7
# The nearness of a pattern that has no section, or a general one.
_ANY_SETTING = 0.45
# That of a section whose lines suit anything of one sort.
_FOR_ITS_SORT, _FOR_ANOTHER_SORT = 0.75, 0.25
_OFF_TOPIC, _NEAR, _NEAR_ONE_TOPIC = 0.6, 0.55, 0.45
# Besides wares: a line for a cat is none for a dog.
_RIVALS = SORT["animal"]


class Prompt(NamedTuple):
    """For a neural model."""

    request: str
    answer: str
    """Its start."""


@dataclass(frozen=True)
class Goals:
    """The soft side of a spec, resolved against a pack."""

    lexicon: Lexicon
    style: Style
    ngram_models: list[tuple[Any, float]]
    required: Ints
    """For each word of the lexicon, a bit for each required entry that it meets."""
    required_count: int
    offered: Floats
    """For each word, what it is worth to use a name or a figure that the brief gives but does not require."""
    inside_a_phrase: Bools
    """The words of a required phrase but its last, after which nothing else may come."""
    topic: list[int]
    """Lexemes."""
    topic_entries: list[list[int]]
    """The same, entry by entry."""
    emotion: str | None
    color: str | None
    sounds: tuple[str, ...]
    beats: int | None
    """A bit for each syllable that the meter stresses."""
    has_drafts: bool
    neural: str | None
    prompt_for: Callable[["Goals"], Prompt]

    @property
    def asked(self) -> set[str]:
        """The scorers that the spec's keys turn on."""
        keys = {"emotion": self.emotion, "color": self.color, "stress": self.beats, "neural": self.neural}
        keys["draft"] = self.has_drafts or None
        return {name for name, value in keys.items() if value is not None} | set(self.sounds)

    @cached_property
    def prompt(self) -> Prompt:
        return self.prompt_for(self)

    @cached_property
    def answers(self) -> TokenTree:
        """The neural model's, to the prompt. Its source and its scorer share them."""
        model = load_causal_model(self.neural or DEFAULT_MODEL)
        return TokenTree(model, model.prompt(*self.prompt))

    @cached_property
    def topic_is_unnamed(self) -> bool:
        """Whether the required words alone would not show the topic."""
        return bool(self.topic) and self.topicality[self.required_lexemes].max(initial=0) < _NAMES_THE_TOPIC

    def vouched_for(self, words: Ints) -> Bools:
        """Where a word of a line continues a required phrase. That joint is the user's, and is not judged."""
        return np.roll(self.inside_a_phrase[words], 1, axis=1) & (self.required[words] > 0)

    @cached_property
    def free(self) -> Bools:
        """Content words that are the engine's choice, not the user's."""
        return self.lexicon.content & (self.required == 0) & (self.offered == 0)

    @cached_property
    def required_lexemes(self) -> list[int]:
        lexemes = self.lexicon.lexeme[(self.required > 0) & self.lexicon.content]
        return sorted(set(lexemes.tolist()))

    @cached_property
    def topicality(self) -> Floats:
        """For each lexeme, from 0 to 1: how near it lies to the topic, or to the required words if there is none."""
        pack, anchors = self.lexicon.pack, self.topic or self.required_lexemes
        # A general word such as `good` says little about what a line is about.
        centre = (pack.topic[anchors] * (1.5 - pack.generality[anchors, None])).sum(axis=0)
        nearness = np.clip(pack.topic @ (unit(centre) / np.float32(_CLOSE)), 0, 1)
        nearness[self.topic] = 1
        return nearness

    @cached_property
    def shows_the_topic(self) -> Bools:
        """For each word. The middle of two unlike topics is far from both, so each counts by itself too."""
        vectors, lexicon = self.lexicon.pack.topic, self.lexicon
        nearest = (vectors @ vectors[self.heads_of_topic[:8]].T).max(axis=1, initial=0)
        return ((self.topicality >= _NEAR) | (nearest >= _NEAR_ONE_TOPIC))[lexicon.lexeme] & lexicon.content

    @property
    def heads_of_topic(self) -> list[int]:
        return [lexemes[-1] for lexemes in self.topic_entries]

    @property
    def subject(self) -> list[int]:
        """The lexemes of the first topic. A second word tells `cat food` from `dog food`."""
        first, *others = self.topic_entries or [[]]
        return first if len(first) > 1 else [*first, *(lexemes[-1] for lexemes in others[:1])]

    @property
    def meanings(self) -> Meanings:
        return meanings_of(self.lexicon.pack)

    @cached_property
    def wares(self) -> int:
        """The sorts of what the brief is selling: those of the first topic, or else required word, that has any."""
        sorts = self.meanings.sorts[[*self.heads_of_topic, *self.topic, *self.required_lexemes]] & WARES
        return int(next(filter(None, sorts), 0))

    @cached_property
    def sorts(self) -> Array:
        """For each word. A typed noun that the pack lacks is taken for what the brief sells."""
        lexicon = self.lexicon
        sorts = self.meanings.sorts[lexicon.lexeme]
        sorts[(lexicon.lexeme == NO_LEXEME) & (POS_OF[lexicon.tag] == NOUN)] = self.wares or SORT["product"]
        return sorts

    @cached_property
    def _is_named(self) -> Bools:
        named = self.lexicon.pack.lemma_number[[*self.topic, *self.required_lexemes]]
        return np.isin(self.lexicon.lemma, named, kind="table")

    @cached_property
    def is_unnamed_ware(self) -> Bools:
        return (self.sorts & WARES > 0) & ~self._is_named & self.free & self.topicality.any()

    @cached_property
    def is_foreign_ware(self) -> Bools:
        """For each word: whether a line that has it would be selling something else."""
        lexicon = self.lexicon
        is_away = self.topicality[lexicon.lexeme] < _OFF_TOPIC
        # An omelet is near a pizza, but a pizzeria does not sell it.
        contested = self.wares | int(np.bitwise_or.reduce(self.meanings.sorts[self.subject], initial=0)) & _RIVALS
        is_a_rival = (self.sorts & contested > 0) & ~self._is_named
        return (((self.sorts & WARES > 0) & is_away) | is_a_rival) & self.free & self.topicality.any()

    @cached_property
    def setting(self) -> Floats:
        """For each section of the style's bank, from 0 to 1: how near it lies to the brief."""
        pack, sections = self.lexicon.pack, sections_of(self.lexicon.pack, self.style)
        nearness = sections.nearness(self.topicality, self.topic or self.required_lexemes)
        if self.emotion:
            feeling = pack.emotion[:, EMOTIONS.index(self.emotion)] / np.float32(255)
            felt = sections.share_of(feeling)
            nearness = np.maximum(nearness, 0.6 * felt + 0.4 * nearness if self.topic else felt)
        for sort, frames in sections.for_any.items():
            nearness[frames] = _FOR_ITS_SORT if SORT[sort] & self.wares else _FOR_ANOTHER_SORT
        nearness[0] = _ANY_SETTING
        return nearness

    @cached_property
    def belonging(self) -> Floats:
        """For each lexeme, from 0 to 1: how surely the nearest sections use it, as plumbers' lines use `ceiling`."""
        return sections_of(self.lexicon.pack, self.style).vocabulary(self.setting)
