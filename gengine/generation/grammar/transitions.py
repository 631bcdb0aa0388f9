"""The edges of the automaton that can read a word."""

from functools import cached_property

import numpy as np

from gengine.lm.english.grammar import NAME, POS_OF, TAG, TAGS
from gengine.lm.pack.automaton import ANYWHERE, FIRST_WORD_SYMBOL
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Bools, Ints, expand_runs

# How an edge was found: under the word's own symbol, under its tag, or by starting afresh from any state.
BY_SYMBOL, BY_TAG, FROM_ANYWHERE = range(3)


class Transitions:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self.automaton = lexicon, lexicon.pack.layers[0].automaton

    def symbols(self, words: Ints) -> Ints:
        """A function word is its own symbol, and any other is read as its tag."""
        lexicon = self._lexicon
        like, tag = lexicon.like[words], lexicon.tag[words]
        by_word = ~lexicon.content[words] & (POS_OF[tag] != NAME) & (like < len(lexicon.pack.layers[0].words.text))
        return np.where(by_word, FIRST_WORD_SYMBOL + like, tag)

    def tags(self, words: Ints) -> Ints:
        """A tag that the grammar lacks, as for `oh`, counts as an adverb's."""
        return self._known_tags[self._lexicon.tag[words]]

    @cached_property
    def _known_tags(self) -> Ints:
        _, edges = self.automaton.edges(np.full(len(TAGS), ANYWHERE), np.arange(len(TAGS)))
        return np.where(edges > 0, np.arange(len(TAGS)), TAG["RB"])

    def edges(self, states: Ints, words: Ints, insistent: Bools) -> tuple[Ints, Ints, Ints]:
        """For each way to read a word in its state: its index in `words`, the edge, and how that was found.

        An `insistent` word must be read even where the grammar has no edge for it.
        """
        forced = np.flatnonzero(insistent)
        tags = self.tags(words[forced])
        index = np.concatenate([np.arange(len(words)), forced, forced])
        first, count = self.automaton.edges(
            np.concatenate([states, states[forced], np.full(len(forced), ANYWHERE)]),
            np.concatenate([self.symbols(words), tags, tags]),
        )
        how = np.repeat([BY_SYMBOL, BY_TAG, FROM_ANYWHERE], [len(words), len(forced), len(forced)])
        way, offset = expand_runs(count)
        return index[way], first[way] + offset, how[way]
