"""Sets up and runs the open-text searches of one brief."""

from collections.abc import Collection
from dataclasses import replace
from typing import ClassVar

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.open_text.coherence import CoherenceSteps
from gengine.generation.open_text.guides import Exploration, GrammarPath, NextWord, Pace, Relevance, Reuse
from gengine.generation.open_text.hypotheses import Prefixes
from gengine.generation.open_text.lookahead import Lookahead
from gengine.generation.open_text.proposals import Proposer, Successions
from gengine.generation.open_text.space import OpenTextSpace
from gengine.generation.protocols import Round
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Floats, Ints
from gengine.search import Battery, Scorer, Solutions, beam_search

_LENGTHS = 3
_EFFORT_PER_BEAM, _EFFORT_PER_COLUMN = 380, 25
_DRY_RUNS_BEFORE_LENIENCE = 2
_MOST_BLANKS = 24
# What a word near the topic gains among the proposals.
_NUDGE = 0.3
# How much stronger the noise is on the first words, where the blanks have to part ways.
_OPENING_NOISE, _NOISE_UNDER_INITIALS = (2.0, 2.0), (20.0, 14.0)
_BLANKS_PER_LINE = 2 / 3


class OpenTextSource:
    """A search fills several blanks at once. Each has its own length and noise, so that their lines differ."""

    name = "open"
    invents: ClassVar[bool] = True
    turns: Collection[int] = (4, 6, 7)

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, blanks: Lines) -> None:
        self._brief, self._rules, self._printer, self._battery, self._blanks = brief, rules, printer, battery, blanks
        self._lookahead: Lookahead | None = None
        self._restart = self._dry_runs = self._effort = 0
        self._page = -1
        # Unless the form is strict, even a poor pattern's child reads better, so open text waits until those run out.
        is_strict = rules.at_position or rules.anywhere or rules.meter or any(total.size.min for total in rules.totals)
        first = 2 if battery.weight("neural") else 0 if is_strict or rules.template else 1
        self.turns = () if rules.surroundings.model is not None else tuple(self.turns)[first:]

    def search(self, this_round: Round) -> Solutions[Prefixes] | None:
        spec = self._brief.spec
        if this_round.page != self._page:
            # Effort is counted in rows extended, so that it is the same on any machine.
            self._page, self._effort = this_round.page, _EFFORT_PER_BEAM * spec.beam * max(min(spec.count, 50) // 10, 1)
        blanks = self._next_blanks()
        # With only a word or two to choose, all the variety has to come from those.
        spread = 5 if blanks.gaps.max() <= 2 else 1
        rows = int(blanks.gaps.sum() * (1 + 0.7 * np.bitwise_count(blanks.owed[0])))
        affordable = max(self._effort // 2 // max(rows, 1), self._restart == 0)
        if (width := min(spread * self._width(len(blanks)), affordable)) < 1:
            return None
        self._effort -= rows * width + _EFFORT_PER_COLUMN * int(blanks.length.max())
        per_blank = spread * max(3, min(spec.count, 200) // len(blanks) + 2)
        is_dry = True

        def finalists(lines: Prefixes, scores: Floats) -> Ints:
            nonlocal is_dry
            is_dry, least_forced = False, np.flatnonzero(lines.forced == lines.forced.min())
            return least_forced[this_round.finalists(lines.take(least_forced), scores[least_forced], per_blank)]

        space, battery = self.pose(blanks, this_round.reuse_penalty, 4 + spec.beam // 8, spread)
        found = beam_search(space, battery, [*self._rules.all, self._rules.room], width=width, finalists=finalists)
        self._restart, self._dry_runs = self._restart + 1, self._dry_runs + is_dry
        return found

    def pose(
        self, blanks: Lines, reuse_penalty: Floats, breadth: int, spread: int = 1
    ) -> tuple[OpenTextSpace, Battery[Prefixes]]:
        """The space of one search, and the brief's battery with the guides for it."""
        brief, rules, battery = self._brief, self._rules, self._battery
        if self._lookahead is None or self._dry_runs == _DRY_RUNS_BEFORE_LENIENCE:
            self._lookahead = Lookahead(brief, rules, self._printer.ending, lenient=self._dry_runs > 0)
        strength = min(0.5 + 0.2 * self._restart, 1.5)
        # Under initials one opening is far the likeliest, and every blank would take it.
        opening_noise = _NOISE_UNDER_INITIALS if brief.spec.initials else _OPENING_NOISE
        guides: dict[str, Scorer[Prefixes]] = {
            "fluency": NextWord(brief.goals),
            "grammar": GrammarPath(),
            "pace": Pace(rules.totals),
            "exploration": Exploration(brief.lexicon, brief.spec.seed % 2**63, strength, opening_noise),
            "reuse": Reuse(reuse_penalty),
            "relevance": Relevance(brief.goals),
        }
        if battery.weight("coherence") and brief.lexicon.pack.layers[0].store.has("recurrent"):
            guides["coherence"] = CoherenceSteps(brief.goals)
        nudge = np.float32(_NUDGE) * (brief.goals.shows_the_topic & brief.goals.topic_is_unnamed)
        proposers: list[Proposer] = [Successions(brief, rules, battery, reuse_penalty - nudge, spread)]
        start = Prefixes.of(blanks, self._restart * _MOST_BLANKS)
        space = OpenTextSpace(brief, rules, self._printer, battery, start, self._lookahead, proposers, breadth * spread)
        return space, battery.guided(guides)

    def _width(self, blanks: int) -> int:
        spec = self._brief.spec
        widening = 1 + min(self._restart, 2) if spec.count <= 20 else 1
        return max(spec.beam * 2 // blanks, spec.beam // 6, 2) * widening

    def _next_blanks(self) -> Lines:
        """The most natural lengths, several times each. After a dry run, a few wide beams do better than many."""
        count = int(np.clip(self._brief.spec.count * _BLANKS_PER_LINE, 3, _MOST_BLANKS))
        rows = np.arange(_LENGTHS) if self._dry_runs else np.arange(count) + self._restart * count
        blanks = self._blanks.take(rows % min(_LENGTHS + min(self._restart, 5), len(self._blanks)))
        width = blanks.length.max()
        return replace(blanks, words=blanks.words[:, :width], marks=blanks.marks[:, :width])
