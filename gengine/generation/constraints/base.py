"""What every hard constraint on a line offers."""

from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Bools


class Rule:
    name: str
    """The spec's key."""

    def allows(self, batch: Lines) -> Bools:
        """True for any line whose gaps might still satisfy the rule: a "no" is taken as proof."""
        raise NotImplementedError

    def fault(self, line: Lines, lexicon: Lexicon) -> str:
        """How one whole line breaks the rule."""
        return "does not fit"
