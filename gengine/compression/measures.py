"""Turns outlines into the arrays that the search and the scorers read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from gengine.compression.outline import Outline
from gengine.lm.compressor.network import IS_ROOT, KEPT, KEPT_WITH_HEAD, CompressorWeights
from gengine.lm.english.grammar import TAG
from gengine.lm.english.printed import folded_words
from gengine.lm.hypotheses.prunings import Forest
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import A_NAME, FIRST_RARE
from gengine.lm.syntax.trees import Tree
from gengine.runtime.arrays import Floats, Ints, expand_runs, logistic, offsets_of
from gengine.scorers.compression import WordGrid

# A word is worth keeping if its chance is above this, which is about half the F1 that the model reaches.
_EVEN_CHANCE = 0.42
# The model did not choose to keep a bound word, so it may not count for much against its unit.
_LEAST_FOR_A_BOUND_WORD = -1.0
_RELATED, _AS_GOOD = 0.45, 0.85
# The log odds that one sentence of a text stays with another, where the budget lets it go.
_FOR_A_SENTENCE = 1.0


@dataclass(frozen=True)
class Measures:
    """What is known of each token of some trees, laid end to end."""

    trees: Sequence[Tree]
    model: CompressorWeights
    pack: Pack

    @cached_property
    def starts(self) -> Ints:
        return offsets_of(list(map(len, self.trees)))

    @cached_property
    def log_odds(self) -> Floats:
        """The model learnt from single sentences, so it reads each alone."""
        odds = self.model.log_odds([part for tree in self.trees for part in tree.apart()]).astype(np.float64)
        for tree, start in zip(self.trees, self.starts.tolist(), strict=False):
            if len(tree.sentences) > 1:
                odds[[start + root for root, _ in tree.sentences], KEPT_WITH_HEAD] = _FOR_A_SENTENCE
        return odds

    def odds_of(self, tree: int) -> Floats:
        return self.log_odds[self.starts[tree] : self.starts[tree + 1]]

    @cached_property
    def _tokens(self) -> Ints:
        """Rows of each token's characters, whether a space comes first, whether it is a word, and its pack number."""
        rows, known = [], self.pack.commonest
        for tree in self.trees:
            end, counted, spans = -1, False, tree.spans
            for at, (text, start, stop) in enumerate(spans):
                spaced, word, number = start > end, tree.words[at], 0
                counted = counted and not spaced and tree.words[at - 1] not in ("—", "--")
                if counts := not counted and tree.is_word[at] and any(map(str.isalnum, word)):
                    if at + 1 < len(spans) and spans[at + 1].start == stop and "'" in tree.words[at + 1][:2]:
                        word = word + tree.words[at + 1] if word + tree.words[at + 1] in known else word
                    unknown = A_NAME if text[0].isupper() else FIRST_RARE + TAG.get(tree.tags[at], TAG["NN"])
                    number = known.get(word, unknown)
                rows += [len(text), spaced or counts, counts, number]
                end, counted = stop, counted or counts
        return np.array(rows, dtype=np.int64).reshape(-1, 4)

    def relevance(self, query: str) -> Floats:
        """From 0 to 1: how near each token lies to a content word of the query."""
        pack, typed = self.pack, folded_words(query)
        asked = [
            word for word in typed if word not in pack.commonest or pack.topic[pack.lexeme[pack.commonest[word]]].any()
        ]
        asked = [word for word in asked if pack.generality[pack.lexeme[pack.commonest.get(word, 0)]] < 1] or asked
        vectors = pack.topic[pack.lexeme[[pack.commonest.get(word, 0) for word in asked]]]
        lexemes, inverse = np.unique(pack.lexeme[self._tokens[:, 3]], return_inverse=True)
        nearness = (pack.topic[lexemes] @ vectors.T).max(axis=1, initial=0)[inverse]
        same = [word in asked for tree in self.trees for word in tree.words]
        return np.maximum(((nearness - _RELATED) / (_AS_GOOD - _RELATED)).clip(0, 1), same)

    def forest(
        self, outlines: Sequence[Outline], trees: Ints, respelled: Sequence[Mapping[int, str]] = (), query: str = ""
    ) -> tuple[Forest, WordGrid]:
        """`trees` says which tree each outline is of. Sizes leave out punctuation, so they are lower bounds."""
        lengths = np.diff(self.starts)[trees]
        outline, place = expand_runs(lengths)
        token, starts = self.starts[trees][outline] + place, offsets_of([len(each.tops) for each in outlines])
        local = _end_to_end(each.unit_of for each in outlines)
        parents = _end_to_end(each.parents for each in outlines)
        owner, first_token = expand_runs(np.diff(starts))[0], offsets_of(lengths)
        parents = np.where(parents < 0, -1, parents + starts[owner])
        tops = first_token[owner] + _end_to_end(each.tops for each in outlines)

        (length, spaced, counts, number), odds = self._tokens[token].T, self.log_odds[token]
        characters = length + spaced
        for first, changes in zip(first_token.tolist(), respelled, strict=False):
            for at, text in changes.items():
                if text:
                    characters[first + at] = len(text) + spaced[first + at]
                else:
                    characters[first + at] = counts[first + at] = 0
        stays = -np.logaddexp(0, -odds[:, KEPT_WITH_HEAD])
        arcs, free, roots = np.maximum(stays, _LEAST_FOR_A_BOUND_WORD), tops[parents >= 0], tops[parents < 0]
        arcs[free], arcs[roots] = odds[free, KEPT_WITH_HEAD], -np.logaddexp(0, -odds[roots, IS_ROOT])
        # A unit pays for dropping all its dependents, and each that stays pays that back.
        np.add.at(arcs, tops[parents[parents >= 0]], (stays - odds[:, KEPT_WITH_HEAD])[free])
        characters[roots] -= 1
        importance = logistic(odds[:, KEPT]) - _EVEN_CHANCE
        columns = (counts, characters, arcs, importance, self.relevance(query)[token] if query else 0 * arcs)
        unit, inside = local + starts[outline], local >= 0
        values = np.column_stack([np.bincount(unit[inside], column[inside], starts[-1]) for column in columns])

        words = np.flatnonzero(_end_to_end(each.tree.is_word for each in outlines))
        row, column = expand_runs(np.bincount(outline[words], minlength=len(outlines)))
        shape = (len(outlines), int(column.max(initial=0)) + 1)
        grid = WordGrid(np.full(shape, -2), np.zeros(shape, dtype=np.intp), np.zeros((*shape, odds.shape[1])))
        grid.unit[row, column] = local[words]
        grid.number[row, column] = number[words]
        grid.log_odds[row, column] = odds[words]
        return Forest(starts, parents, values.astype(float)), grid


def _end_to_end(lists: Iterable[Sequence[int]]) -> Ints:
    return np.fromiter(chain.from_iterable(lists), np.int64)
