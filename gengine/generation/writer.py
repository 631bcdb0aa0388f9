"""Runs the sources in turn until a spec has its lines. Effort is counted in rounds, never in seconds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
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
from gengine.generation.spec.model import MAX_BEAM
from gengine.runtime.parallel import one_blas_thread

PAGE = 50
# With a slow scorer pages are small, so that lines come as they are found.
_FIRST_SLOW_PAGE, _SLOW_PAGE = 2, 10
_WIDER = 3
# For each round of a page, how sound a line must be to be taken then. Only a draft is sound beyond doubt.
_STANDARDS = {0: np.inf, 1: np.inf, 2: -1.2, 3: -1.9, 4: -2.3, 5: -np.inf, 6: -np.inf, 7: -np.inf}
# Another round in the hope of sounder lines would take seconds. Later pages skip the patterns' first rounds.
_SLOW_STANDARDS = {turn: np.inf if turn < 2 else -np.inf for turn in _STANDARDS}
_LATER_SLOW_STANDARDS = {turn: standard for turn, standard in _SLOW_STANDARDS.items() if turn not in (2, 3)}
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
_WARY = (
    "on a harm, a people, or children beside adult matters, gengine keeps to lines that are sure to take the right "
    "side; for more, give drafts or ask a chat model (--chat)"
)
_FILLERS = {
    "topic": "the other lines had nothing to do with the topic; loosen the spec, or ask a chat model (--chat)",
    "pack": "the pack's own lines have run out; build it from more text",
    "include": "few lines have a place for each kind of entry; require fewer at once, or ask a chat model (--chat)",
}


class Writer:
    @one_blas_thread
    def __init__(self, spec: Spec, functions: Functions, surroundings: Surroundings = ALONE) -> None:
        """Raises `Unsatisfiable` if the spec provably cannot be met."""
        self._brief = brief_for(spec, earlier=surroundings.earlier)
        self._functions, self._surroundings = functions, surroundings
        self._printer = Printer.of(self._brief)
        self._battery = LineBattery(self._brief, self._printer, functions.scorers)
        self._set_up(is_last_resort=False)
        self._wanted = spec.count
        self.shortfall: str | None = None
        self.notes, self.weights = self._brief.notes + self._battery.notes, self._battery.named_weights
        if not self._sources:
            raise self.rules.screen.subject.refusal()

    def _set_up(self, is_last_resort: bool) -> None:
        brief, printer, battery = self._brief, self._printer, self._battery
        if is_last_resort and not self._surroundings.is_in_a_poem and not self._battery.is_slow:
            brief = replace(brief, spec=replace(brief.spec, search={"beam": min(_WIDER * brief.spec.beam, MAX_BEAM)}))
        self.rules = rules = rules_for(brief, printer, self._functions, self._surroundings, is_last_resort)
        blanks = possible_blanks(brief, rules)
        trusted = (source for source in SOURCES if not (source.invents and rules.screen.refuses))
        sources = (source(brief, rules, printer, battery, blanks) for source in trusted)
        self._sources = [source for source in sources if source.turns]
        self._selector = Selector(brief, printer, battery, rules, is_last_resort)
        self._removed: Counter[str] = Counter()

    def pages(self) -> Iterator[list[Line]]:
        """Lines in pages of up to PAGE, each page best first."""
        delivered, relaxed = 0, False
        for number in count():
            missing = self._wanted - delivered
            size = min(self._page_size(number), missing)
            # A later page can make up for a thin one, but not for the last.
            fewest = size if size == missing else size // 4
            page = self._page(number, size, relaxed)
            if not (page or delivered) and self._may_find_more_as_a_last_resort():
                self._set_up(is_last_resort=True)
                page = self._page(number, size, relaxed)
            # Once varied lines grow scarce, lines that are more alike are better than none.
            if not relaxed and len(page) < fewest:
                relaxed = True
                page += self._selector.take_similar(size - len(page))
                page += self._page(number, size - len(page), relaxed)
            delivered += len(page)
            if not delivered:
                if self.rules.screen.refuses:
                    raise self.rules.screen.subject.refusal()
                raise NotFound(f"no line was found in this search, though one may exist: {self._advice()}")
            if page:
                yield sorted(page, key=lambda line: -line.score)
            if len(page) < fewest:
                self.shortfall = f"found {delivered} of {self._wanted} lines: {self._advice()}"
            if self.shortfall or delivered == self._wanted:
                return

    def _page_size(self, number: int) -> int:
        if not self._battery.is_slow or self._surroundings.is_in_a_poem:
            return PAGE
        return _SLOW_PAGE if number else min(_FIRST_SLOW_PAGE, max(self._wanted // 2, 1))

    def _standards(self, number: int, relaxed: bool) -> dict[int, float]:
        if relaxed:
            return _RELAXED_STANDARDS
        return (_LATER_SLOW_STANDARDS if number else _SLOW_STANDARDS) if self._battery.is_slow else _STANDARDS

    @one_blas_thread
    def _page(self, number: int, size: int, relaxed: bool) -> list[Line]:
        page: list[Line] = []
        for turn, standard in self._standards(number, relaxed).items():
            if len(page) == size:
                break
            if not (due := [source for source in self._sources if turn in source.turns]):
                continue
            this_round = Round(number, self.notes, self._selector.reuse_penalty(), self._selector.finalists)
            for source in due:
                self._search(source, this_round)
            page += self._selector.take(size - len(page), standard)
            if relaxed:
                page += self._selector.take_similar(size - len(page))
        return page

    def _search(self, first: Source, this_round: Round) -> None:
        for source in dict.fromkeys([first, *self._sources]):
            if (found := source.search(this_round)) is not None:
                self._removed += found.removed
                self._selector.offer(found, source.name)
                return

    def _may_find_more_as_a_last_resort(self) -> bool:
        """With a wider beam, and the softer of the rules on safety and filler eased."""
        screen, surroundings = self.rules.screen, self._surroundings
        is_held_back = bool(self._removed["safety"] or self._selector.fillers.total() or screen.subject.is_harm)
        return (is_held_back or not surroundings.is_in_a_poem) and surroundings.model is None and not screen.refuses

    def _advice(self) -> str:
        if self.rules.screen.refuses:
            return str(self.rules.screen.subject.refusal())
        if self.rules.screen.is_wary:
            return _WARY
        if fillers := +self._selector.fillers:
            return _FILLERS[fillers.most_common(1)[0][0]]
        removed = self._removed + self._selector.removed
        del removed["a/an"], removed["safety"], removed["repetition"]
        if not removed:
            return "the spec leaves few words to choose; open more of the line, or allow more words"
        name, candidates = removed.most_common(1)[0]
        return f"{name} removed the most candidates ({candidates:,}); {_MENDS.get(name, 'loosen or drop it')}"
