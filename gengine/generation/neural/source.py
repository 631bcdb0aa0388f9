"""Open text, with a neural model that proposes and scores each next word."""

from typing import Any

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.neural.steps import NeuralSteps
from gengine.generation.open_text.proposals import Proposer
from gengine.generation.open_text.source import OpenTextSource
from gengine.lm.hypotheses.lines import Lines
from gengine.search import Scorer


class NeuralSource(OpenTextSource):
    name = "neural"
    doubt = 0.5
    blanks_per_line = 4 / 3
    # The model's own preferences take more overcoming.
    opening_noise = (16.0, 4.0)

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, blanks: Lines) -> None:
        super().__init__(brief, rules, printer, battery, blanks)
        self.turns = (2, 5) if battery.weight("neural") and self.turns else ()

    def _extend(self, guides: dict[str, Scorer[Any]], proposers: list[Proposer]) -> None:
        guides["neural"] = steps = NeuralSteps(self._brief.goals, self._rules, self._battery)
        proposers.append(steps)

    def _width(self, blanks: int) -> int:
        """Every line on the beam costs the model a pass."""
        return max(self._brief.spec.beam // blanks, 2)
