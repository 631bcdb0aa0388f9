"""What every line scorer is given, and what it may offer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Style
from gengine.lm.pack.sections import sections_of
from gengine.lm.pack.tables import EMOTIONS
from gengine.runtime.arrays import Array, Bools, Floats, Ints, unit

# A cosine at which a word is fully on topic.
_CLOSE = 0.75
# The nearness of a pattern that has no section, or a general one.
_ANY_SETTING = 0.45


@dataclass(frozen=True)
class Goals:
    """The soft side of a spec, resolved against a pack."""

    lexicon: Lexicon
    style: Style
    ngram_models: list[tuple[Any, float]]
    required: Ints
    """For each word of the lexicon, a bit for each required entry that it meets."""
    required_count: int
    topic: list[int]
    """Lexemes."""
    emotion: str | None
    color: str | None
    beats: int
    """A bit for each syllable that the meter stresses."""

    @cached_property
    def free(self) -> Bools:
        """Content words that are the engine's choice, not the user's."""
        return self.lexicon.content & (self.required == 0)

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
    def setting(self) -> Floats:
        """For each section of the style's bank, from 0 to 1: how near it lies to the brief."""
        pack, sections = self.lexicon.pack, sections_of(self.lexicon.pack, self.style)
        nearness = sections.nearness(self.topicality, self.topic or self.required_lexemes)
        if self.emotion:
            feeling = pack.emotion[:, EMOTIONS.index(self.emotion)] / np.float32(255)
            felt = sections.share_of(feeling)
            nearness = np.maximum(nearness, 0.6 * felt + 0.4 * nearness if self.topic else felt)
        nearness[0] = _ANY_SETTING
        return nearness

    @cached_property
    def belonging(self) -> Floats:
        """For each lexeme, from 0 to 1: how surely the nearest sections use it, as plumbers' lines use `ceiling`."""
        return sections_of(self.lexicon.pack, self.style).vocabulary(self.setting)


class LineScorer:
    """Scores whole or partial lines. Each subclass states its range."""

    costly = False

    def __init__(self, goals: Goals) -> None:
        self.goals = goals
        self.lexicon = goals.lexicon

    def score(self, batch: Lines) -> Floats:
        raise NotImplementedError

    def appeal(self) -> Floats | None:
        """About what each word of the lexicon would add to a line's value. It steers the proposals."""
        return None


def mean_where(values: Array, chosen: Bools) -> Floats:
    """Row means over the chosen columns; 0 where there are none."""
    return count_rows(values * chosen) / np.maximum(count_rows(chosen), 1)


def row_max(values: Array) -> Array:
    """Several times faster than `max` on short rows."""
    return np.ascontiguousarray(values.T).max(axis=0)
