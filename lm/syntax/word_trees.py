"""Parsed lines at the level of printed words, as flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from gengine.lm.english import grammar
from gengine.lm.english.grammar import NO_MARK, OPEN_TAGS, TAG, TAGS
from gengine.lm.english.morphology import Morphology
from gengine.lm.english.printed import PLACEHOLDER, core, fold
from gengine.lm.english.text import token_texts
from gengine.runtime.arrays import Array, Bools, Ints, expand_runs, offsets_of

if TYPE_CHECKING:
    from gengine.lm.parser.model import TransitionParser

_MARK_OF = {mark.strip(): index for index, mark in enumerate(grammar.MARKS)} | {"--": grammar.DASH}


@dataclass(frozen=True)
class WordTrees:
    name: ClassVar[str] = "trees"

    entries: list[str]
    """Rows of `text tag lemma`. A capital that only opens a sentence is dropped."""
    entry: Ints
    mark: Array
    head: Array
    """The distance to a word's head; 0 for a root."""
    dependency: Array
    starts: Ints
    plain: Bools
    """Whether a line can be printed again from its words and marks alone."""


class _Run(NamedTuple):
    tokens: list[str]
    word: str
    first: int
    size: int
    mark: int
    plain: bool


@lru_cache(maxsize=500_000)
def _read_run(run: str) -> _Run:
    tokens = token_texts(run)
    wordy = [index for index, token in enumerate(tokens) if core(token)]
    first, end = (wordy[0], wordy[-1] + 1) if wordy else (0, 0)
    marks = [_MARK_OF.get(token, _MARK_OF.get(token[0], NO_MARK)) for token in tokens[end:]]
    mark, word = next(filter(None, marks), NO_MARK), core(run)
    return _Run(tokens, word, first, end - first, mark, run == word + grammar.MARKS[mark].strip())


def words_and_marks(line: str, spelled: Callable[[str], str] = core) -> tuple[list[str], list[int]]:
    """The printed words of a line, and the mark after each."""
    words: list[str] = []
    marks: list[int] = []
    for text in line.split():
        if (run := _read_run(text)).word:
            words.append(spelled(text))
            marks.append(run.mark)
        elif run.mark and marks:
            marks[-1] = run.mark
    return words, marks


def parse_words(parser: "TransitionParser", lines: Sequence[str], xpos: Sequence[str] | None = None) -> WordTrees:
    """Parse lines that each hold a word. A line may be several sentences; `xpos` fixes every token's tag."""
    ids: defaultdict[str, int] = defaultdict(lambda: len(ids))
    split = [line.split() for line in lines]
    run_id = np.array([ids[run] for run in chain.from_iterable(split)])
    runs = [_read_run(run) for run in ids]
    columns = [(len(run.tokens), run.first, run.size, run.mark, run.plain, run.word[:1].islower()) for run in runs]
    length, first, size, mark, plain, lower = np.array(columns)[run_id].T
    line_starts, token_starts = offsets_of([len(line) for line in split]), offsets_of(length)

    opens = np.roll(grammar.ENDS_SENTENCE[mark], 1) & (lower == 0) & (size > 0)
    opens[line_starts[:-1]] = True
    tokens = list(chain.from_iterable(runs[index].tokens for index in run_id.tolist()))
    bounds = [*token_starts[:-1][opens].tolist(), len(tokens)]
    parses = parser.analyse([tokens[start:end] for start, end in pairwise(bounds)], xpos)
    sentence_start = np.repeat(parses.starts[:-1], np.diff(parses.starts))
    token_head = np.where(parses.heads < 0, np.arange(len(tokens)), parses.heads + sentence_start)

    # A word takes the arc of its token that hangs outside it: `'s` in `there's`, `it` in `it's`.
    is_word = size > 0
    word_of_run = np.maximum(np.cumsum(is_word) - 1, 0)
    run_of_token = expand_runs(length)[0]
    lead = (token_starts[:-1] + first)[is_word]
    inside = run_of_token[token_head[lead]] == run_of_token[lead]
    speaker = np.where(inside, token_head[lead], lead)
    head = word_of_run[run_of_token[token_head[speaker]]] - np.arange(len(lead))
    starts = offsets_of(is_word.astype(int))[line_starts]
    line, place = expand_runs(np.diff(starts))
    head[(place + head < 0) | (place + head >= np.diff(starts)[line]) | (np.abs(head) > 127)] = 0
    dependencies = np.array([grammar.dependency_id(name) for name in parser.weights.relations], dtype=np.uint8)

    marks = mark[is_word]
    loose = np.flatnonzero(~is_word & (mark > 0))
    marks[word_of_run[loose]] = mark[loose]
    tag = _word_tags(parser, parses.tags, lead, size[is_word])
    keys, entry = np.unique((run_id[is_word] * len(TAGS) + tag) * 2 + opens[is_word], return_inverse=True)
    entries = [
        _entry(parser.morphology, runs[key // 2 // len(TAGS)].word, TAGS[key // 2 % len(TAGS)], bool(key % 2))
        for key in keys.tolist()
    ]
    return WordTrees(
        entries,
        entry.astype(np.int32),
        marks.astype(np.uint8),
        head.astype(np.int8),
        dependencies[parses.relations[speaker]],
        starts,
        np.minimum.reduceat(plain, line_starts[:-1]) > 0,
    )


def _word_tags(parser: "TransitionParser", token_tags: Ints, lead: Ints, size: Ints) -> Ints:
    tag = np.array(list(map(grammar.word_tag, parser.upos, parser.xpos)))[token_tags[lead]]
    possessive = (np.array(parser.xpos) == "POS")[token_tags[lead + size - 1]]
    return np.select(
        [size == 1, tag == TAG["NNP"], possessive & (tag == TAG["NN"])], [tag, TAG["NNP$"], TAG["NN$"]], TAG["CONTR"]
    )


def _entry(morphology: Morphology, word: str, tag: str, opens_sentence: bool) -> str:
    if PLACEHOLDER.match(word):
        return f"{word} {'NNP' if PLACEHOLDER.fullmatch(word) else 'NNP$'} <name>"
    lemma = fold(word).removesuffix("'s") if tag.endswith("$") else fold(word)
    lemma = morphology.lemma(lemma, tag) if tag in OPEN_TAGS else lemma
    if tag.startswith("VB") and lemma == "be":
        tag, lemma = "AUX", fold(word)
    if opens_sentence and not tag.startswith("NNP") and fold(word).partition("'")[0] != "i":
        word = word[0].lower() + word[1:] if word[1:] == word[1:].lower() else word
    return " ".join((word.replace("’", "'"), tag, lemma or fold(word)))
