"""What a compression must meet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from gengine.lm.english.printed import folded_words
from gengine.settings.documents import read_settings
from gengine.settings.values import UNBOUNDED, BadValue, at, flag, listed, number, size, text, weights_of, whole

WEIGHTS = {"arcs": 1.0, "neighbours": 0.7, "importance": 10.0, "fluency": 2.5, "relevance": 25.0, "length": 0.0}
"""The defaults. With a budget, `length` weighs FILLING, so that the room is used."""
FILLING = 5.5
VERSION = 1
MAX_COUNT = 50
_ALIASES = {"include": "keep", "topic": "query", "max_characters": "max_chars"}
SpecLike = Mapping[str, Any] | str | PathLike[str] | None


@dataclass(frozen=True)
class CompressionSpec:
    version: int = VERSION
    max_words: int | None = None
    max_chars: int | None = None
    ratio: float | None = None
    keep: tuple[str, ...] = ()
    query: str = ""
    count: int = 1
    guards: bool = True
    weights: dict[str, float] = field(default_factory=dict)
    model: Path | None = None

    @property
    def has_budget(self) -> bool:
        return bool(self.max_words or self.max_chars or self.ratio)

    def limits(self, source: str) -> tuple[int, int]:
        """The most words and characters for this text."""
        by_ratio = int(self.ratio * len(folded_words(source)) + 1e-9) if self.ratio else UNBOUNDED
        return min(self.max_words or UNBOUNDED, by_ratio), self.max_chars or UNBOUNDED


def load_compression_spec(spec: SpecLike = None, /, **overrides: Any) -> CompressionSpec:
    """`words: {max: 8}` and `characters: {max: 60}` are read as in a spec for generation."""
    with read_settings(spec, overrides, _READERS, _ALIASES) as settings:
        values = {}
        for key, value in settings.with_a_value.items():
            with at(key):
                values[key] = _READERS[key](value)
        for shared, own in (("words", "max_words"), ("characters", "max_chars")):
            if shared in values:
                values.setdefault(own, values.pop(shared))
        if "model" in values and settings.folder and overrides.get("model") is None:
            values["model"] = settings.folder / values["model"]
        return CompressionSpec(**values)


def _ratio(value: object) -> float:
    ratio = number(text(value).removesuffix("%")) / (100 if text(value).endswith("%") else 1)
    if not 0 < ratio <= 1:
        raise BadValue(f"expected the share of words to keep, above 0 and up to 1, not {text(value)}")
    return ratio


def _ceiling(value: object) -> int:
    if size(value).min:
        raise BadValue("a compression takes only a ceiling, such as {max: 8}")
    return size(value).max


_READERS: dict[str, Any] = {
    "version": lambda value: whole(value, 1, VERSION),
    "max_words": lambda value: whole(value, 1, UNBOUNDED),
    "max_chars": lambda value: whole(value, 1, UNBOUNDED),
    "words": _ceiling,
    "characters": _ceiling,
    "ratio": _ratio,
    "keep": lambda value: listed(value, text, 1_000),
    "query": lambda value: " ".join(listed(value, text, 1_000)),
    "count": lambda value: whole(value, 1, MAX_COUNT),
    "guards": flag,
    "weights": lambda value: weights_of(value, WEIGHTS),
    "model": lambda value: Path(text(value)).expanduser(),
}
