"""Fits the battery's weights to lines that a user liked and disliked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gengine.errors import InputError
from gengine.generation.battery import LineBattery
from gengine.generation.brief import Printer, brief_for
from gengine.generation.functions import Scorers, with_functions
from gengine.generation.results import Line
from gengine.generation.scoring import checked_texts, score_texts
from gengine.generation.spec import SpecLike
from gengine.settings.values import BadValue, at, number, pairs

Rated = tuple[Mapping[str, float], float]
"""A line's raw values, and how good it is: more is better."""

MAX_RATED_LINES = 2_000
# How many comparisons' worth of evidence it takes to move a weight far from where it started.
_INERTIA = 1.0


def tune(
    spec: SpecLike,
    liked: Iterable[Line | str],
    disliked: Iterable[Line | str],
    *,
    scorers: Scorers = None,
    **keys: Any,
) -> dict[str, float]:
    """Weights for this spec under which the liked lines outrank the disliked. Pass them back as `weights`.

    Generated `Line`s tune every scorer. Plain texts have no provenance, so its scorers keep their weights.
    """
    loaded, functions = with_functions(spec, scorers, keys)
    sides = [list(liked), list(disliked)]
    if not all(sides) or sum(map(len, sides)) > MAX_RATED_LINES:
        raise InputError(
            f"tuning needs at least one liked and one disliked line, and at most {MAX_RATED_LINES:,} in all"
        )
    rated: list[Rated] = []
    for side, rating in zip(sides, (1.0, 0.0), strict=True):
        scored = score_texts(
            loaded, checked_texts([line for line in side if isinstance(line, str)], "score"), functions
        )
        rated += [(line.raw, rating) for line in [*side, *scored] if isinstance(line, Line)]
    brief = brief_for(loaded)
    return fit_weights([rated], LineBattery(brief, Printer.of(brief), functions.scorers).named_weights)


def saved_line(row: Mapping[str, Any]) -> Line | str:
    """A row of JSON output, for tuning. One from before lines had a `provenance` is on another scale: use its text."""
    if "provenance" not in row and isinstance(row.get("text"), str):
        return row["text"]
    if "raw" not in row:
        raise BadValue("each line needs the raw scores that generate or score returned with it", "raw")
    with at("raw"):
        return Line("", 0, {}, {name: max(min(number(value), 1e3), -1e3) for name, value in pairs(row["raw"]).items()})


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
    compared, weight = np.concatenate(differences), np.concatenate(importance)

    def loss(weights: Any) -> tuple[float, Any]:
        margin, drift = compared @ weights, weights - prior
        value = weight @ np.logaddexp(0, -margin) + _INERTIA / 2 * drift @ drift
        return value, _INERTIA * drift - (weight * expit(-margin)) @ compared

    bounds = [(min(value, 0), None) for value in prior]
    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True)}
