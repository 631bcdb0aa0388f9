"""What generation and scoring return."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from html import escape
from statistics import fmean
from typing import Any

from gengine import __version__
from gengine.runtime.arrays import Floats
from gengine.scorers.registry import PROVENANCE
from gengine.search.battery import Battery

_ROWS_SHOWN = 100


@dataclass(frozen=True, repr=False)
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
    """Which search wrote it: `draft`, `repair`, `pattern`, `open` or `neural`. None for a line that was only scored."""
    provenance: float = 0
    """The part of `score` that rests on how the line was made. A line that was only scored has none."""
    draft: str | None = None
    """The draft that it is, or that it was mended from."""
    changes: tuple[tuple[str, str], ...] = ()
    """The old and the new words of each edit of that draft."""
    weak: bool = False
    """Whether it is unlikely to be usable as it stands."""
    parts: dict[str, str] = field(default_factory=dict)
    """For a form such as a search ad, each line by its label."""
    seed: int | None = None
    version: str = __version__
    """With the spec and the seed, this is what it takes to get the line again."""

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

    def to_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        changes = [{"old": old, "new": new} for old, new in self.changes]
        return asdict(self) | {"violations": list(self.violations), "changes": changes, "text_score": self.text_score}

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        breaks = f", violations={self.violations!r}" if self.violations else ""
        return f"Line({self.text!r}, score={self.score:.2f}{breaks})"


class Results(list[Line]):
    """Lines, best first."""

    def __init__(
        self,
        lines: Iterable[Line],
        shortfall: str | None = None,
        notes: Iterable[str] = (),
        weights: Mapping[str, float] | None = None,
        seed: int = 0,
        chat: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(lines)
        self.shortfall = shortfall
        """Why there are fewer lines than were asked for, if there are."""
        self.notes = list(notes)
        """What the user should know, such as a guessed pronunciation."""
        self.weights = dict(weights or {})
        """Of the scorers that ranked the lines."""
        self.seed, self.version = seed, __version__
        self.chat = chat and dict(chat)
        """What a chat model was asked for: its `rounds`, `prompt_tokens` and `completion_tokens`."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        return {"lines": [line.to_dict() for line in self], **vars(self)}

    def _repr_html_(self) -> str:
        """A table, for a notebook."""
        rows = "".join(
            f"<tr><td>{rank}</td><td>{line.score:.2f}</td>"
            f'<td style="text-align: left; white-space: pre-line">{escape(line.text)}</td><td>{line.source}</td></tr>'
            for rank, line in enumerate(self[:_ROWS_SHOWN], 1)
        )
        more = [f"and {len(self) - _ROWS_SHOWN:,} more"] if len(self) > _ROWS_SHOWN else []
        notes = "".join(f"<p>{escape(note)}</p>" for note in [*more, *self.notes, self.shortfall] if note)
        # The classes keep a notebook from reading two prices as a formula.
        table = f"<table><tr><th>#</th><th>score</th><th>line</th><th>source</th></tr>{rows}</table>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'
