"""Lets a neural model propose and score each next word. Like `Reader`, it runs one step behind the beam."""

from functools import lru_cache

import numpy as np

from gengine.generation.open_text.proposals import Proposals
from gengine.generation.open_text.state import OpenLines
from gengine.generation.request import Request
from gengine.lm.english.grammar import ENDS_SENTENCE, MARKS
from gengine.lm.models.transformer import CausalModel
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import GAP
from gengine.runtime.arrays import Floats, Ints
from gengine.scorers.generation.neural import Neural

_PROPOSALS = 16
# Until its later tokens are read, each is taken to cost this much. The model has seen a typed word, so those are free.
_LATER_TOKEN = -0.8


class NeuralReader:
    def __init__(self, request: Request, neural: Neural) -> None:
        self._request, self._model, self._texts = request, neural.model, neural.prompt
        typed = _first_tokens(neural.model, [reading.text for reading in request.lexicon.typed])
        known = _pack_tokens(neural.model, request.pack)
        self._token = np.concatenate([known[0], typed[0]], axis=1)
        self._later = np.concatenate([known[1] * _LATER_TOKEN, np.zeros_like(typed[1])], axis=1)
        self._whole = np.flatnonzero(request.rules.usable[: known.shape[2]] & (known[1, 0] == 0))
        self._text_of_row = np.zeros(1, dtype=np.intp)
        self._owed = np.zeros(1)

    def advance(self, batch: OpenLines, column: int) -> None:
        """Read each row's last word and mark, and settle what they really cost against the estimate."""
        if not column:
            self._text_of_row, self._form = np.zeros(len(batch), dtype=np.intp), np.array([2])
            return
        before, last = self._text_of_row[batch.parent], batch.words[:, column - 1]
        keys = (
            before << 40
            | self._request.lexicon.trait("spelling")[last].astype(np.int64) << 8
            | batch.marks[:, column - 1]
        )
        _, rows, self._text_of_row = np.unique(keys, return_index=True, return_inverse=True)
        before, last, marks = before[rows], last[rows], batch.marks[rows, column - 1]
        pieces = [
            _written(self._request.lexicon.text(word), form) + MARKS[mark]
            for word, form, mark in zip(last.tolist(), self._form[before].tolist(), marks.tolist(), strict=True)
        ]
        estimate = self._estimate(before, last)
        self._texts, actual = self._model.extend(self._texts, before, self._model.tokens(pieces), keep=column == 1)
        self._owed, self._form = actual - estimate, ENDS_SENTENCE[marks].astype(int)

    def _estimate(self, texts: Ints, words: Ints) -> Floats:
        form = self._form[texts]
        return self._texts.next_token[texts, self._token[form, words]] + self._later[form, words]

    def gains(self, rows: Ints, words: Ints) -> Floats:
        texts = self._text_of_row[rows]
        return self._estimate(texts, words) + self._owed[texts]

    def propose(self, batch: OpenLines, column: int) -> Proposals:
        """Each open row's likeliest words among those that are one token and that the spec allows there."""
        rules, parts = self._request.rules, []
        for length in np.unique(batch.length).tolist():
            words = self._whole[rules.fits_position(self._whole, np.array(column), np.array(length))]
            rows = np.flatnonzero((batch.length == length) & (batch.words[:, column] == GAP))
            texts, inverse = np.unique(self._text_of_row[rows], return_inverse=True)
            size = min(_PROPOSALS, len(words))
            odds = self._estimate(texts[:, None], words)
            best = words[np.sort(np.argpartition(-odds, size - 1, axis=1)[:, :size])] if size else odds.astype(int)
            parts.append((np.repeat(rows, size), best[inverse].ravel()))
        rows, words = map(np.concatenate, zip(*parts, strict=True))
        return Proposals(rows, words, np.full(len(rows), -2.0))


def _written(word: str, form: int) -> str:
    """Inside a sentence (0), opening a later one (1), or opening the line (2)."""
    return (" " if form < 2 else "") + (word[:1].upper() + word[1:] if form else word)


def _first_tokens(model: CausalModel, words: list[str]) -> Ints:
    """For each form and word: its first token, and then how many more it has."""
    tokens = model.tokens([_written(word, form) for form in range(3) for word in words]) if words else []
    return np.array([[row[0] for row in tokens], [len(row) - 1 for row in tokens]], dtype=int).reshape(2, 3, len(words))


@lru_cache(maxsize=4)
def _pack_tokens(model: CausalModel, pack: Pack) -> Ints:
    return _first_tokens(model, pack.text)
