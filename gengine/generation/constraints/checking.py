"""Finds the hard constraints that someone's text breaks, and by how much."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.constraints.rules import Rules
from gengine.generation.constraints.sizes import size_fault
from gengine.generation.spec.wording import NearRepeats, holds
from gengine.lm.english.printed import signed
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.syntax.word_trees import words_and_marks
from gengine.runtime.arrays import Floats

_MAX_PRONUNCIATIONS = 512


class Checker:
    """The brief must have been given the texts, so that its lexicon has their words."""

    def __init__(self, brief: Brief, rules: Rules) -> None:
        self._brief, self._rules, self._unlike = brief, rules, NearRepeats(brief.spec.unlike)
        self.on_words = [rule for rule in rules.of_spec if rule.name != "characters"]
        """The rules that a row of word numbers can be held to."""

    def violations(self, text: str) -> list[str]:
        line, lexicon = self.as_line(text), self._brief.lexicon
        broken = [rule for rule in self.on_words if rule.name != "exclude" and not rule.allows(line)[0]]
        return [*self.text_violations(text), *(f"{rule.name}: {rule.fault(line, lexicon)}" for rule in broken)]

    def text_violations(self, text: str) -> Iterator[str]:
        spec = self._brief.spec
        yield from (f"include: lacks {entry}" for entry in spec.include if not holds(text, entry))
        if excluded := self._rules.exclusion.found_in(text):
            yield f"exclude: has {excluded}"
        if self._unlike.nearly_repeats(text):
            yield "unlike: repeats one of those lines, or all but a word of it"
        if spec.characters and (width := self.width(text)) not in spec.characters:
            yield f"characters: {size_fault(width, spec.characters, 'character')}"
        yield from (f"{rule.name}: the function says no" for rule in self._rules.custom if not rule.function(text))

    def width(self, text: str) -> int:
        """A placeholder is as wide as its sample."""
        lexicon = self._brief.lexicon
        words = (self._brief.pronunciations[word][0] for word in words_and_marks(text, signed)[0] if "{" in word)
        return len(text) + sum(int(lexicon.trait("characters")[word]) - len(lexicon.text(word)) for word in words)

    def as_line(self, text: str) -> Lines:
        """One way to pronounce a text must meet all the constraints on sound. This is the way that comes nearest."""
        words, marks = words_and_marks(text, signed)
        # In a line of capitals, `TO` is first of all a word, and only then initials.
        ways = [self._brief.numbers_of(word)[:: -1 if text.isupper() and len(word) == 2 else 1] for word in words]
        rows = np.array(list(islice(product(*ways), _MAX_PRONUNCIATIONS)))
        zeros = np.zeros(len(rows), dtype=int)
        lines = Lines(zeros, rows, np.tile(marks, (len(rows), 1)), zeros + len(words), zeros)
        return lines.take(np.array([self.excess(lines).argmin()])) if len(lines) > 1 else lines

    def excess(self, lines: Lines) -> Floats:
        return sum((rule.excess(lines) for rule in self.on_words), np.zeros(len(lines)))
