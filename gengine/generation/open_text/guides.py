"""Step-by-step forms of the scorers, which steer a line while it is written. The battery ranks the results."""

import numpy as np

from gengine.generation.constraints.sizes import Total
from gengine.generation.open_text.state import OpenLines
from gengine.generation.request import Request
from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.models.ngram import SENTENCE_START
from gengine.runtime.arrays import Floats, Ints, noise
from gengine.scorers.generation.fluency import FLUENT_ENOUGH, Fluency
from gengine.scorers.generation.syntax import arc_values
from gengine.search.protocols import StepScorer

# Open text is plainer than a pattern, since nothing else holds its sense together.
_RARITY_CHARGED_AGAIN = 0.3


def _last(batch: OpenLines) -> int:
    return int(batch.column.max(initial=1)) - 1


class NextWord(StepScorer[OpenLines]):
    costly = True

    def __init__(self, fluency: Fluency) -> None:
        self._fluency = fluency

    def begin(self, batch: OpenLines) -> Ints:
        return np.full(len(batch), SENTENCE_START)

    def advance(self, batch: OpenLines, memory: Ints) -> tuple[Floats, Ints]:
        words, lexicon = batch.words[:, _last(batch)], self._fluency.lexicon
        gain, after = self._fluency.step(memory, words, batch.marks[:, _last(batch)])
        return np.minimum(gain, FLUENT_ENOUGH) + _RARITY_CHARGED_AGAIN * lexicon.log_frequency[words] * (
            words < lexicon.first_typed
        ), after


class Grammar(StepScorer[OpenLines]):
    def advance(self, batch: OpenLines, memory: Ints) -> tuple[Floats, Ints]:
        return batch.gain, memory


class NewArcs(StepScorer[OpenLines]):
    def __init__(self, request: Request) -> None:
        self._lexicon = request.lexicon

    def advance(self, batch: OpenLines, memory: Ints) -> tuple[Floats, Ints]:
        last = _last(batch)
        row, child = np.nonzero(
            (batch.relations > 0) & ((batch.heads == last) | (np.arange(batch.heads.shape[1]) == last))
        )
        heads, children = batch.words[row, batch.heads[row, child]], batch.words[row, child]
        values = arc_values(self._lexicon, heads, batch.relations[row, child], children)
        # Arcs between required words are what makes a line be about them.
        values *= 1 + (np.minimum(heads, children) >= self._lexicon.first_typed) * (values > 0)
        return np.bincount(row, values, len(batch)).astype(float), memory


class Freshness(StepScorer[OpenLines]):
    """Each word's appeal, with a flavour of its own for each strand, less the cost of saying anything twice."""

    def __init__(self, request: Request, appeal: Floats, flavour: float, seed: int) -> None:
        self._lexicon, self._appeal, self._flavour, self._seed = request.lexicon, appeal, flavour, seed
        # Strands part ways at their first words. A neural model's own preferences take more overcoming.
        self._opening = (16, 4) if "neural" in request.weights else (2, 2)
        self._lemma = request.lexicon.lemma * request.lexicon.content
        self._required = (
            np.isin(self._lemma, self._lemma[request.goals.required > 0])
            & (self._lemma > 0)
            & (request.goals.required == 0)
        )

    def advance(self, batch: OpenLines, memory: Ints) -> tuple[Floats, Ints]:
        last = _last(batch)
        words, tokens = batch.words[:, last], self._lexicon.token[batch.words[:, : last + 1]]
        lemmas = self._lemma[batch.words[:, : last + 1]]
        repeats = 4.0 * (count_rows(lemmas[:, :-1] == lemmas[:, -1:]) * (lemmas[:, -1] > 0) + self._required[words])
        same = tokens[:, :-1] == tokens[:, -1:]
        repeats += 0.35 * count_rows(same)
        if last:
            repeats += 2.0 * (count_rows(same[:, 1:] & (tokens[:, :-2] == tokens[:, -2:-1])) + same[:, -1])
        flavour = (
            self._flavour * noise(batch.strand, tokens[:, -1], self._seed) * (self._opening[last] if last < 2 else 1)
        )
        return self._appeal[words] - repeats + flavour, memory


class Pace:
    """Keeps a total within reach of ordinary words: the log odds that the gaps will bring it into range."""

    costly = False

    def __init__(self, total: Total) -> None:
        self._total = total

    def score(self, batch: Lines) -> Floats:
        total = self._total
        size, gaps = total.committed(batch)
        expected = size + gaps * total.mean
        miss = np.maximum(total.size.min - expected, expected - total.size.max).clip(0)
        return -0.3 * miss**2 / (total.variance * gaps + 0.3)
