"""A brief's hard constraints, and the views of them that prune proposals."""

from dataclasses import dataclass

import numpy as np

from gengine.generation.constraints.base import Rule, TextRule
from gengine.generation.constraints.screen import Screen
from gengine.generation.constraints.sequences import Meter, TemplateRule
from gengine.generation.constraints.sizes import Room, Total, WordCount
from gengine.generation.constraints.surroundings import Surroundings
from gengine.generation.constraints.words import Articles, WordRule
from gengine.generation.spec.wording import Exclusion
from gengine.runtime.arrays import Bools, Ints


@dataclass(frozen=True)
class Rules:
    anywhere: list[WordRule]
    at_position: list[WordRule]
    word_counts: list[WordCount]
    totals: list[Total]
    meter: Meter | None
    template: TemplateRule | None
    room: Room
    articles: Articles
    custom: list[TextRule]
    screen: Screen
    """Binds only the lines that gengine writes."""
    surroundings: Surroundings
    exclusion: Exclusion
    allowed: Bools
    """The words that break no rule wherever they stand."""
    usable: Bools
    """The words that the engine may bring in by itself."""
    scarce: dict[int, Ints]
    """For each position rule that only a few words meet, such as a hard rhyme: those words, names too."""

    @property
    def of_spec(self) -> list[Rule]:
        sequences: list[Rule] = [rule for rule in (self.meter, self.template) if rule]
        return [*self.anywhere, *self.at_position, *self.word_counts, *self.totals, *sequences]

    @property
    def all(self) -> list[Rule]:
        return [*self.of_spec, self.articles, self.screen, *self.custom]

    def rules_at(self, column: int, length: int) -> tuple[int, ...]:
        """Indices in `at_position`."""
        return tuple(at for at, rule in enumerate(self.at_position) if rule.position in (column + 1, column - length))

    def fits_position(self, words: Ints, column: Ints, length: Ints) -> Bools:
        """For arrays that broadcast together: whether each word may stand in that column of so long a line."""
        fits = np.ones(np.broadcast(words, column, length).shape, dtype=bool)
        for rule in self.at_position:
            fits &= rule.allowed[words] | ((column + 1 != rule.position) & (column - length != rule.position))
        return fits
