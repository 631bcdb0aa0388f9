"""A model with its settings, ready to cut text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gengine.errors import InputError, likely_mend
from gengine.lm.chinese.lattice import Cuts, Lattice
from gengine.lm.chinese.model import SCORERS, load_model
from gengine.lm.chinese.symbols import CUT, JOIN, code_points, find_addresses, text_of
from gengine.lm.models.ngram import users_kenlm
from gengine.runtime.arrays import Array, Ints, offsets_of
from gengine.runtime.files import read_lines
from gengine.runtime.parallel import chunked_by_size, threaded_map
from gengine.scorers.segmentation import WordFluency
from gengine.search import StepScorer, beam_search
from gengine.segmentation.decoding import CERTAINTY, Decoder
from gengine.segmentation.space import BEAM, SegmentationSpace, lattice_of, points_of
from gengine.segmentation.spans import listed, read_text, spaced, without_unwanted, word_spans
from gengine.segmentation.standards import STANDARDS, joining_signs
from gengine.segmentation.user_words import UserWords, dictionary_entries

MAX_READINGS, MAX_RANKED_CHARACTERS = 100, 5_000
_BLOCK = 200_000
_FLUENCY_WEIGHT = 0.2
PathName = str | PathLike[str]


@dataclass(frozen=True)
class Reading:
    """One way to cut a text."""

    words: list[str]
    offsets: list[tuple[int, int]]
    score: float
    scores: dict[str, float]
    """Each scorer's weighted share. The shares add up to `score`."""


class Segmenter:
    """Cuts text to one `standard`: `everyday` or `ud`. Your own `model` has the standard of its data, unless told.

    `user_words`, and those of the `dictionaries` (files in jieba's format), are always cut out whole. `kenlm` adds a
    model of words as the scorer `fluency`. Boundaries that the character model prefers by `certainty` nats stand.
    """

    def __init__(
        self,
        *,
        standard: str | None = None,
        model: PathName | None = None,
        user_words: Iterable[str] = (),
        dictionaries: Iterable[PathName] = (),
        encoding: str = "utf-8",
        kenlm: PathName | None = None,
        weights: Mapping[str, float] | None = None,
        certainty: float = CERTAINTY,
        jobs: int | None = None,
    ) -> None:
        standard = str(standard or ("ud" if model else "everyday")).lower()
        if standard not in STANDARDS:
            raise InputError(f"{standard!r} is no standard; {likely_mend(standard, STANDARDS)}")
        if not isinstance(certainty, int | float) or not certainty >= 0:
            raise InputError(f"certainty is a number from 0 up, not {certainty!r}")
        self.model = load_model(Path(model) if model else None)
        self._kenlm = users_kenlm(Path(kenlm)) if kenlm else None
        self._decoder = Decoder(self.model, _checked_weights(weights or {}, bool(kenlm)), certainty)
        self._tables, self._jobs = self.model.tables, jobs
        signs = joining_signs(self._tables.alphabet)
        self._signs = signs if standard == "everyday" else signs[:0]
        self.user_words = UserWords(self._tables.alphabet)
        for path in several(dictionaries):
            self.user_words.add(dictionary_entries(read_lines(Path(path), encoding)))
        self.user_words.add((word, True) for word in several(user_words))

    def words(self, text: str) -> list[str]:
        """Without the white space between them."""
        if len(_checked(text)) <= _BLOCK:
            return self._words(text)[0]
        return list(chain.from_iterable(threaded_map(lambda block: self._words(block)[0], _blocks(text), self._jobs)))

    def words_of_each(self, texts: Iterable[str]) -> list[list[str]]:
        """Many texts are cut together, which is several times faster than one by one."""
        batches = chunked_by_size(texts, lambda text: len(_checked(text)) + 1, _BLOCK)
        return list(chain.from_iterable(threaded_map(self._words_of_each, batches, self._jobs)))

    def offsets(self, text: str) -> Ints:
        """A row for each word, such that `text[start:end]` is that word."""
        if len(_checked(text)) <= _BLOCK:
            return self._spans(text, code_points(text))
        blocks = list(_blocks(text))
        starts = offsets_of([len(block) for block in blocks])
        found = threaded_map(
            lambda at: self._spans(blocks[at], code_points(blocks[at])) + starts[at], range(len(blocks)), self._jobs
        )
        return np.concatenate(list(found))

    def spaced(self, text: str) -> str:
        """The text's own lines, with a single space between words."""
        codes = code_points(_checked(text))
        return text_of(spaced(codes, self._spans(text, codes)))

    def readings(self, text: str, count: int = 5) -> list[Reading]:
        """The best ways to cut a sentence, best first. No boundary is fixed beforehand."""
        if len(_checked(text)) > MAX_RANKED_CHARACTERS or not isinstance(count, int) or not 1 <= count <= MAX_READINGS:
            raise InputError(
                f"up to {MAX_READINGS} readings can be listed, of up to {MAX_RANKED_CHARACTERS:,} characters"
            )
        codes = code_points(text)
        symbols, starts, fixed, cuts, scores, _, _ = self._read(text, codes)
        if not (len(points := np.flatnonzero(fixed[3:-2] != JOIN) + 3)):
            return [Reading([], [], 0.0, dict.fromkeys(self._decoder.weights, 0.0))]
        whole = np.array([[1, 2, points[-1], points[-1] + 1, 0, len(points) - 1]])
        lattice = Lattice(symbols, scores, whole, points, fixed[points] == CUT)
        battery = self._decoder.battery(lattice, **self._more_scorers(lattice, text, starts))
        # Readings that the standard joins into the same words count once, so more are sought than asked for.
        found = beam_search(SegmentationSpace(lattice, None), battery, width=BEAM + 8 * count)
        readings: dict[bytes, Reading] = {}
        for row in range(len(found)):
            cuts[points] = points_of(lattice, found, np.array([row]))[1]
            spans = self._finished(text, codes, symbols, starts, fixed, cuts)
            offsets, shares = [(start, end) for start, end in spans.tolist()], found.shares[row].tolist()
            words = [text[start:end] for start, end in offsets]
            readings.setdefault(
                spans.tobytes(), Reading(words, offsets, sum(shares), dict(zip(found.names, shares, strict=True)))
            )
            if len(readings) == count:
                break
        return list(readings.values())

    def _read(self, text: str, codes: Array) -> tuple[Array, ...]:
        return read_text(self._tables, self.user_words.table, codes, find_addresses(text), *self._decoder.settings)

    def _spans(self, text: str, codes: Array) -> Ints:
        symbols, starts, fixed, cuts, scores, stretches, points = self._read(text, codes)
        if len(stretches):
            lattice = lattice_of(symbols, scores, stretches, points)
            self._decoder.finish(cuts, lattice, **self._more_scorers(lattice, text, starts))
        return self._finished(text, codes, symbols, starts, fixed, cuts)

    def _finished(self, text: str, codes: Array, symbols: Array, starts: Array, fixed: Array, cuts: Array) -> Ints:
        spans = word_spans(self._tables.lexicon, self._signs, symbols, starts, fixed, cuts)
        if self.user_words.has_unwanted:
            return without_unwanted(spans, self.user_words.table, codes, self._tables.alphabet, find_addresses(text))
        return spans

    def _more_scorers(self, lattice: Lattice, text: str, starts: Ints) -> dict[str, StepScorer[Cuts]]:
        return {"fluency": WordFluency(self._kenlm, lattice, text, starts)} if self._kenlm else {}

    def _words(self, text: str) -> tuple[list[str], Ints]:
        # One split makes strings far faster than a slice for each.
        codes = code_points(text)
        spans = self._spans(text, codes)
        words = text_of(listed(codes, spans)).split("\n")
        words.pop()
        return words, spans

    def _words_of_each(self, texts: list[str]) -> list[list[str]]:
        words, spans = self._words("\n".join(texts))
        bounds = spans[:, 0].searchsorted(offsets_of([len(text) + 1 for text in texts]))
        return [words[start:end] for start, end in pairwise(bounds.tolist())]


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"expected a text as a string, not {type(text).__name__}")
    return text


def several(values: Any) -> Iterable[Any]:
    return [values] if isinstance(values, str | PathLike) or not isinstance(values, Iterable) else values


def _checked_weights(weights: Mapping[str, float], has_fluency: bool) -> dict[str, float]:
    defaults = {"fluency": _FLUENCY_WEIGHT} if has_fluency else {}
    for name, weight in weights.items():
        if name not in (*SCORERS, *defaults):
            raise InputError(f"{name} is no scorer of this segmenter; {likely_mend(str(name), (*SCORERS, *defaults))}")
        if not isinstance(weight, int | float) or not isfinite(weight):
            raise InputError(f"the weight of {name} is a number, not {weight!r}")
    return defaults | dict(weights)


def _blocks(text: str) -> Iterator[str]:
    """Cut at line breaks, across which nothing is read."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end
