"""The public functions of generation."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, Protocol

from gengine.generation.battery import Functions
from gengine.generation.poems import PoemWriter
from gengine.generation.results import Line, Results
from gengine.generation.spec import Spec, SpecLike, load_spec
from gengine.generation.writer import Writer


class Author(Protocol):
    shortfall: str | None
    notes: list[str]
    weights: dict[str, float]

    def pages(self) -> Iterator[list[Line]]: ...


def author_for(spec: Spec, scorers: Functions | None = None) -> Author:
    return PoemWriter(spec, scorers or {}) if spec.lines else Writer(spec, scorers or {})


def ranked(author: Author) -> Results:
    lines = sorted(chain.from_iterable(author.pages()), key=lambda line: -line.score)
    return Results(lines, author.shortfall, author.notes, author.weights)


def generate(spec: SpecLike = None, *, scorers: Functions | None = None, **keys: Any) -> Results:
    """Ranked lines that meet every hard constraint of a spec: a path, a mapping, a `Spec`, or keywords alone.

    Keywords replace the spec's own keys. `scorers` adds functions of a line; higher is better, and each weighs 1
    unless `weights` says otherwise. Raises `SpecError`, `Unsatisfiable` or `NotFound` rather than return nothing.
    """
    return ranked(author_for(load_spec(spec, **keys), scorers))


def iter_generate(spec: SpecLike = None, *, scorers: Functions | None = None, **keys: Any) -> Iterator[Line]:
    """The lines of `generate` as they are found, in pages of fifty, each page best first."""
    return chain.from_iterable(author_for(load_spec(spec, **keys), scorers).pages())
