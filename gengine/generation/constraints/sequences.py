"""Constraints that follow a line from left to right, keeping the set of places reached as bits of an integer."""

import numpy as np

from gengine.generation.constraints.base import Rule
from gengine.generation.spec.keys import FEET, MAX_METER_SYLLABLES, beats_of, optional_beats
from gengine.generation.spec.template import ONE, SOME, Template
from gengine.lm.english.grammar import MARKS
from gengine.lm.english.traits import spelling_of
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.tables import GAP, PAD
from gengine.runtime.arrays import Array, Bools, Ints
from gengine.settings.values import Size


class Meter(Rule):
    """Bit n says that the line can have reached the meter's nth syllable. A named meter may stop anywhere."""

    name = "meter"

    def __init__(self, meter: str, syllables: Size | None, lexicon: Lexicon, allowed: Bools, may_end: Bools) -> None:
        """`may_end` marks the words that can be last, which a rhyme may cut down to a few shapes."""
        late, early = optional_beats(meter)
        whole = meter.count("x") + meter.count("/")
        ends = (syllables or Size()) if meter in FEET else Size(whole - early, whole)
        self.length, last = Size(ends.min - late, ends.max), min(ends.max, MAX_METER_SYLLABLES)
        self._ends = np.uint64(sum(1 << at for at in range(min(ends.min, last + 1), last + 1)))
        self._entries, self._last = np.arange(late + 1, dtype=np.uint64), ends.max
        """The syllables on which a line may start."""
        self._syllables = np.minimum(lexicon.trait("syllables"), 63).astype(np.uint64)
        shapes, shape_of = np.unique(
            lexicon.trait("stressed").astype(np.uint32) << 16 | lexicon.trait("unstressed"), return_inverse=True
        )
        self._beats = beats = beats_of(meter)
        starts = [
            sum(1 << at for at in range(last + 1) if not (shape >> 16 & ~(beats >> at) or shape & 0xFFFF & beats >> at))
            for shape in shapes.tolist()
        ]
        self.starts = np.array(starts, dtype=np.uint64)[shape_of]
        """For each word, the syllables on which it can start."""
        self.starts &= np.uint64((2 << last) - 1) >> self._syllables
        self._in_gap, self._in_last_gap = self._shapes(allowed), self._shapes(allowed & may_end)

    def _shapes(self, words: Bools) -> tuple[Array, Array]:
        """The numbers of syllables that these words have, and where a word of each number can start."""
        words = words & (self._syllables > 0)
        starts = np.zeros(64, dtype=np.uint64)
        np.bitwise_or.at(starts, self._syllables[words].astype(int), self.starts[words])
        return np.flatnonzero(starts).astype(np.uint64)[:, None], starts[starts > 0, None]

    def _clashes(self, lines: Lines) -> Array:
        """How many words are off the beat, for each of the entries."""
        sizes = self._syllables[lines.words]
        offsets = np.minimum(sizes.cumsum(axis=1) - sizes + self._entries[:, None, None], 63)
        return ((self.starts[lines.words] >> offsets & np.uint64(1) == 0) & lines.filled).sum(axis=2)

    def excess(self, lines: Lines) -> Array:
        # One syllable more or less puts all the later words off the beat.
        return np.maximum(np.sqrt(self._clashes(lines).min(axis=0)), ~self.allows(lines))

    def fault(self, line: Lines, lexicon: Lexicon) -> str:
        syllable, entry = 0, int(self._clashes(line)[:, 0].argmin())
        for word in line.words[0].tolist():
            for at in range(min(int(self._syllables[word]), 16, self._last - entry - syllable)):
                on_the_beat = self._beats >> (entry + syllable + at) & 1
                if lexicon.trait("unstressed" if on_the_beat else "stressed")[word] >> at & 1:
                    wanted = "stressed" if on_the_beat else "unstressed"
                    return f"syllable {syllable + at + 1} should be {wanted}, and in {lexicon.text(word)} it is not"
            syllable += int(self._syllables[word])
        return "has too many syllables for it" if syllable >= self.length.min else "has too few syllables for it"

    def continues(self, written: Ints, rows: Ints, words: Ints) -> Bools:
        """Whether each word can come next after that row of `written`, which has no gaps."""
        offsets = np.minimum(self._syllables[written].sum(axis=1), 63)
        return self.starts[words] >> offsets[rows] & self._start > 0

    @property
    def _start(self) -> np.uint64:
        return np.uint64((1 << len(self._entries)) - 1)

    @property
    def may_close(self) -> Bools:
        """The words whose stresses suit the end of a line."""
        return self.starts << self._syllables & self._ends > 0

    def allows(self, batch: Lines) -> Bools:
        reached = np.full(len(batch), self._start)
        for column, words in enumerate(batch.words.T[: batch.length.max(initial=0)], 1):
            after = (reached & self.starts[words]) << self._syllables[words]
            last = batch.length == column
            for here, (sizes, starts) in ((~last, self._in_gap), (last, self._in_last_gap)):
                if len(gaps := np.flatnonzero(here & (words == GAP))):
                    after[gaps] = np.bitwise_or.reduce((reached[gaps] & starts) << sizes, axis=0)
            reached = after
        return reached & self._ends > 0


class TemplateRule(Rule):
    """Bit n says that the line so far can match the template's first n pieces."""

    name = "template"

    def __init__(self, template: Template, lexicon: Lexicon) -> None:
        pieces, spelling = template.pieces, lexicon.trait("spelling")
        self._shown = " ".join(piece.text + MARKS[piece.mark] for piece in pieces)
        self._end = 1 << len(pieces)
        self._stretching = sum(1 << at for at, piece in enumerate(pieces) if piece.text == SOME)
        self._word_fits = np.zeros(len(lexicon), dtype=np.int64)
        self._mark_fits = np.zeros(len(MARKS), dtype=np.int64)
        for at, piece in enumerate(pieces):
            spelled = np.isin(spelling, [spelling_of(text) for text in template.spellings(at)])
            self._word_fits[slice(None) if piece.text in (ONE, SOME) else spelled] |= 1 << at
            # The closing mark is the printer's to set, and an ellipsis may end on any mark.
            free = at == len(pieces) - 1 or (not piece.mark and SOME in (piece.text, pieces[at + 1].text))
            self._mark_fits[slice(None) if free else piece.mark] |= 1 << at
        self._word_fits[GAP] = -1

    def fault(self, line: Lines, lexicon: Lexicon) -> str:
        return f"does not fit {self._shown}"

    def allows(self, batch: Lines) -> Bools:
        # Open text sets each mark as it reaches it; a pattern's are fixed from the start.
        decided = batch.marks_decided
        reached = np.ones(len(batch), dtype=np.int64)
        for column in range(batch.length.max(initial=0)):
            words = batch.words[:, column]
            fits = self._word_fits[words] & np.where(column < decided, self._mark_fits[batch.marks[:, column]], -1)
            reached = np.where(words == PAD, reached, (reached & fits) << 1 | reached & self._stretching)
        return reached & self._end > 0
