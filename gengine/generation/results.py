"""What generation and scoring return."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from gengine.runtime.arrays import Floats
from gengine.scorers.registry import PROVENANCE
from gengine.search.battery import Battery


@dataclass(frozen=True)
class Line:
    text: str
    score: float
    scores: dict[str, float]
    """Each scorer's weighted share. The shares add up to `score`."""
    raw: dict[str, float]
    """Each scorer's value before weighting."""
    pattern: str | None = None
    """What the line keeps of the pattern that it grew from; None for open text."""
    violations: tuple[str, ...] = ()
    """The hard constraints that the line breaks, each as `key: how`. Generated lines have none."""
    source: str | None = None
    """Which search wrote it: `pattern`, `open` or `neural`. None for a line that was only scored."""
    provenance: float = 0
    """The part of `score` that rests on how the line was made. A line that was only scored has none."""

    @property
    def text_score(self) -> float:
        """The rest of `score`, which is the same whoever wrote the text."""
        return self.score - self.provenance

    @classmethod
    def of(cls, text: str, battery: Battery[Any], raw: Floats, **more: Any) -> "Line":
        shares = dict(zip(battery.names, (raw * battery.weights + 0.0).tolist(), strict=True))
        return cls.summed(text, shares, dict(zip(battery.names, (raw + 0.0).tolist(), strict=True)), **more)

    @classmethod
    def mean(cls, text: str, lines: list["Line"], **more: Any) -> "Line":
        """A poem scores the mean of its lines."""
        names = list(dict.fromkeys(name for line in lines for name in line.scores))
        shares = {name: fmean(line.scores.get(name, 0) for line in lines) for name in names}
        raw = {name: fmean(line.raw.get(name, 0) for line in lines) for name in names}
        return cls.summed(text, shares, raw, **more)

    @classmethod
    def summed(cls, text: str, shares: dict[str, float], raw: dict[str, float], **more: Any) -> "Line":
        provenance = sum(shares.get(name, 0.0) for name in PROVENANCE)
        return cls(text, sum(shares.values()), shares, raw, provenance=provenance, **more)

    def __str__(self) -> str:
        return self.text


class Results(list[Line]):
    """Lines, best first."""

    def __init__(
        self,
        lines: Iterable[Line],
        shortfall: str | None = None,
        notes: Iterable[str] = (),
        weights: Mapping[str, float] | None = None,
    ) -> None:
        super().__init__(lines)
        self.shortfall = shortfall
        """Why there are fewer lines than were asked for, if there are."""
        self.notes = list(notes)
        """What the user should know, such as a guessed pronunciation."""
        self.weights = dict(weights or {})
        """Of the scorers that ranked the lines."""
