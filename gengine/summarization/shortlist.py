"""Picks the few sentences that are worth parsing."""

import numpy as np

from gengine.runtime.arrays import Floats, Ints, top
from gengine.summarization.documents import Documents

# The shortlist holds this many times the budget, and at least so many sentences.
_SURPLUS, _FEWEST = 5, 24
_USED_AGAIN = 0.4


def shortlist(
    documents: Documents, chances: Floats, favour: Floats, sizes: Ints, budget: int, largest: float
) -> tuple[Ints, float]:
    """Greedily, so that it is varied. Also the scale at which the first sentences are worth their words.

    `chances` are the concepts', and `favour` multiplies a sentence's worth. One larger than `largest` will not fit.
    """
    (concept, sentence), count, lengths = documents.incidence, len(documents), documents.lengths
    divisor = (lengths + 4.0) ** 0.8 * np.where(sizes > largest, 1e3, 1) / favour
    is_open, near = np.zeros((2, count), dtype=bool)
    is_open[np.unique(documents.first_copy)] = True
    wanted = max(_FEWEST, int(_SURPLUS * budget / sizes.mean()))
    near[top(np.where(is_open, np.bincount(sentence, chances[concept], count) / divisor, -np.inf), 6 * wanted)] = True
    concept, sentence, left = concept[near[sentence]], sentence[near[sentence]], chances.copy()
    chosen: list[int] = []
    gains = []
    while near.any() and (len(chosen) < _FEWEST or sizes[chosen].sum() < _SURPLUS * budget):
        values = np.bincount(sentence, left[concept], count)
        for at in top(np.where(near, values / divisor, -np.inf), 1 + wanted // 100).tolist():
            chosen.append(at)
            gains.append(values[at])
            near[at] = False
            left[concept[sentence == at]] *= _USED_AGAIN
    first = int(np.searchsorted(sizes[chosen].cumsum(), budget)) + 1
    # The shortest may be the only one that fits.
    shortest = top(np.where(is_open, -sizes, -np.inf), 1)
    return np.union1d(chosen, shortest), lengths[chosen[:first]].sum() / max(sum(gains[:first]), 1e-9)
