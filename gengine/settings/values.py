"""Readers for plain values. Each takes what YAML, JSON, a flag or Python may give, and its own result."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, TypeVar

from gengine.errors import SpecError, likely_mend

T = TypeVar("T")
UNBOUNDED = 1_000_000
_RANGE = re.compile(r"(\d*)\s*(?:-|–|\.\.|to)\s*(\d*)")


class BadValue(SpecError):
    """`path` leads from the top of the spec to the value, so that a loader can name its line."""

    def __init__(self, problem: str, *path: str | int) -> None:
        super().__init__(problem, *path)
        self.problem, self.path = problem, path

    def __str__(self) -> str:
        return "".join(f"{step}: " for step in self.path if isinstance(step, str)) + self.problem


@contextmanager
def at(step: str | int) -> Iterator[None]:
    try:
        yield
    except BadValue as error:
        raise BadValue(error.problem, step, *error.path) from None


def shown(value: object) -> str:
    kinds: dict[type, str] = {dict: "a mapping", list: "a list"}
    return kinds.get(type(value)) or repr(value)[:60]


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | PurePath):
        raise BadValue(f"expected text or a number, not {shown(value)}")
    cleaned = " ".join(unicodedata.normalize("NFC", str(value)).split())
    if any(unicodedata.category(c) in ("Cc", "Cs") for c in cleaned):
        raise BadValue(f"{shown(value)} holds a control character")
    return cleaned


def number(value: object) -> float:
    try:
        result = float(text(value))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise BadValue(f"expected a number, not {shown(value)}")
    return result


def whole(value: object, low: int, high: int) -> int:
    exact = re.fullmatch(r"[-+]?\d{1,30}", text(value))
    result = int(exact.group()) if exact else number(value)
    if result != int(result) or not low <= result <= high:
        raise BadValue(f"expected a whole number from {low:,} to {high:,}, not {text(value)[:60]}")
    return int(result)


def choice(value: object, choices: Iterable[str], aliases: Mapping[str, str] | None = None) -> str:
    given = text(value).lower()
    given = (aliases or {}).get(given, given)
    if given not in choices:
        raise BadValue(f"{shown(text(value))} is not known; {likely_mend(given, choices)}")
    return given


def listed(value: object, read: Callable[[Any], T], limit: int) -> tuple[T, ...]:
    """A list, a single entry, or entries between commas."""
    if isinstance(value, str):
        value = [entry for entry in re.split(r"(?<!\d),|,(?!\d{3})", value) if entry.strip()]
    entries = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    entries = entries if isinstance(entries, list | tuple) else [entries]
    if len(entries) > limit:
        raise BadValue(f"{len(entries):,} entries; the limit is {limit:,}")
    results = []
    for index, entry in enumerate(entries):
        with at(index):
            results += [read(entry)] if entry != "" else []
    return tuple(results)


def pairs(value: object) -> dict[str, Any]:
    """A mapping, or `key=value` entries as flags give them."""
    if isinstance(value, Mapping):
        return {text(key): entry for key, entry in value.items()}
    entries = [entry.partition("=") for entry in listed(value, text, 1000)]
    if not all(equals for _, equals, _ in entries):
        raise BadValue(f"expected a mapping such as {{key: value}}, not {shown(value)}")
    if len(mapping := {key.strip(): entry for key, _, entry in entries}) < len(entries):
        raise BadValue("a key is given twice")
    return mapping


def weights_of(value: object, names: Iterable[str] | None = None) -> dict[str, float]:
    found = {}
    for key, entry in (pairs(value) if names is None else record(value, names, {"neighbors": "neighbours"})).items():
        with at(key):
            if abs(weight := number(entry)) > 1e9:
                raise BadValue("a weight must lie between -1e9 and 1e9")
            found["color" if key.lower() == "colour" else key] = weight
    return found


def flag(value: object) -> bool:
    words = {"yes": "true", "on": "true", "no": "false", "off": "false"}
    return value if isinstance(value, bool) else choice(value, ("true", "false"), words) == "true"


def record(value: object, keys: Iterable[str], aliases: Mapping[str, str] | None = None) -> dict[str, Any]:
    """A mapping with only these keys, in any letter case."""
    keys, found = list(keys), {}
    for given, entry in pairs(value).items():
        key = given.lower().replace("-", "_").replace(" ", "_")
        key = (aliases or {}).get(key, key)
        if key not in keys:
            raise BadValue(f"unknown key; {likely_mend(key, keys)}", given)
        if key in found:
            raise BadValue(f"{key} is given twice", given)
        found[key] = entry
    return found


@dataclass(frozen=True)
class Size:
    min: int = 0
    max: int = UNBOUNDED

    def miss(self, values: Any) -> Any:
        """How far each value lies outside the range. It takes a number or an array."""
        return (self.min - values) * (values < self.min) + (values - self.max) * (values > self.max)

    def __contains__(self, value: int) -> bool:
        return self.min <= value <= self.max

    def __str__(self) -> str:
        if self.min == self.max:
            return f"exactly {self.min}"
        if self.max == UNBOUNDED:
            return f"at least {self.min}"
        return f"{self.min} to {self.max}" if self.min else f"at most {self.max}"


def size(value: object) -> Size:
    """`8`, `4-8` or `{min: 4, max: 8}`."""
    if isinstance(value, Size):
        return value
    if isinstance(value, list | tuple) and len(value) == 2:
        value = {"min": value[0], "max": value[1]}
    elif not isinstance(value, Mapping):
        span = _RANGE.fullmatch(text(value))
        ends = span.groups() if span and not text(value).startswith("-") else (value, value)
        value = {key: end for key, end in zip(("min", "max"), ends, strict=True) if end != ""}
    ends_given = record(value, ("min", "max"))
    high = whole(ends_given.get("max", UNBOUNDED), 1, UNBOUNDED)
    low = whole(ends_given.get("min", 0), 0, UNBOUNDED)
    if low > high:
        raise BadValue(f"min ({low}) is above max ({high})")
    return Size(low, high)
