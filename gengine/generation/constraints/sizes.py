"""Constraints on how long a line is."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gengine.generation.brief.printing import Printer
from gengine.generation.constraints.base import Rule
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Array, Bools, Floats, Ints, count_rows
from gengine.settings.values import Size


def size_fault(value: int, size: Size, unit: str) -> str:
    def counted(count: int) -> str:
        return f"{count} {unit}{'' if count == 1 else 's'}"

    direction = "long" if value > size.max else "short"
    return f"has {counted(value)}, needs {size}, so is {counted(size.miss(value))} too {direction}"


@dataclass(frozen=True)
class WordCount(Rule):
    name: str
    size: Size

    def allows(self, batch: Lines) -> Bools:
        return (batch.length >= self.size.min) & (batch.length <= self.size.max)

    def excess(self, lines: Lines) -> Array:
        return self.size.miss(lines.length)

    def fault(self, line: Lines, lexicon: Lexicon) -> str:
        return size_fault(int(line.length[0]), self.size, "word")


class Total(Rule):
    """A sum over the words, such as syllables. Each gap may add anything that an allowed word adds."""

    spared = 0
    """How much of the sum so far a required word could take back."""

    def __init__(
        self, name: str, size: Size, values: Array, usable: Bools, weights: Array, owed: list[list[int]]
    ) -> None:
        """`owed` has, for each required entry, the least that each of its words can add."""
        self.name, self.size, self.values = name, size, values
        pool = values[usable] if usable.any() else np.ones(1, dtype=int)
        least_typed = min((value for entry in owed for value in entry), default=255)
        self.least, self.most = int(pool.min()), int(max(pool.max(), values[len(weights) :].max(initial=0)))
        self.least = min(self.least, least_typed)
        share = weights[usable[: len(weights)]] + 1e-9 if usable.any() else np.ones(1)
        self.mean = float((pool * share).sum() / share.sum())
        self.variance = float(((pool - self.mean) ** 2 * share).sum() / share.sum())
        self._owed = [(sum(entry), len(entry)) for entry in owed]

    @property
    def is_exact(self) -> bool:
        """Whether its range is narrower than a usual word."""
        return self.size.max - self.size.min < self.mean

    def so_far(self, batch: Lines) -> Ints:
        return count_rows(self.values[batch.words])

    def committed(self, batch: Lines) -> tuple[Ints, Ints]:
        """The sum with the required words still to come, and the gaps that they leave."""
        total, gaps = self.so_far(batch) - self.spared * (batch.owed > 0), batch.gaps
        for bit, (value, words) in enumerate(self._owed if batch.owed.any() else ()):
            due = batch.owed >> bit & 1
            total, gaps = total + due * value, gaps - due * words
        return total, gaps

    def allows(self, batch: Lines) -> Bools:
        total, gaps = self.committed(batch)
        reaches = total + batch.gaps * self.most + self.slack(batch) >= self.size.min
        return reaches & (total + gaps * self.least <= self.size.max)

    def excess(self, lines: Lines) -> Array:
        return self.size.miss(self.so_far(lines))

    def fault(self, line: Lines, lexicon: Lexicon) -> str:
        return size_fault(int(self.so_far(line)[0]), self.size, "syllable")

    def odds_of_reaching(self, batch: Lines) -> Floats:
        """About the log10 odds that ordinary words in the gaps will bring the sum into range."""
        size, gaps = self.committed(batch)
        expected = size + gaps * self.mean
        miss = self.size.miss(expected)
        return -0.3 * miss**2 / (self.variance * gaps + 0.3)

    def completes(self, batch: Lines, rows: Ints, words: Ints) -> Bools:
        """A quick test of words for a gap in these rows. It passes some that `allows` will refuse."""
        size = self.so_far(batch)[rows] + self.values[words]
        reaches = size + np.minimum(self.slack(batch), 1)[rows] >= self.size.min
        return (size - self.spared <= self.size.max) & (reaches | (batch.gaps[rows] > 1))

    def slack(self, batch: Lines) -> Ints:
        """How much more the gaps can add than their own words do."""
        return np.zeros(len(batch), dtype=int)


class Characters(Total):
    """Words, spaces and marks, as printed."""

    def __init__(self, printer: Printer, *arguments: Any) -> None:
        super().__init__("characters", *arguments)
        self._printer, self.spared = printer, printer.spared

    def so_far(self, batch: Lines) -> Ints:
        return count_rows(self.values[batch.words] + self._printer.mark_widths(batch)) + batch.length - 1

    def slack(self, batch: Lines) -> Ints:
        # A gap may yet turn `a` into `an`, or bring a mark with it.
        return batch.gaps * 3


class Room(Rule):
    """Enough gaps are left for the required words still to come."""

    name = "include"

    def __init__(self, word_counts: list[int]) -> None:
        self._word_counts = word_counts

    def needed(self, owed: Ints) -> Ints:
        return sum(((owed >> bit & 1) * count for bit, count in enumerate(self._word_counts)), np.zeros_like(owed))

    def allows(self, batch: Lines) -> Bools:
        return self.needed(batch.owed) <= batch.gaps
