"""Runs the spaces in turn until a spec has its lines. Effort is counted in rounds, never in seconds."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from gengine.errors import NotFound
from gengine.generation.feasibility import possible_outlines
from gengine.generation.open_text import OpenTextSearch
from gengine.generation.pattern_space import PatternSpace, Proposer
from gengine.generation.planning import Planner
from gengine.generation.request import Request
from gengine.generation.results import Line
from gengine.generation.selection import Selector
from gengine.lm.lines import Lines
from gengine.search import beam_search

DEFAULT_BEAM = 32
PAGE = 50
# How sound a line must be to be taken after each round of a page. Later rounds take what there is.
_STANDARDS = (0.1, -0.1, -0.4, -np.inf, -np.inf, -np.inf)
_RELAX = {
    "include": "require fewer words, or allow longer lines",
    "unlike": "shorten that list",
    "vocabulary": "allow more words",
    "rhyme": "try kind: slant, or a word with more rhymes",
    "characters": "widen its range",
    "syllables": "widen its range",
    "words": "widen its range",
}

Round = Callable[[], None]


class Writer:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.shortfall: str | None = None
        self.notes = request.notes
        self._beam = request.spec.search.get("beam", DEFAULT_BEAM)
        self._open_text = OpenTextSearch(request, possible_outlines(request))
        self._selector = Selector(request)
        self._removed: Counter[str] = Counter()

    def pages(self) -> Iterator[list[Line]]:
        """Lines in pages of up to PAGE, each page best first."""
        wanted, delivered = self.request.spec.count, 0
        patterns, open_text = self._pattern_rounds(), self._open_text_rounds()
        while delivered < wanted:
            size = min(PAGE, wanted - delivered)
            page: list[Line] = []
            for attempt, standard in enumerate(_STANDARDS):
                sources = (patterns, open_text) if attempt % 2 == 0 else (open_text, patterns)
                if search := next(sources[0], None) or next(sources[1], None):
                    search()
                page += self._selector.take(size - len(page), standard)
                if len(page) == size:
                    break
            # A page that stays mostly empty shows that the spec is close to exhausted.
            if exhausted := len(page) * 4 < size or len(page) < size == wanted - delivered:
                page += self._selector.take_similar(wanted - delivered - len(page))
            delivered += len(page)
            if page:
                yield sorted(page, key=lambda line: -line.score)
            if exhausted and delivered < wanted:
                if not delivered:
                    raise NotFound(f"no line was found in this search, though one may exist: {self._advice()}")
                self.shortfall = f"found {delivered} of {wanted} lines: {self._advice()}"
                return

    def _pattern_rounds(self) -> Iterator[Round]:
        planner = Planner(self.request, self.request.goals.style)
        size = self._beam * 3 // 2 if self.request.spec.count <= 20 else self._beam * 4
        for lap in range(1 + self.request.spec.count // 20):
            for plans in islice(planner.rounds(size, lap), 40):
                if len(plans):
                    yield partial(self._fill, plans)

    def _fill(self, plans: Lines) -> None:
        request = self.request
        proposer = Proposer(request, request.appeal - self._selector.wear(), 4 + self._beam // 8)
        found = beam_search(PatternSpace(request, plans, proposer), request.battery, request.rules.all, width=2 + self._beam // 64, shortlist=2)
        self._removed += found.removed
        self._selector.offer(found.batch, found.raw, "pattern", plans.skeletons.group[found.batch.group])

    def _open_text_rounds(self) -> Iterator[Round]:
        return (partial(self._write, lap) for lap in range(self.request.spec.count + len(_STANDARDS)))

    def _write(self, lap: int) -> None:
        request = self.request
        lines, strands = self._open_text.run(request.appeal - self._selector.wear(), self._beam, lap, self._removed)
        if len(lines):
            self._selector.offer(lines, request.battery.begin(lines).raw, f"open text {lap}", strands)

    def _advice(self) -> str:
        removed = self._removed + self._selector.removed
        del removed["a/an"]
        if not removed:
            return "the pack has few lines of this shape; allow more words, or raise search: {beam: N}"
        name, candidates = removed.most_common(1)[0]
        return f"{name} removed the most candidates ({candidates:,}); {_RELAX.get(name, 'loosen or drop it')}"
