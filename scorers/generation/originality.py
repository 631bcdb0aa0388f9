"""Whether a text is in its own words, or is a stock line gone astray.

A bad generated line is smooth, since a search chose it for that, so no measure of smoothness ranks a writer's line
above it. This does.
"""

from functools import lru_cache

import numpy as np

from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.pack import Pack, Style
from gengine.lm.pack.tables import END, START
from gengine.runtime.arrays import Array, Floats, Ints, count_rows, find_sorted
from gengine.scorers.generation.base import LineScorer
from gengine.search import Stage

_RUN_LENGTHS = (3, 4)


def _runs(tokens: Ints, length: int) -> Array:
    """A hash of each run of that many tokens, along the last axis."""
    tokens, count = tokens.astype(np.uint32), tokens.shape[-1] - length + 1
    hashes = np.zeros((*tokens.shape[:-1], count), dtype=np.uint32)
    for at in range(length):
        hashes = hashes * np.uint32(0x2545F491) + tokens[..., at : at + count]
    return hashes


@lru_cache(maxsize=8)
def _runs_of(pack: Pack, style: Style) -> Array:
    patterns = style.patterns
    between_lines = np.tile([END, START], len(patterns.starts))
    tokens = np.insert(pack.token[patterns.word], patterns.starts.repeat(2), between_lines)
    return np.sort(np.concatenate([_runs(tokens, length) for length in _RUN_LENGTHS]))


class Originality(LineScorer):
    """-1 to 1: particular words gain, and misquoting a line of the style costs."""

    stage = Stage.FINAL

    def score(self, batch: Lines) -> Floats:
        return self._substance(batch) - self._misquotation(batch)

    def _substance(self, batch: Lines) -> Floats:
        """Full at about three content words besides the required ones, or fewer if they are uncommon."""
        information = np.clip((-2.5 - self.lexicon.log_frequency[batch.words]) / 2, 0, 1)
        return np.minimum(count_rows(information * self.goals.free[batch.words]) / 2, 1)

    def _misquotation(self, batch: Lines) -> Floats:
        """How far a line is made of runs from the style's lines, if it also breaks off from them."""
        known = _runs_of(self.lexicon.pack, self.goals.style)
        tokens = np.where(batch.filled, self.lexicon.token[batch.words], END)
        tokens = np.pad(tokens, ((0, 0), (1, 2)), constant_values=((0, 0), (START, END)))
        information = np.clip(-1 - self.lexicon.log_frequency[batch.words], 0.2, 3)
        information *= batch.filled & (self.goals.required[batch.words] == 0)
        seen = {length: find_sorted(known, _runs(tokens, length)) >= 0 for length in _RUN_LENGTHS}
        quoted = np.zeros(len(batch))
        for length, starts in seen.items():
            covered = np.zeros(tokens.shape, dtype=bool)
            for at in range(length):
                covered[:, at : at + starts.shape[1]] |= starts
            quoted += count_rows(information * covered[:, 1:-2]) / np.maximum(count_rows(information), 1e-9) / len(seen)
        breaks = count_rows(~seen[3][:, :-1] & batch.filled)
        return np.clip(2 * (quoted - 0.2), 0, 1) * np.minimum(breaks / 3, 1)


class Hindsight(Originality):
    """Takes `originality` back. That only guesses how a line was made, and for a generated line it is known."""

    is_provenance = True

    def score(self, batch: Lines) -> Floats:
        return -super().score(batch)
