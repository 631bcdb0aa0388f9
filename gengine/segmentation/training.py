"""Trains a segmenter: both models on labelled text, then each on the other's agreement over raw text.

The method is that of Zeng, Wong, Chao and Trancoso (2013).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from gengine.errors import InputError
from gengine.lm.chinese.crf import CharacterTrainer
from gengine.lm.chinese.examples import Examples, with_uses
from gengine.lm.chinese.model import SCORERS, Model, Script, SegmenterWeights
from gengine.lm.chinese.symbols import CUT, FREE, JOIN
from gengine.runtime.arrays import Array, Bools
from gengine.runtime.progress import Progress, silent
from gengine.segmentation.decoding import Decoder
from gengine.segmentation.perceptron import WordTrainer, cuts_by_words

MAX_RAW_CHARACTERS = 5_000_000
_FOLDS = 10
_PIECE_CHARACTERS = 100_000
# Epochs before the weights are tuned and after, for a corpus of 100,000 words. A large one needs half as many.
_EPOCHS, _LATER_EPOCHS, _LARGE_CORPUS = 6, 4, 500_000
_ROUNDS = 2
_MARGIN = 4
_RAW_RATE = 0.5
_USUAL_WEIGHTS = (1.0, 0.25, 0.03)
_WORD_WEIGHTS, _DICTIONARY_WEIGHTS = (0.08, 0.13, 0.2, 0.3, 0.45), (0.02, 0.05, 0.12)
_FEWEST_TO_TUNE_ON = 5_000


def train_segmenter(
    sentences: Sequence[Sequence[str]], script: Script, raw: Iterable[str] = (), progress: Progress = silent
) -> Model:
    """Of `raw`, the first MAX_RAW_CHARACTERS are used."""
    if not any(len(words) > 1 for words in sentences):
        raise InputError("there is no sentence of two or more words to train on; put spaces between the words")
    trainer = Trainer(sentences, script, raw)
    trainer.learn_labelled(progress)
    trainer.co_regularise(progress)
    return trainer.model()


class Trainer:
    def __init__(self, sentences: Sequence[Sequence[str]], script: Script, raw: Iterable[str]) -> None:
        bounds = np.unique(np.linspace(0, len(sentences), _FOLDS + 1).astype(int))
        folds = [Examples.labelled(sentences[start:end], script) for start, end in pairwise(bounds)]
        lexicon, folds = with_uses(script.lexicon, folds)
        self._script = replace(script, lexicon=lexicon)
        self._folds = [fold.pieces(_PIECE_CHARACTERS) for fold in folds]
        self._raw = Examples.raw(_first_lines(raw), self._script).pieces(_PIECE_CHARACTERS)
        self._words = sum(map(len, sentences))
        texts = [(fold, 1.0) for fold in folds] + [(piece, 0.2) for piece in self._raw]
        self._characters = CharacterTrainer(self._script, texts, 75_000 + self._words // 3)
        self._perceptron = WordTrainer(100_000 + 10 * self._words)
        self._weights = np.array(_USUAL_WEIGHTS)
        self._random = np.random.default_rng(0)

    def model(self) -> Model:
        bigram_table, characters = self._characters.stored()
        words, unit = self._perceptron.stored()
        return Model(self._script, SegmenterWeights(bigram_table, *characters, words, np.array([unit]), self._weights))

    def learn_labelled(self, progress: Progress) -> None:
        """The last fold is held out until the battery's weights have been tuned on it."""
        *rest, held_out = self._folds
        first, later = _EPOCHS, _LATER_EPOCHS
        if self._words > _LARGE_CORPUS:
            first, later = first // 2, later // 2
        for epoch in progress(range(first + later), "Training on the labelled text", first + later):
            if epoch == first and self._words >= _FEWEST_TO_TUNE_ON * _FOLDS:
                self._tune(held_out[0])
            folds = rest if epoch < first else [*rest, held_out, held_out]
            self._epoch([(piece, piece.known == CUT, 1.0) for fold in folds for piece in fold])

    def co_regularise(self, progress: Progress) -> None:
        """Until the models stop coming closer."""
        best = 0.0
        for _ in progress(range(_ROUNDS), "Training on the raw text", _ROUNDS) if self._raw else ():
            decoder, lessons = Decoder(self.model()), []
            for piece in self._raw:
                joint = decoder.cuts(piece.symbols, piece.fixed)
                own = Decoder(decoder.model, certainty=0).cuts(piece.symbols, piece.fixed)
                known = _agreements(own, cuts_by_words(decoder.model.tables, piece, joint), piece.fixed)
                lessons.append((replace(piece, known=known), np.where(known == FREE, joint, known == CUT), _RAW_RATE))
            agreement = float(np.mean([np.mean(piece.known != FREE) for piece, _, _ in lessons]))
            if agreement <= best:
                return
            best = agreement
            labelled = [(piece, piece.known == CUT, 1.0) for fold in self._folds for piece in fold]
            self._epoch(lessons + labelled)
            self._epoch(labelled)

    def _epoch(self, lessons: list[tuple[Examples, Bools, float]]) -> None:
        tables = self.model().tables
        for at in self._random.permutation(len(lessons)):
            piece, target, rate = lessons[at]
            self._characters.learn(piece, rate)
            self._perceptron.learn(tables, piece, target, _MARGIN if rate == 1 else 0)

    def _tune(self, held_out: Examples) -> None:
        model = self.model()
        model = replace(model, script=replace(model.script, lexicon=held_out.lexicon))
        grid = [(1.0, *weights) for weights in product(_WORD_WEIGHTS, _DICTIONARY_WEIGHTS)]
        decoders = (Decoder(model, dict(zip(SCORERS, weights, strict=True))) for weights in grid)
        errors = [np.sum(d.cuts(held_out.symbols, held_out.fixed) != (held_out.known == CUT)) for d in decoders]
        # The best few differ by chance, so their mean is safer than the winner.
        self._weights = np.array(grid)[np.argsort(errors, kind="stable")[:3]].mean(axis=0).round(3)


def _first_lines(lines: Iterable[str]) -> Iterator[str]:
    size = 0
    for line in lines:
        yield line[: MAX_RAW_CHARACTERS - size]
        if (size := size + len(line)) >= MAX_RAW_CHARACTERS:
            return


def _agreements(first: Bools, second: Bools, fixed: Array) -> Array:
    """The bonds round and within the words that both readings have. The rest are FREE."""
    both = first & second
    span = np.cumsum(both) - 1
    agreed = (np.bincount(span, first != second) == 0)[span]
    known = np.where(both, CUT * (agreed | np.roll(agreed, 1)), JOIN * agreed)
    return np.where(fixed == FREE, known, fixed).astype(np.uint8)
