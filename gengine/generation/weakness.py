"""Whether one of gengine's own lines is unlikely to be usable, by a logistic regression on graded lines."""

from collections.abc import Mapping
from math import exp

WEAK_BELOW = 0.4
# The value of `neural` at which the default model's lines have that chance.
_WEAK_FOR_A_MODEL = 0.0
MOSTLY_WEAK = (
    "most of these lines are weak, since the style's own lines have little that fits this brief; "
    "a chat model (--chat) will do better, under the same constraints"
)
# `benchmarks.fit` gives these. Each scorer has a weight, and its usual value, which stands in if it is turned off.
_BIAS = {"plain": -0.83, "proverb": -1.13, "slogan": -1.08, "verse": -0.55}
_SCORERS = {
    "fluency": (0.1, 0.42),
    "dependency": (0.05, -0.26),
    "valency": (0.32, -0.23),
    "focus": (0.11, -0.1),
    "shape": (3.18, -0.09),
    "coherence": (2.45, -0.01),
    "frame": (1.79, -0.29),
    "kinship": (0.7, -0.33),
    "place": (0.98, -0.36),
    "pairing": (0.21, -0.15),
    "rival": (0.36, -0.04),
    "idiom": (0.9, -0.36),
    "setting": (1.04, -0.35),
    "subject": (0.23, -0.43),
    "graft": (1.85, -0.05),
    "trim": (1.12, -0.03),
    "wedge": (1.63, -0.06),
    "novelty": (0.02, -0.34),
}


def chance_of_being_usable(raw: Mapping[str, float], style: str) -> float:
    log_odds = _BIAS.get(style, _BIAS["proverb"])
    log_odds += sum(weight * (raw.get(name, usual) - usual) for name, (weight, usual) in _SCORERS.items())
    return 1 / (1 + exp(-max(log_odds, -50)))


def is_weak(raw: Mapping[str, float], style: str, is_a_models: bool) -> bool:
    """The offline scorers say next to nothing of a neural model's own line."""
    if is_a_models:
        return raw["neural"] < _WEAK_FOR_A_MODEL
    return chance_of_being_usable(raw, style) < WEAK_BELOW
