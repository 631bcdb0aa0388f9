"""What every hard constraint on a line offers."""

from collections.abc import Callable
from functools import cache

import numpy as np

from gengine.generation.brief import Printer
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Array, Bools


class Rule:
    name: str
    """The spec's key."""

    def allows(self, batch: Lines) -> Bools:
        """True for any line whose gaps might still satisfy the rule: a "no" is taken as proof."""
        raise NotImplementedError

    def excess(self, lines: Lines) -> Array:
        """For whole lines: about how many edits would mend each, and 0 if the rule allows it."""
        return ~self.allows(lines)

    def fault(self, line: Lines, lexicon: Lexicon) -> str:
        """How one whole line breaks the rule."""
        return "does not fit"


class TextRule(Rule):
    """A user's own function of the printed line. It sees only whole lines, each once."""

    def __init__(self, name: str, function: Callable[[str], object], printer: Printer) -> None:
        self.name, self.function, self._printer = name, cache(function), printer

    def allows(self, batch: Lines) -> Bools:
        allowed = (batch.gaps > 0) | (batch.marks_decided < batch.length)
        for row in np.flatnonzero(~allowed).tolist():
            allowed[row] = bool(self.function(self._printer.line(batch, row)))
        return allowed
