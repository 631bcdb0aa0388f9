"""Runs the sources in turn until a spec has its lines. Effort is counted in rounds, never in seconds."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

import numpy as np

from gengine.errors import NotFound
from gengine.generation.battery import LineBattery
from gengine.generation.brief import Printer, brief_for
from gengine.generation.constraints import ALONE, Surroundings, possible_blanks, rules_for
from gengine.generation.functions import Functions
from gengine.generation.protocols import Round, Source
from gengine.generation.results import Line
from gengine.generation.selection import Selector
from gengine.generation.sources import SOURCES
from gengine.generation.spec import Spec
from gengine.runtime.parallel import one_blas_thread

PAGE = 50
# For each round of a page, how sound a line must be to be taken then. Only a draft is sound beyond doubt.
_STANDARDS = {0: np.inf, 1: np.inf, 2: -1.2, 3: -1.9, 4: -2.3, 5: -np.inf, 6: -np.inf, 7: -np.inf}
_RELAXED_STANDARDS = {4: -np.inf, 3: -np.inf}
_MENDS = {
    "include": "require fewer words, or allow longer lines",
    "unlike": "shorten that list",
    "vocabulary": "allow more words",
    "rhyme": "try kind: slant, or a word with more rhymes",
    "characters": "widen its range",
    "syllables": "widen its range",
    "words": "widen its range",
}


class Writer:
    @one_blas_thread
    def __init__(self, spec: Spec, functions: Functions, surroundings: Surroundings = ALONE) -> None:
        """Raises `Unsatisfiable` if the spec provably cannot be met."""
        brief = brief_for(spec)
        printer = Printer.of(brief)
        battery = LineBattery(brief, printer, functions.scorers)
        rules = rules_for(brief, printer, functions, surroundings)
        blanks = possible_blanks(brief, rules)
        sources = (source(brief, rules, printer, battery, blanks) for source in SOURCES)
        self._sources = [source for source in sources if source.turns]
        self._selector = Selector(brief, printer, battery, rules.exclusion)
        self._wanted = spec.count
        self._is_slow = any(scorer.slow for scorer, _ in battery.weighted)
        self._removed: Counter[str] = Counter()
        self.shortfall: str | None = None
        self.notes, self.weights = brief.notes + battery.notes, battery.named_weights

    def pages(self) -> Iterator[list[Line]]:
        """Lines in pages of up to PAGE, each page best first."""
        delivered, relaxed = 0, False
        for number in count():
            missing = self._wanted - delivered
            size = min(PAGE, missing)
            # A later page can make up for a thin one, but not for the last.
            fewest = size if size == missing else size // 4
            page = self._page(number, size, relaxed)
            # Once varied lines grow scarce, lines that are more alike are better than none.
            if not relaxed and len(page) < fewest:
                relaxed = True
                page += self._selector.take_similar(size - len(page))
                page += self._page(number, size - len(page), relaxed)
            delivered += len(page)
            if not delivered:
                raise NotFound(f"no line was found in this search, though one may exist: {self._advice()}")
            if page:
                yield sorted(page, key=lambda line: -line.score)
            if len(page) < fewest:
                self.shortfall = f"found {delivered} of {self._wanted} lines: {self._advice()}"
            if self.shortfall or delivered == self._wanted:
                return

    @one_blas_thread
    def _page(self, number: int, size: int, relaxed: bool) -> list[Line]:
        page: list[Line] = []
        for turn, standard in (_RELAXED_STANDARDS if relaxed else _STANDARDS).items():
            if len(page) == size:
                break
            if not (due := [source for source in self._sources if turn in source.turns]):
                continue
            this_round = Round(number, self.notes, self._selector.reuse_penalty(), self._selector.finalists)
            for source in due:
                self._search(source, this_round)
            # With a slow scorer, another round in the hope of sounder lines would take seconds.
            page += self._selector.take(size - len(page), -np.inf if self._is_slow else standard)
            if relaxed:
                page += self._selector.take_similar(size - len(page))
        return page

    def _search(self, first: Source, this_round: Round) -> None:
        for source in dict.fromkeys([first, *self._sources]):
            if (found := source.search(this_round)) is not None:
                self._removed += found.removed
                self._selector.offer(found, source.name)
                return

    def _advice(self) -> str:
        removed = self._removed + self._selector.removed
        del removed["a/an"]
        if not removed:
            return "the spec leaves few words to choose; open more of the line, or allow more words"
        name, candidates = removed.most_common(1)[0]
        return f"{name} removed the most candidates ({candidates:,}); {_MENDS.get(name, 'loosen or drop it')}"
