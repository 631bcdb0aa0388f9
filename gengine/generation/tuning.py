"""Fits the battery's weights to lines that a user liked and disliked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gengine.errors import InputError
from gengine.generation.api import Scorers
from gengine.generation.request import Request
from gengine.generation.results import Line
from gengine.generation.scoring import score
from gengine.generation.spec import SpecLike, load_spec

Rated = tuple[Mapping[str, float], float]
"""A line's raw values, and how good it is: more is better."""

MAX_RATED_LINES = 2_000
# How many comparisons' worth of evidence it takes to move a weight far from where it started.
_INERTIA = 1.0


def tune(
    spec: SpecLike, liked: Iterable[Line | str], disliked: Iterable[Line | str], *, scorers: Scorers = None, **keys: Any
) -> dict[str, float]:
    """Weights for this spec under which the liked lines outrank the disliked. Pass them back as `weights`.

    Generated `Line`s tune every scorer. Plain texts have no pattern, so the scorers that need one keep their weights.
    """
    loaded = load_spec(spec, **keys)
    sides = [list(liked), list(disliked)]
    if not all(sides) or sum(map(len, sides)) > MAX_RATED_LINES:
        raise InputError(
            f"tuning needs at least one liked and one disliked line, and at most {MAX_RATED_LINES:,} in all"
        )
    rated = [
        ((score(loaded, line, scorers=scorers) if isinstance(line, str) else line).raw, float(side is sides[0]))
        for side in sides
        for line in side
    ]
    return fit_weights([rated], Request(loaded, scorers or {}).weights)


def fit_weights(groups: Iterable[Sequence[Rated]], start: Mapping[str, float]) -> dict[str, float]:
    """Logistic regression on the pairs within each group, drawn towards `start`. No weight turns negative."""
    from scipy.optimize import minimize
    from scipy.special import expit

    names, prior = list(start), np.array(list(start.values()))
    differences, importance = [], []
    for group in groups:
        raw = np.array([[values.get(name, np.nan) for name in names] for values, _ in group])
        rating = np.array([rating for _, rating in group])
        better, worse = np.nonzero(rating[:, None] > rating)
        # A value that one line of a pair lacks says nothing about that scorer.
        differences.append(np.nan_to_num(raw[better] - raw[worse]))
        # Pairs share their lines, so together they count for as many observations as there are lines.
        importance.append((rating[better] - rating[worse]) * len(group) / max(len(better), 1))
    pairs, weight = np.concatenate(differences), np.concatenate(importance)

    def loss(weights: Any) -> tuple[float, Any]:
        margin, drift = pairs @ weights, weights - prior
        value = weight @ np.logaddexp(0, -margin) + _INERTIA / 2 * drift @ drift
        return value, _INERTIA * drift - (weight * expit(-margin)) @ pairs

    bounds = [(min(value, 0), None) for value in prior]
    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True)}
