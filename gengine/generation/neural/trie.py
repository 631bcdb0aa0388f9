"""The words that a brief allows, by their tokens."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.brief.printing import capitalized
from gengine.generation.constraints import Rules
from gengine.lm.pack.pack import Pack
from gengine.runtime.arrays import Array, Floats, Ints, expand_runs, run_starts

if TYPE_CHECKING:
    from gengine.lm.neural.model import CausalModel

NO_TOKEN = -1
# The model has been shown the brief's own words, so they count as common ones.
_SHARE_OF_A_TYPED_WORD = 3e-3


class Branches(NamedTuple):
    """The tokens that can come next, each with its range of entries."""

    tokens: Ints
    starts: Ints
    ends: Ints


@dataclass(frozen=True)
class WordTrie:
    """An entry is a word or a typed phrase. They are sorted by their tokens, so that a node is a range of them.

    Each comes twice: as it is written inside a sentence, and after all those, as it opens one.
    """

    tokens: Array
    words: Ints
    """An entry's words in the lexicon, and then zeros."""
    share: Floats
    """How common it is."""
    roots: Ints
    """The two ranges."""

    @classmethod
    def of(cls, brief: Brief, rules: Rules, model: "CausalModel") -> "WordTrie":
        lexicon, phrases = brief.lexicon, list(dict.fromkeys(_typed_phrases(brief, rules)))
        known, known_tokens = _spelled(model, lexicon.pack)
        spelling = lexicon.trait("spelling")
        has_a_typed_twin = np.isin(spelling[known], [spelling[phrase[0]] for phrase in phrases if len(phrase) == 1])
        kept = (rules.usable & rules.screen.may_claim)[known] & ~has_a_typed_twin
        typed_tokens = _tokens_of(model, [" ".join(map(lexicon.text, phrase)) for phrase in phrases])
        words = _stacked(known[kept, None], _table(phrases, 0), 0)
        share = np.append(10.0 ** lexicon.log_frequency[known[kept]], np.full(len(phrases), _SHARE_OF_A_TYPED_WORD))
        forms = [_stacked(known_tokens[form][kept], typed_tokens[form], NO_TOKEN) for form in range(2)]
        orders = [np.lexsort(tokens.T[::-1]) for tokens in forms]
        tokens = _stacked(forms[0][orders[0]], forms[1][orders[1]], NO_TOKEN)
        order, size = np.concatenate(orders), len(words)
        tokens = np.pad(tokens, ((0, 0), (0, 1)), constant_values=NO_TOKEN)
        return cls(np.asfortranarray(tokens), words[order], share[order], np.array([[0, size], [size, 2 * size]]))

    def whole(self, start: int, end: int, depth: int) -> range:
        """The entries that end at a node."""
        return range(start, start + int(self.tokens[start:end, depth].searchsorted(0)))

    def branches(self, start: int, end: int, depth: int) -> Branches:
        start = self.whole(start, end, depth).stop
        starts = start + np.flatnonzero(run_starts(self.tokens[start:end, depth]))
        return Branches(self.tokens[starts, depth], starts, np.append(starts[1:], end)[: len(starts)])


def _typed_phrases(brief: Brief, rules: Rules) -> Iterator[tuple[int, ...]]:
    """Each way to say the required and the offered entries, and the brief's words that the pack would not propose."""
    lexicon = brief.lexicon
    for entry in (*brief.requirements, *brief.offered):
        for *leading, last in entry.options:
            by_sound = {lexicon.typed[word - lexicon.first_typed].variant: word for word in reversed(last)}
            yield from ((*(readings[0] for readings in leading), word) for word in by_sound.values())
    for text, ways in brief.pronunciations.items():
        if not lexicon.pack.proposes(text) and rules.screen.may_bring_in[ways[0]]:
            yield (ways[0],)


@lru_cache(maxsize=4)
def _spelled(model: "CausalModel", pack: Pack) -> tuple[Ints, list[Array]]:
    """The commonest word of each spelling, and its tokens."""
    order = np.flatnonzero(pack.proposable)[np.argsort(pack.count[pack.proposable], kind="stable")]
    by_text = {pack.text[word]: word for word in order.tolist()}
    return np.array(list(by_text.values())), _tokens_of(model, list(by_text))


def _tokens_of(model: "CausalModel", texts: list[str]) -> list[Array]:
    return [_table(model.pieces([f" {form(text)}" for text in texts]), NO_TOKEN) for form in (str, capitalized)]


def _table(rows: list[list[int]] | list[tuple[int, ...]], blank: int) -> Array:
    sizes = np.array([len(row) for row in rows], dtype=int)
    table = np.full((len(rows), sizes.max(initial=1)), blank, dtype=np.int32)
    table[expand_runs(sizes)] = [value for row in rows for value in row]
    return table


def _stacked(upper: Array, lower: Array, blank: int) -> Array:
    width = max(upper.shape[1], lower.shape[1])
    return np.concatenate([np.pad(t, ((0, 0), (0, width - t.shape[1])), constant_values=blank) for t in (upper, lower)])
