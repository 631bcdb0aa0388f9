"""Runs the pattern space on the beam, a batch of plans at a time."""

from collections.abc import Collection, Iterator
from itertools import chain, islice, zip_longest
from typing import ClassVar

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.patterns.planning import Planner
from gengine.generation.patterns.proposals import Proposer
from gengine.generation.patterns.space import PatternSpace
from gengine.generation.protocols import Round
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.lm.pack.tables import USUAL_WORDS
from gengine.search import Solutions, beam_search

_LINES_PER_PATTERN = 3
_BATCHES_PER_RESTART, _MORE_FOR_A_SMALL_STYLE = 40, 3
_LONG_FROM, _ONLY_LONG_FROM, _FEW_PATTERNS = USUAL_WORDS - 1, USUAL_WORDS + 4, 500


class PatternSource:
    name = "pattern"
    invents: ClassVar[bool] = True
    turns: Collection[int] = (2, 3, 5)

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, blanks: Lines) -> None:
        self._brief, self._rules, self._printer, self._battery = brief, rules, printer, battery
        natural = USUAL_WORDS // 2 if rules.surroundings.model is not None else int(blanks.length[0])
        # Near the boundary, the usual patterns and the long ones take turns.
        kinds = [long for long in (False, True) if (natural > _LONG_FROM if long else natural < _ONLY_LONG_FROM)]
        plans = (_plans(brief, rules, printer, battery, long) for long in kinds)
        self._batches = filter(None, chain.from_iterable(zip_longest(*plans)))

    def search(self, this_round: Round) -> Solutions[PatternLines] | None:
        if (plans := next(self._batches, None)) is None:
            return None
        beam = self._brief.spec.beam
        proposer = Proposer(self._brief, self._rules, self._battery, this_round.reuse_penalty, 4 + beam // 8)
        return beam_search(
            PatternSpace(self._brief.lexicon, self._printer, plans, proposer),
            self._battery,
            self._rules.all,
            width=2 + beam // 64,
            shortlist=2,
            finalists=lambda lines, scores: this_round.finalists(lines, scores, _LINES_PER_PATTERN),
        )


def _plans(brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, long: bool) -> Iterator[PatternLines]:
    spec, pack, name = brief.spec, brief.lexicon.pack, brief.goals.style.name
    style = pack.style(name, long)
    if len(style.patterns.style) < _FEW_PATTERNS and long and not pack.is_users(name):
        # Few styles have long lines, and a plain one serves better than none.
        style = pack.style("plain", long)
    planner = Planner(brief, rules, printer, battery, style)
    size = spec.beam * (1 if spec.count <= 20 else 4)
    if any(scorer.opaque for scorer, _ in battery.weighted):
        size *= 4
    for restart in range(1 + spec.count // 20 + _MORE_FOR_A_SMALL_STYLE * (len(style.patterns.style) < _FEW_PATTERNS)):
        yield from islice(planner.batches(size, restart), _BATCHES_PER_RESTART)
