"""jieba's interface over our segmenter, so that moving over is one changed import."""

import re
from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from gengine.errors import InputError
from gengine.lm.chinese import lexicon
from gengine.lm.chinese.symbols import symbols_of
from gengine.runtime.files import read_lines
from gengine.segmentation.segmenter import PathName, Segmenter
from gengine.segmentation.user_words import dictionary_entries

_SPACES = re.compile(r"\r\n|\s")
Span = tuple[int, int]


class Tokenizer:
    """As `jieba.Tokenizer`. White space comes out as tokens, so the tokens always add up to the text.

    `HMM` and `use_paddle` are accepted and ignored. The words of a `dictionary` count as user words.
    """

    def __init__(self, dictionary: PathName | None = None) -> None:
        self.dictionary = dictionary

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(dictionaries=[self.dictionary] if self.dictionary else [])

    def initialize(self, dictionary: PathName | None = None) -> None:
        """Load now, and not at the first cut."""
        if dictionary:
            self.load_userdict(dictionary)
        self._segmenter.words("")

    def cut(
        self, sentence: str | bytes, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        return iter(self.lcut(sentence, cut_all))

    def lcut(
        self, sentence: str | bytes, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        text = _decoded(sentence)
        if not cut_all and not _SPACES.search(text):
            return self._segmenter.words(text)
        return [text[start:end] for start, end in (self._all_spans if cut_all else self._spans)(text)]

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        """Each word, after the dictionary's words of two and three characters inside it."""
        return (word for word, _, _ in self.tokenize(_decoded(sentence), "search"))

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        return list(self.cut_for_search(sentence))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        text = unicode_sentence
        spans = self._spans(text)
        if mode != "default":
            known = self._known_spans(text)
            spans = [part for start, end in spans for part in (*_inner(start, end, known), (start, end))]
        return ((text[start:end], start, end) for start, end in spans)

    def add_word(self, word: str | bytes, freq: int | None = None, tag: str | None = None) -> None:
        """The word is always cut out, whatever its frequency; but a frequency of 0 rules it out."""
        self._segmenter.user_words.add([(_decoded(word), freq not in (0, "0"))] if word else [])

    def suggest_freq(self, segment: str | tuple[str, ...], tune: bool = False) -> int:
        """The frequency for `add_word` that joins a string, or parts a tuple of words. With `tune`, it is added."""
        frequency = int(isinstance(segment, str))
        if tune:
            self.add_word("".join(segment), frequency)
        return frequency

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def load_userdict(self, f: PathName | IO[Any]) -> None:
        lines = read_lines(Path(f)) if isinstance(f, str | PathLike) else map(_decoded, f)
        self._segmenter.user_words.add(dictionary_entries(lines))

    def _spans(self, text: str) -> list[Span]:
        spans, done = [], 0
        for start, end in [*self._segmenter.offsets(text).tolist(), (len(text), len(text))]:
            if start > done:
                spans += [space.span() for space in _SPACES.finditer(text, done, start)]
            spans.append((start, end))
            done = end
        return spans[:-1]

    def _known_spans(self, text: str) -> set[Span]:
        """Of the dictionary's and the user's words, wherever they occur."""
        symbols, starts, _ = symbols_of(text, (tables := self._segmenter.model.tables).alphabet)
        found = lexicon.all_matches(tables.lexicon, symbols)
        found = found[tables.lexicon[found[:, 2]] >> lexicon.FREQUENCY_SHIFT & lexicon.FREQUENCIES - 1 > 0]
        wanted, unwanted = self._segmenter.user_words.occurrences(text)
        return set(map(tuple, starts[found[:, :2]].tolist())) - unwanted | wanted

    def _all_spans(self, text: str) -> list[Span]:
        """Every known word of two or more characters, and the usual tokens that those leave uncovered."""
        spans = {span for span in self._known_spans(text) if span[1] - span[0] > 1}
        covered = np.zeros(len(text), dtype=bool)
        for start, end in spans:
            covered[start:end] = True
        return sorted(spans | {span for span in self._spans(text) if not covered[span[0] : span[1]].all()})


def _inner(start: int, end: int, known: set[Span]) -> list[Span]:
    sizes = (size for size in (2, 3) if size < end - start)
    return [(at, at + size) for size in sizes for at in range(start, end - size + 1) if (at, at + size) in known]


def _decoded(text: str | bytes) -> str:
    if not isinstance(text, str | bytes):
        raise InputError(f"expected a text as a string, not {type(text).__name__}")
    try:
        return text if isinstance(text, str) else text.decode()
    except UnicodeDecodeError:
        raise InputError("these bytes are not UTF-8; decode them first") from None
