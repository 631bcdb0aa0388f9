"""The parsed corpus as one set of arrays over a pack's vocabulary."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gengine.lm.build.recipe import Source
from gengine.lm.build.shards import Shard
from gengine.lm.english.grammar import DEP, ENDS_SENTENCE, NAME, POS_OF, STOP, TAG
from gengine.lm.english.printed import fold
from gengine.lm.english.traits import spelling_of
from gengine.lm.pack.tables import (
    A_NAME,
    A_NAMES,
    A_TITLE,
    END,
    FIRST_RARE,
    MARK_WORDS,
    NAME_LEXEME,
    PAD,
    START,
    Words,
    spelling_hashes,
)
from gengine.lm.syntax.roles import Roles, cues_of, find_roles
from gengine.lm.syntax.word_trees import WordTrees
from gengine.runtime.arrays import Array, Bools, Ints, expand_runs, offsets_of


@dataclass(frozen=True)
class Corpus:
    """A source of weight n is in it n times."""

    words: Words
    word: Array
    mark: Array
    head: Array
    dependency: Array
    # For each line:
    length: Array
    plain: Bools
    source: Array
    kind: Array
    wording: Array
    """A hash of the line's words as written, rare ones too."""
    repeat: Bools

    @cached_property
    def starts(self) -> Ints:
        return offsets_of(self.length)

    @cached_property
    def line(self) -> Ints:
        """For each word, its line."""
        return np.repeat(np.arange(len(self.length), dtype=np.int32), self.length)

    @cached_property
    def tag(self) -> Array:
        return self.words.tag[self.word]

    @cached_property
    def roles(self) -> Roles:
        return find_roles(self.tag, cues_of(self.words.text)[self.word], self.head, self.dependency)

    def arcs(self) -> tuple[Array, Array, Array]:
        """Head lexeme, relation and child lexeme of every arc. All names count as one."""
        lexeme = np.where(POS_OF[self.words.tag] == NAME, NAME_LEXEME, self.words.lexeme)[self.word]
        layer, at = np.nonzero(self.roles.relations)
        head, child = lexeme[at + self.roles.heads[layer, at]], lexeme[at]
        known = (head > 0) & (child > 0)
        return head[known], self.roles.relations[layer, at][known], child[known]

    def spelled(self, *forms: str) -> Bools:
        """Which words have one of these lower-case spellings."""
        return np.array([text.lower() in forms for text in self.words.text])[self.word]

    def per_line(self, values: Array) -> Array:
        """Sums over each line's words."""
        return np.add.reduceat(values, self.starts[:-1], dtype=np.int32 if values.dtype == bool else None)


def join_shards(shards: list[Shard], sources: list[Source], words: Words) -> Corpus:
    return corpus_of(words, ((s.trees(), s.source, s.sections, sources[s.source].weight) for s in shards))


def corpus_of(words: Words, parts: Iterable[tuple[WordTrees, int, list[str], int]]) -> Corpus:
    """A part is parsed lines, the number of their source, their sections if they are a bank's, and their weight."""
    ids = {(fold(text), tag): at for at, (text, tag) in enumerate(zip(words.text, words.tag.tolist(), strict=True))}
    rare = {TAG["NNP"]: A_NAME, TAG["NNP$"]: A_NAMES}
    kinds = {"": 0}
    pieces = []
    for trees, source, sections, weight in parts:
        keys = [(fold(text), TAG[tag]) for text, tag, _ in (entry.split(" ") for entry in trees.entries)]
        word = np.array([ids.get(key) or rare.get(key[1], FIRST_RARE + key[1]) for key in keys], dtype=np.uint16)
        lines, length = len(trees.plain), np.diff(trees.starts)
        kind = np.array([kinds.setdefault(kind, len(kinds)) for kind in sections] or [0] * lines, np.uint16)
        spellings = np.array([spelling_of(text) for text, _ in keys])[trees.entry]
        wording = np.add.reduceat(spelling_hashes(spellings, expand_runs(length)[1]), trees.starts[:-1])
        for copy in range(weight):
            per_word = (word[trees.entry], np.array(trees.mark), np.array(trees.head), np.array(trees.dependency))
            per_line = (length, np.array(trees.plain), np.full(lines, source, np.int32), kind, wording)
            pieces.append((*per_word, *per_line, np.full(lines, copy > 0)))
    return Corpus(words, *map(np.concatenate, zip(*pieces, strict=True)))


def corpus_tokens(corpus: Corpus) -> Array:
    """Each word's token. `<name>` is kept for names that stand alone, as a brand does; others are `<title>`."""
    token = corpus.words.token[corpus.word]
    is_name = token == A_NAME
    bound = is_name & (np.roll(is_name, 1) & (np.roll(corpus.mark, 1) == 0) | np.roll(is_name, -1) & (corpus.mark == 0))
    modifiers = np.flatnonzero(np.isin(corpus.dependency, [DEP["det"], DEP["amod"], DEP["compound"]]))
    bound[modifiers] = bound[modifiers + corpus.head[modifiers]] = True
    return np.where(is_name & bound, A_TITLE, token).astype(np.uint16)


def token_stream(corpus: Corpus) -> Array:
    """Words and marks, with each sentence between `<s>` and `</s>`."""
    mark, last = corpus.mark.copy(), corpus.starts[1:] - 1
    mark[last] = np.where(ENDS_SENTENCE[mark[last]], mark[last], STOP)
    ends = ENDS_SENTENCE[mark]
    columns = [
        np.roll(ends, 1) * np.uint16(START),
        corpus_tokens(corpus),
        MARK_WORDS.astype(np.uint16)[mark],
        ends * np.uint16(END),
    ]
    stream = np.stack(columns, axis=1).ravel()
    return stream[stream != PAD]
