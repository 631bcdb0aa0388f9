"""Lets a neural model propose and score each next word. It reads only the lines that survive each step."""

from functools import lru_cache

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.constraints import Rules
from gengine.generation.open_text.hypotheses import Prefixes
from gengine.generation.open_text.proposals import Proposals
from gengine.lm.english.grammar import ENDS_SENTENCE, MARKS
from gengine.lm.models.transformer import CausalModel
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import GAP
from gengine.runtime.arrays import Floats, Ints
from gengine.scorers.generation.base import PER_DECADE
from gengine.scorers.generation.goals import Goals
from gengine.search import StepScorer

_PROPOSALS = 16
# Until its later tokens are read, each is taken to cost this much. The model has seen a typed word, so those are free.
_LATER_TOKEN = -0.8
_INSIDE_A_SENTENCE, _OPENS_A_SENTENCE, _OPENS_THE_LINE = range(3)


class NeuralSteps(StepScorer[Prefixes]):
    """`neural`, a word at a time. The memory is a row of the model's cache.

    A new word is charged an estimate from its first token. The next step settles what it really cost.
    """

    splits_futures = False

    def __init__(self, goals: Goals, rules: Rules, battery: LineBattery) -> None:
        self._lexicon, self._rules, self._per_decade = goals.lexicon, rules, PER_DECADE * battery.weight("neural")
        self._model, self._prompt = goals.neural_prompt
        typed = _first_tokens(self._model, [reading.text for reading in goals.lexicon.typed])
        known = _pack_tokens(self._model, goals.lexicon.pack)
        self._token = np.concatenate([known[0], typed[0]], axis=1)
        self._later = np.concatenate([known[1] * _LATER_TOKEN, np.zeros_like(typed[1])], axis=1)
        self._one_token = np.flatnonzero(rules.usable[: known.shape[2]] & (known[1, 0] == 0))

    def begin(self, batch: Prefixes) -> int:
        # For each row of the cache: what its last word still owes, and how its next word is written.
        self._cache, self._owed, self._form = self._prompt, np.zeros(1), np.array([_OPENS_THE_LINE])
        return 0

    def survive(self, batch: Prefixes, memory: Ints) -> Ints:
        self._memory = memory.copy()
        if batch.column:
            # Rows that differ only in their syntax are read once.
            spellings = self._lexicon.trait("spelling")[batch.last_words].astype(np.int64)
            keys = memory << 40 | spellings << 8 | batch.last_marks
            _, rows, self._memory = np.unique(keys, return_index=True, return_inverse=True)
            before, words, marks = memory[rows], batch.last_words[rows], batch.last_marks[rows]
            pieces = [
                _written(self._lexicon.text(word), form) + MARKS[mark]
                for word, form, mark in zip(words.tolist(), self._form[before].tolist(), marks.tolist(), strict=True)
            ]
            estimate, tokens = self._estimate(before, words), self._model.tokens(pieces)
            self._cache, actual = self._model.extend(self._cache, before, tokens, keep=batch.column == 1)
            self._owed, self._form = actual - estimate, ENDS_SENTENCE[marks].astype(int)
        return self._memory

    def advance(self, batch: Prefixes, memory: Ints) -> tuple[Floats, Ints]:
        return PER_DECADE * (self._estimate(memory, batch.last_words) + self._owed[memory]), memory

    def _estimate(self, memory: Ints, words: Ints) -> Floats:
        form = self._form[memory]
        return self._cache.next_token[memory, self._token[form, words]] + self._later[form, words]

    def propose(self, batch: Prefixes) -> list[Proposals]:
        """Each open row's likeliest words among those that are one token and that the spec allows there."""
        offers = []
        for length in np.unique(batch.length):
            words = self._one_token[self._rules.fits_position(self._one_token, np.array(batch.column), length)]
            rows = np.flatnonzero((batch.length == length) & (batch.words[:, batch.column] == GAP))
            if size := min(_PROPOSALS, len(words)):
                memory, inverse = np.unique(self._memory[rows], return_inverse=True)
                odds = self._estimate(memory[:, None], words)
                best = np.sort(np.argpartition(-odds, size - 1, axis=1)[:, :size])
                lift = np.take_along_axis(odds, best, axis=1) - odds.max(axis=1, keepdims=True)
                offers.append(
                    Proposals(rows.repeat(size), words[best][inverse].ravel(), self._per_decade * lift[inverse].ravel())
                )
        return offers


def _written(word: str, form: int) -> str:
    cased = word if form == _INSIDE_A_SENTENCE else word[:1].upper() + word[1:]
    return cased if form == _OPENS_THE_LINE else f" {cased}"


def _first_tokens(model: CausalModel, words: list[str]) -> Ints:
    """For each form and word: its first token, and then how many more it has."""
    tokens = model.tokens([_written(word, form) for form in range(3) for word in words]) if words else []
    return np.array([[row[0] for row in tokens], [len(row) - 1 for row in tokens]], dtype=int).reshape(2, 3, len(words))


@lru_cache(maxsize=4)
def _pack_tokens(model: CausalModel, pack: Pack) -> Ints:
    return _first_tokens(model, pack.text)
