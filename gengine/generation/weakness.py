"""Whether one of gengine's own lines is unlikely to be usable, by a logistic regression on graded lines."""

from collections.abc import Mapping
from math import exp

WEAK_BELOW = 0.4
MOSTLY_WEAK = (
    "most of these lines are weak, since the style's own lines have little that fits this brief; "
    "a chat model (--chat) will do better, under the same constraints"
)
# `benchmarks.fit` gives these. Each scorer has a weight, and its usual value, which stands in if it is turned off.
_BIAS = {"proverb": 0.0}
_SCORERS = {"shape": (1.0, 0.0)}


def chance_of_being_usable(raw: Mapping[str, float], style: str) -> float:
    log_odds = _BIAS.get(style, _BIAS["proverb"])
    log_odds += sum(weight * (raw.get(name, usual) - usual) for name, (weight, usual) in _SCORERS.items())
    return 1 / (1 + exp(-max(log_odds, -50)))
