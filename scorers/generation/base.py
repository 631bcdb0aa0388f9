"""What a scorer of lines may offer, besides its value."""

from dataclasses import dataclass

from gengine.lm.hypotheses.lines import Lines, Swaps
from gengine.runtime.arrays import Array, Bools, Floats, Ints
from gengine.scorers.generation.goals import Goals
from gengine.search import Scorer

PER_DECADE = 1 / 6
"""What a scorer that sums log10 odds gives for one. An ordinary line then has a value of about one unit."""
SOFT_GOAL = 3.2
"""The `must_show` of something that a spec asks for by name."""


@dataclass(frozen=True, eq=False)
class Echo:
    """Two words echo if they share a sound and are not the same. Each array is over the lexicon."""

    sound: Array
    """0 for a word that takes no part."""
    identity: Array

    def between(self, words: Ints, others: Ints) -> Bools:
        """Whether each word echoes any of its row of `others`."""
        sound, identity = self.sound[words, None], self.identity[words, None]
        return ((self.sound[others] == sound) & (self.identity[others] != identity)).any(axis=1) & (sound[:, 0] > 0)


class LineScorer(Scorer[Lines]):
    """Scores whole or partial lines. Each subclass states its range."""

    is_provenance = False
    """Whether it applies only to a generated line."""
    measures_soundness = False
    """Whether it says if a line is good English, whatever the spec's goals."""
    must_show = 0.0
    """How much less sound a line counts if its value is too low for a reader to notice."""
    inherited = 0.0
    """About how much of a pattern's own value is left once words are swapped in."""
    echo: Echo | None = None
    """The pairs of words that it rewards, so that they can be proposed."""
    opaque = False
    """Whether nothing but trying tells which lines it likes."""
    slow = False
    """Whether a round of it takes seconds."""

    def __init__(self, goals: Goals) -> None:
        self.goals, self.lexicon = goals, goals.lexicon

    def finish(self, batch: Lines, values: Floats) -> Floats:
        """The search had a source's own view of a line. This is the line as read from its text."""
        return self.score(batch)

    def word_scores(self) -> Floats | None:
        """About what each word of the lexicon would add to a line's value. It steers the proposals."""
        return None

    def swap_scores(self, swaps: Swaps) -> Floats | float:
        """About what each word would add by taking the place of that word of a pattern."""
        return 0
