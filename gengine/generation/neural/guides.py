"""What steers the neural search. Values are in nats."""

from collections import Counter

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief
from gengine.generation.neural.hypotheses import TokenLines
from gengine.runtime.arrays import Floats, count_rows, noise
from gengine.search import Battery, Scorer

_WEIGHTS = {"likelihood": 1.0, "rarity": 0.2, "prospect": 1.0, "words": 2.0, "repetition": 2.5, "openings": 1.0}
_NOISE, _A_USED_OPENING = 2.0, 1.0


class Likelihood(Scorer[TokenLines]):
    def score(self, batch: TokenLines) -> Floats:
        return batch.log_probability


class Rarity(Scorer[TokenLines]):
    """The likeliest line is one of common words that would suit any brief (Li et al. 2016)."""

    def score(self, batch: TokenLines) -> Floats:
        return -batch.log_share


class Prospect(Scorer[TokenLines]):
    def score(self, batch: TokenLines) -> Floats:
        return batch.prospect


class Words(Scorer[TokenLines]):
    """What the spec's own battery makes of the words, and of their sounds together."""

    def __init__(self, battery: LineBattery, reuse_penalty: Floats) -> None:
        self._worth, self._echoes = battery.word_scores - reuse_penalty, battery.echoes

    def score(self, batch: TokenLines) -> Floats:
        total = count_rows(self._worth[batch.words] * batch.filled)
        for echo, weight in self._echoes:
            echoes = sum(echo.between(words, batch.words) for words in batch.words.T[: batch.length.max(initial=0)])
            total = total + weight * np.minimum(echoes, 3) / 3
        return total


class Repetition(Scorer[TokenLines]):
    def __init__(self, brief: Brief) -> None:
        lexicon = brief.lexicon
        self._identity = np.where(lexicon.lemma > 0, lexicon.lemma, -np.arange(len(lexicon))) * lexicon.content

    def score(self, batch: TokenLines) -> Floats:
        ordered = np.sort(self._identity[batch.words], axis=1)
        return -1.0 * count_rows((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != 0))


class Openings(Scorer[TokenLines]):
    """Each seed favours other openings, and each round those that earlier rounds have not used."""

    def __init__(self, seed: int, used: Counter[int]) -> None:
        self._seed, self._used = seed, used

    def score(self, batch: TokenLines) -> Floats:
        used = np.array([self._used[opening] for opening in batch.opening.tolist()])
        return _NOISE * bool(self._seed) * noise(batch.opening, self._seed) - _A_USED_OPENING * used


def guides_for(brief: Brief, battery: LineBattery, reuse_penalty: Floats, used: Counter[int]) -> Battery[TokenLines]:
    scorers: dict[str, Scorer[TokenLines]] = {
        "likelihood": Likelihood(),
        "rarity": Rarity(),
        "prospect": Prospect(),
        "words": Words(battery, reuse_penalty),
        "repetition": Repetition(brief),
        "openings": Openings(brief.spec.seed % 2**63, used),
    }
    return Battery(scorers, _WEIGHTS)
