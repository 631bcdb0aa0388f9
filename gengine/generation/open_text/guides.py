"""What steers a line while it is written: step forms of two scorers, and three heuristics. None has a weight here."""

import numpy as np

from gengine.generation.constraints.sizes import Total
from gengine.generation.open_text.hypotheses import Prefixes
from gengine.lm.models.ngram import SENTENCE_START
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Floats, Ints, count_rows, noise
from gengine.scorers.generation.base import PER_DECADE
from gengine.scorers.generation.fluency import Fluency
from gengine.scorers.generation.goals import Goals
from gengine.search import Scorer, Stage, StepScorer


class NextWord(StepScorer[Prefixes]):
    """`fluency`, a word at a time. The memory is KenLM's state."""

    stage = Stage.COSTLY

    def __init__(self, goals: Goals) -> None:
        self._fluency = Fluency(goals)

    def begin(self, batch: Prefixes) -> int:
        return SENTENCE_START

    def advance(self, batch: Prefixes, memory: Ints) -> tuple[Floats, Ints]:
        return self._fluency.of_next_word(memory, batch.last_words, batch.last_marks)


class GrammarPath(Scorer[Prefixes]):
    """`grammar`, along the path that the line is being written on."""

    def score(self, batch: Prefixes) -> Floats:
        return PER_DECADE * batch.path_odds


class Pace(Scorer[Prefixes]):
    """Keeps each total, such as syllables, within reach of ordinary words."""

    def __init__(self, totals: list[Total]) -> None:
        self._totals = totals

    def score(self, batch: Prefixes) -> Floats:
        return sum((total.odds_of_reaching(batch) for total in self._totals), np.zeros(len(batch)))


class Exploration(StepScorer[Prefixes]):
    """Noise on each word, which differs from blank to blank."""

    def __init__(self, lexicon: Lexicon, seed: int, strength: float, opening: tuple[float, ...]) -> None:
        self._token, self._seed, self._strength, self._opening = lexicon.token, seed, strength, opening

    def advance(self, batch: Prefixes, memory: Ints) -> tuple[Floats, Ints]:
        last = batch.column - 1
        strength = self._strength * (self._opening[last] if 0 <= last < len(self._opening) else 1)
        return strength * noise(batch.families[:, 0], self._token[batch.last_words], self._seed), memory


class Reuse(Scorer[Prefixes]):
    """What the selector will charge for words that earlier lines have."""

    def __init__(self, penalty: Floats) -> None:
        self._penalty = penalty

    def score(self, batch: Prefixes) -> Floats:
        return -count_rows(self._penalty[batch.words])


class Relevance(Scorer[Prefixes]):
    """A line gains for its first few words near the topic, without which it would be dropped as filler."""

    def __init__(self, goals: Goals) -> None:
        self._is_near = goals.shows_the_topic & goals.topic_is_unnamed

    def score(self, batch: Prefixes) -> Floats:
        return np.minimum(count_rows(self._is_near[batch.words]), 1 + batch.length // 6).astype(float)
