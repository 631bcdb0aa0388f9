"""Sets up and runs the neural searches of one brief."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.constraints.base import Rule
from gengine.generation.neural.guides import guides_for
from gengine.generation.neural.hypotheses import TokenLines
from gengine.generation.protocols import Round
from gengine.generation.spec.model import DEFAULT_BEAM
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Bools
from gengine.search import Solutions, beam_search

if TYPE_CHECKING:
    from gengine.generation.neural.space import TokenSpace

# The tokens that a search may have the model read, at the default beam. The first is small, so that lines come soon.
_FIRST_EFFORT, _EFFORT, _EFFORT_IN_A_POEM = 200, 650, 350
_TOKENS_A_WORD, _FEWEST_LINES, _OVERRUN = 1.5, 8, 1.3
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


class NeuralSource:
    name = "neural"
    invents: ClassVar[bool] = True
    turns: Collection[int] = (2, 4, 6)

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, blanks: Lines) -> None:
        self._brief, self._rules, self._printer, self._battery, self._blanks = brief, rules, printer, battery, blanks
        self._space: TokenSpace | None = None
        self._used: Counter[int] = Counter()
        # On a delicate matter the screen would refuse whatever the model wrote.
        if not battery.weight("neural") or rules.surroundings.model is not None or rules.screen.needs_a_pattern:
            self.turns = ()

    def search(self, this_round: Round) -> Solutions[TokenLines]:
        brief, battery = self._brief, self._battery
        first = _EFFORT_IN_A_POEM if self._rules.surroundings.is_in_a_poem else _FIRST_EFFORT
        effort = (_EFFORT if self._space else first) * brief.spec.beam / DEFAULT_BEAM
        tokens_a_line = _TOKENS_A_WORD * self._blanks.length[0] + 1
        lines = max(round(effort / tokens_a_line), _FEWEST_LINES)
        space, constraints = self._the_space(), [_OnceOver(rule) for rule in self._rules.all]
        space.effort = _OVERRUN * max(effort, lines * tokens_a_line)
        guides = guides_for(brief, battery, this_round.reuse_penalty, self._used)
        found = beam_search(space, guides, constraints, width=_OF_A_GROUP, quota=lines)
        brief.goals.answers.clear()
        self._used.update(found.batch.opening.tolist())
        rows = this_round.finalists(found.batch, found.scores, _OF_A_FAMILY) if len(found) else np.arange(0)
        return replace(Solutions.whole(found.batch.take(rows), battery), removed=found.removed)

    def _the_space(self) -> "TokenSpace":
        if self._space is None:
            # Loading the model says what to install, and importing the space would not.
            self._brief.goals.answers.clear()
            from gengine.generation.neural.space import TokenSpace

            self._space = TokenSpace(self._brief, self._rules, self._printer, self._blanks)
        return self._space
