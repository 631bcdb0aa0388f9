"""The one battery of a brief, and the quick estimates of it that steer a source's proposals."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from gengine.errors import likely_mend
from gengine.generation.brief import Brief, Printer
from gengine.generation.functions import installed
from gengine.generation.grammar.parsing import LineParser
from gengine.lm.hypotheses.lines import Lines, Swaps
from gengine.runtime.arrays import Bools, Floats
from gengine.scorers.generation.base import Echo, LineScorer
from gengine.scorers.generation.text_function import TextFunction, TextScorer
from gengine.scorers.registry import HEURISTICS, RETIRED, SCORERS, choose_weights
from gengine.search import Battery
from gengine.settings.values import BadValue


class LineBattery(Battery[Any]):
    """Its final stage reads a line back from the printed text, so a text scores the same whichever source wrote it."""

    def __init__(self, brief: Brief, printer: Printer, functions: Mapping[str, TextScorer]) -> None:
        weights = choose_weights(brief.goals, dict.fromkeys(functions, 1.0) | dict(brief.spec.weights))
        self.line_scorers = dict(_scorers(brief, printer, functions, weights))
        self.parser = parser = LineParser(brief.lexicon, brief.goals.required | (brief.goals.offered > 0))
        self.notes = [
            f"weights: {name} is no longer a scorer, so its weight is ignored; see {RETIRED[name]}"
            for name in brief.spec.weights
            if name in RETIRED and name not in functions and name not in installed("scorers")
        ]
        self._goals = brief.goals
        super().__init__(self.line_scorers, weights, lambda lines: parser.parse(printer.texts(lines)))

    @cached_property
    def weighted(self) -> list[tuple[LineScorer, float]]:
        return list(zip(self.line_scorers.values(), self.weights.tolist(), strict=True))

    @property
    def is_slow(self) -> bool:
        return any(scorer.slow for scorer in self.line_scorers.values())

    @property
    def named_weights(self) -> dict[str, float]:
        return dict(zip(self.names, self.weights.tolist(), strict=True))

    @cached_property
    def word_scores(self) -> Floats:
        """About what each word of the lexicon would add to a line's score, whatever its place."""
        total = np.zeros(len(self._goals.lexicon), dtype=np.float32)
        for scorer, weight in self.weighted:
            if (values := scorer.word_scores()) is not None:
                total += np.float32(weight) * values
        return total

    def proposal_scores(self, usable: Bools, reuse_penalty: Floats) -> Floats:
        """`word_scores` in this round; -inf for a word that may not be brought in, or that repeats a required one."""
        lemma = self._goals.lexicon.lemma
        repeats = np.isin(lemma, self._goals.lexicon.pack.lemma_number[self._goals.required_lexemes]) & (lemma > 0)
        return np.where(usable & ~repeats, self.word_scores - reuse_penalty, np.float32(-np.inf))

    def swap_scores(self, swaps: Swaps) -> Floats:
        """About what it costs to put each word in its hint's place."""
        total = np.zeros(len(swaps.word))
        for scorer, weight in self.weighted:
            total += weight * scorer.swap_scores(swaps)
        return total

    def inherited_scores(self, patterns: Lines) -> Floats:
        """About how much of each pattern's own score its children will keep."""
        parts = (weight * s.inherited * s.score(patterns) for s, weight in self.weighted if s.inherited)
        return sum(parts, np.zeros(len(patterns)))

    @property
    def echoes(self) -> list[tuple[Echo, float]]:
        return [(scorer.echo, weight) for scorer, weight in self.weighted if scorer.echo]


def _scorers(
    brief: Brief, printer: Printer, functions: Mapping[str, TextScorer], weights: Mapping[str, float]
) -> Iterator[tuple[str, LineScorer]]:
    for name, weight in weights.items():
        if name in SCORERS:
            if weight:
                yield name, SCORERS[name].kind(brief.goals)
        elif name in HEURISTICS:
            continue
        elif name in functions or name in installed("scorers"):
            if weight:
                function = functions.get(name) or installed("scorers")[name]()
                yield name, TextFunction(brief.goals, name, function, printer.texts)
        elif name not in RETIRED:
            mend = likely_mend(name, [*SCORERS, *functions, *installed("scorers")])
            raise brief.spec.locate(BadValue(f"unknown scorer; {mend}", "weights", name))
