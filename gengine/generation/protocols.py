"""What the writer and a source of lines know of each other."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.results import Line
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Floats, Ints
from gengine.search import Solutions


@dataclass(frozen=True)
class Round:
    page: int
    notes: list[str]
    """What the user should be told. A source may add to it."""
    reuse_penalty: Floats
    """For each word of the lexicon, what it costs to use it yet again."""
    finalists: Callable[[Lines, Floats, int], Ints]
    """Of finished lines and their scores, the rows worth the final stage, with at most so many of one family."""


class Source(Protocol):
    """One kind of search for lines. To add one, write such a class and list it in `sources.py`."""

    name: str
    invents: ClassVar[bool]
    """Whether its words are gengine's own choice, and not someone's draft."""
    turns: Collection[int]
    """The rounds of a page in which it searches, from 0. Empty if the spec has no use for it."""

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, blanks: Lines) -> None:
        """`blanks` has a line of gaps for each length that might work, the most natural first."""

    def search(self, this_round: Round) -> Solutions[Any] | None:
        """Lines that meet the rules, or None if it has nothing more to try for this page."""


class Author(Protocol):
    """Whatever answers a whole spec: the writer, or one that puts poems or a chat model's drafts through it."""

    shortfall: str | None
    notes: list[str]
    weights: dict[str, float]

    def pages(self) -> Iterator[list[Line]]: ...
