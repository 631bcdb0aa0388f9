"""Sets up and runs the neural searches of one brief."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import ClassVar

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.constraints.base import Rule
from gengine.generation.neural.guides import guides_for
from gengine.generation.neural.hypotheses import TokenLines
from gengine.generation.neural.space import TokenSpace
from gengine.generation.protocols import Round
from gengine.generation.spec.model import DEFAULT_BEAM
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Bools, count_rows, mix
from gengine.search import Solutions, beam_search

# The tokens that a search may have the model read, at the default beam. The first is small, so that lines come soon.
_FIRST_EFFORT, _EFFORT, _EFFORT_IN_A_POEM = 180, 650, 350
_TOKENS_A_WORD, _FEWEST_LINES, _OVERRUN = 1.5, 8, 1.6
_OF_A_GROUP, _OF_A_FAMILY = 3, 3


class _OnceOver(Rule):
    """Holds whole lines to a rule. Until then the look-ahead does."""

    def __init__(self, rule: Rule) -> None:
        self.name, self._rule = rule.name, rule

    def allows(self, batch: TokenLines) -> Bools:  # type: ignore[override]
        allowed = ~batch.is_over
        if batch.is_over.any():
            allowed[batch.is_over] = self._rule.allows(batch.take(batch.is_over))
        return allowed


class _NoLoop(Rule):
    """A model that repeats itself grows ever surer, so no word may follow itself, and no three come twice."""

    name = "repetition"

    def __init__(self, brief: Brief) -> None:
        self._spelling, self._is_free = brief.lexicon.trait("spelling"), brief.spec.template is None

    def allows(self, batch: Lines) -> Bools:
        words = self._spelling[batch.words]
        stutters = (words[:, 1:] == words[:, :-1]) & batch.filled[:, 1:] & self._is_free
        triples = np.sort(mix(words[:, :-2], words[:, 1:-1], words[:, 2:]) * batch.filled[:, 2:], axis=1)
        return count_rows(stutters) + count_rows((triples[:, 1:] == triples[:, :-1]) & (triples[:, 1:] > 0)) == 0


class NeuralSource:
    name = "neural"
    invents: ClassVar[bool] = True
    turns: Collection[int] = (2, 4, 6)

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, blanks: Lines) -> None:
        self._brief, self._rules, self._printer, self._battery, self._blanks = brief, rules, printer, battery, blanks
        self._space: TokenSpace | None = None
        self._tokens_a_line = _TOKENS_A_WORD * blanks.length[0] + 1
        """A guess, and then what the last search took."""
        self._used: Counter[int] = Counter()
        # On a delicate matter the screen would refuse whatever the model wrote.
        if not battery.weight("neural") or rules.surroundings.model is not None or rules.screen.needs_a_pattern:
            self.turns = ()

    def search(self, this_round: Round) -> Solutions[TokenLines]:
        brief, battery = self._brief, self._battery
        first = _FIRST_EFFORT if brief.spec.count > 1 else _EFFORT
        first = _EFFORT_IN_A_POEM if self._rules.surroundings.is_in_a_poem else first
        effort = (_EFFORT if self._space else first) * brief.spec.beam / DEFAULT_BEAM
        lines = max(round(effort / self._tokens_a_line), _FEWEST_LINES)
        space = self._space = self._space or TokenSpace(brief, self._rules, self._printer, self._blanks)
        constraints = [*map(_OnceOver, self._rules.all), _NoLoop(brief)]
        space.effort = allowance = _OVERRUN * lines * self._tokens_a_line
        guides = guides_for(brief, battery, this_round.reuse_penalty, self._used)
        found = beam_search(space, guides, constraints, width=_OF_A_GROUP, quota=lines)
        self._tokens_a_line = max((allowance - space.effort) / lines, 2)
        brief.goals.answers.clear()
        self._used.update(found.batch.opening.tolist())
        rows = this_round.finalists(found.batch, found.scores, _OF_A_FAMILY) if len(found) else np.arange(0)
        return replace(Solutions.whole(found.batch.take(rows), battery), removed=found.removed)
