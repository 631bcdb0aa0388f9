"""Segmented text, and how well a segmenter matches it."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path

from gengine.errors import InputError
from gengine.lm.chinese import lexicon
from gengine.lm.chinese.model import Model
from gengine.lm.chinese.symbols import symbols_of
from gengine.lm.syntax.conllu import is_conllu, read_conllu
from gengine.runtime.files import name_of, read_lines

_TAGGED = re.compile(r".+/[A-Za-z]\S*")


def read_segmented(path: Path, encoding: str = "utf-8") -> Iterator[list[str]]:
    """The sentences of a CoNLL-U file, or of one with a sentence a line and spaces between words."""
    lines = list(read_lines(path, encoding))
    if is_conllu(lines):
        trees = read_conllu(path, lines, needs_trees=False)
        return ([word for token in tree for word in token.form.split()] for tree in trees)
    sentences = list(filter(None, map(str.split, lines)))
    if sentences and all(_TAGGED.fullmatch(word) for words in sentences[:20] for word in words):
        raise InputError(f"{name_of(path)} has tags, as in {sentences[0][0]}; give the words alone")
    return iter(sentences)


def unsegmented(words: Sequence[str]) -> str:
    """A space stays only between Latin words or numbers, where a writer would have put one."""
    apart = [a[-1].isascii() and a[-1].isalnum() and b[0].isascii() and b[0].isalnum() for a, b in pairwise(words)]
    return "".join(f"{word} " if space else word for word, space in zip(words, [*apart, False], strict=True))


def training_words(model: Model, words: Iterable[str]) -> set[str]:
    """Those that the model's training text has as words. Numbers and Latin words count by their shape."""
    text, table = "\n".join(words), model.tables.lexicon
    symbols, starts, _ = symbols_of(text, model.tables.alphabet)
    found = lexicon.all_matches(table, symbols)
    found = found[table[found[:, 2]] >> lexicon.USE_SHIFT & lexicon.USES - 1 >= lexicon.MIXED]
    return {text[start:end] for start, end in starts[found[:, :2]].tolist()}


def evaluate_segmentation(
    gold: Sequence[Sequence[str]], found: Sequence[Sequence[str]], known: Container[str]
) -> dict[str, float]:
    """Percentages over words, as in the SIGHAN bakeoffs. A word is right if it has the same start and end."""
    gold_words, found_words = list(chain.from_iterable(gold)), list(chain.from_iterable(found))
    spans = set(pairwise(accumulate(map(len, found_words), initial=0)))
    hits = [span in spans for span in pairwise(accumulate(map(len, gold_words), initial=0))]
    unknown = [hit for word, hit in zip(gold_words, hits, strict=True) if word not in known]
    return {
        "precision": 100 * sum(hits) / len(found_words),
        "recall": 100 * sum(hits) / len(hits),
        "F1": 200 * sum(hits) / (len(hits) + len(found_words)),
        "unknown words": 100 * len(unknown) / len(hits),
        "recall of unknown words": 100 * sum(unknown) / max(len(unknown), 1),
    }
