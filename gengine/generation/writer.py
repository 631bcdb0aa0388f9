"""Runs the spaces in turn until a spec has its lines. Effort is counted in rounds, never in seconds."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice

import numpy as np

from gengine.errors import NotFound
from gengine.generation.constraints.feasibility import possible_outlines
from gengine.generation.open_text import OpenTextSearch
from gengine.generation.patterns.planning import Planner
from gengine.generation.patterns.space import PatternSpace, Proposer
from gengine.generation.request import Request
from gengine.generation.results import Line
from gengine.generation.selection import Selector
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.tables import USUAL_WORDS
from gengine.runtime.parallel import one_blas_thread
from gengine.scorers.registry import BUILT_IN
from gengine.search import beam_search

DEFAULT_BEAM = 32
PAGE = 50
_KEPT_PER_PATTERN = 3
PATTERNS, OPEN_TEXT = range(2)
# The rounds of a page: which space searches, and how sound a line must then be to be taken.
_ROUNDS = (
    (PATTERNS, -0.2), (PATTERNS, -0.9), (OPEN_TEXT, -1.3),
    (PATTERNS, -np.inf), (OPEN_TEXT, -np.inf), (OPEN_TEXT, -np.inf),
)  # fmt: skip
_RELAXED_ROUNDS = ((OPEN_TEXT, -np.inf), (PATTERNS, -np.inf))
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
        self.notes, self.weights = request.notes, request.weights
        self._beam = request.spec.search.get("beam", DEFAULT_BEAM)
        self._open_text = OpenTextSearch(request, possible_outlines(request), self._beam)
        self._selector = Selector(request)
        self._removed: Counter[str] = Counter()

    def pages(self) -> Iterator[list[Line]]:
        """Lines in pages of up to PAGE, each page best first."""
        wanted, delivered, relaxed = self.request.spec.count, 0, False
        sources = self._pattern_rounds(), self._open_text_rounds()
        while delivered < wanted:
            size = min(PAGE, wanted - delivered)
            # A later page can make up for a thin one, but not for the last.
            fewest = size if size == wanted - delivered else size // 4
            self._open_text.renew_effort()
            page = self._page(size, sources, relaxed)
            # Once varied lines grow scarce, lines that are more alike are better than none.
            if not relaxed and len(page) < fewest:
                relaxed = True
                page += self._selector.take_similar(size - len(page))
                page += self._page(size - len(page), sources, relaxed)
            delivered += len(page)
            if page:
                yield sorted(page, key=lambda line: -line.score)
            if not delivered:
                raise NotFound(f"no line was found in this search, though one may exist: {self._advice()}")
            if len(page) < fewest:
                self.shortfall = f"found {delivered} of {wanted} lines: {self._advice()}"
                return

    @one_blas_thread
    def _page(self, size: int, sources: tuple[Iterator[Round], Iterator[Round]], relaxed: bool) -> list[Line]:
        """Either space stands in for the other once that is used up."""
        page: list[Line] = []
        if (neural := "neural" in self.request.weights) and size:
            # The model's own lines compete from the first round, and each further round would take seconds.
            next(sources[OPEN_TEXT])()
        for space, standard in _RELAXED_ROUNDS if relaxed else _ROUNDS:
            if len(page) == size:
                break
            if search := next(sources[space], None) or next(sources[1 - space], None):
                search()
            page += self._selector.take(size - len(page), -np.inf if neural else standard)
            page += self._selector.take_similar(size - len(page)) if relaxed else []
        return page

    def _pattern_rounds(self) -> Iterator[Round]:
        request, long = self.request, bool(self._open_text.lengths[0] > USUAL_WORDS)
        style = request.pack.style(request.style, long)
        if not len(style.patterns.style):
            # Few styles have long lines, and a plain one serves better than none.
            style = request.pack.style("plain" if "plain" in request.pack.styles else request.style, long)
        planner = Planner(request, style)
        size = self._beam if self.request.spec.count <= 20 else self._beam * 4
        # Nothing but trying tells which patterns a user's own scorer likes.
        size *= 4 if request.weights.keys() - set(BUILT_IN) or request.spec.neural else 1
        for lap in range(1 + self.request.spec.count // 20):
            for plans in islice(planner.rounds(size, lap), 40):
                if len(plans):
                    yield partial(self._fill, plans)

    def _fill(self, plans: Lines) -> None:
        request = self.request
        proposer = Proposer(request, request.appeal - self._selector.wear(), 4 + self._beam // 8)
        found = beam_search(
            PatternSpace(request, plans, proposer),
            request.search_battery,
            request.rules.all,
            width=2 + self._beam // 64,
            shortlist=2,
        )
        self._removed += found.removed
        self._selector.offer(
            found.batch, found.raw, "pattern", plans.skeletons.group[found.batch.group], _KEPT_PER_PATTERN
        )

    def _open_text_rounds(self) -> Iterator[Round]:
        return (partial(self._write, lap) for lap in count())

    def _write(self, lap: int) -> None:
        request = self.request
        found = self._open_text.run(request.appeal - self._selector.wear(), lap, self._removed)
        if found and len(lines := found[0]):
            raw = request.search_battery.begin(lines).raw
            self._selector.offer(lines, raw, f"open text {lap}", found[1], len(lines))

    def _advice(self) -> str:
        removed = self._removed + self._selector.removed
        del removed["a/an"]
        if not removed:
            return "the spec leaves few words to choose; open more of the line, or allow more words"
        name, candidates = removed.most_common(1)[0]
        return f"{name} removed the most candidates ({candidates:,}); {_RELAX.get(name, 'loosen or drop it')}"
