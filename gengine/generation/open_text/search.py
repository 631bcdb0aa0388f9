"""Sets up and runs one open-text search."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from gengine.generation.open_text.guides import Freshness, Grammar, NewArcs, NextWord, Pace
from gengine.generation.open_text.lookahead import Lookahead
from gengine.generation.open_text.space import OpenTextSpace
from gengine.generation.open_text.state import OpenLines
from gengine.generation.request import Request
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Floats, Ints
from gengine.scorers.generation.fluency import Fluency
from gengine.scorers.generation.sounds import Echo
from gengine.search import Battery, beam_search

_LENGTHS = 3
_EFFORT_PER_BEAM, _EFFORT_PER_COLUMN = 380, 25
_DRY_RUNS_BEFORE_LENIENCE = 2
_WEIGHTS = {"grammar": 0.8, "arcs": 0.8, "fluency": 1.1}
_APPEAL = 1.5


class OpenTextSearch:
    def __init__(self, request: Request, outlines: Lines, beam: int) -> None:
        given = outlines.length - outlines.gaps + request.rules.room.needed(outlines.owed)
        strain = 0.15 * np.abs(outlines.length - np.maximum(6, np.minimum(2 * given + 2, given + 7)) - 0.1)
        for total in request.rules.totals:
            strain -= Pace(total).score(outlines)
        self._request, self._outlines = request, outlines.take(np.argsort(strain, kind="stable"))
        self._lookahead: Lookahead | None = None
        self._dry_runs, self._beam = 0, beam
        self.renew_effort()
        self.lengths = self._outlines.length
        """The possible numbers of words, the most natural first."""

    def renew_effort(self) -> None:
        """Allow the work for one more page, counted in rows extended so that it is the same on any machine."""
        self._effort = _EFFORT_PER_BEAM * self._beam * max(min(self._request.spec.count, 50) // 10, 1)

    def run(self, appeal: Floats, lap: int, removed: Counter[str]) -> tuple[Lines, Ints] | None:
        """Whole lines and the strand of each, or None if the effort is spent. Each `lap` gives other lines."""
        request, beam, neural = self._request, self._beam, "neural" in self._request.weights
        count = int(np.clip(request.spec.count * (4 if neural else 2) // 3, 3, 24))
        # After a dry run, a few wide beams do better than many narrow ones.
        count = min(count, _LENGTHS) if self._dry_runs else count
        strands = self._strands(count, lap)
        # With only a word or two to choose, all the variety has to come from those.
        spread = 5 if strands.gaps.max() <= 2 else 1
        width = max(beam * 2 // count, beam // 6, 2) * (1 + min(lap, 2) * (request.spec.count <= 20))
        # Every line in the beam costs a neural model a pass.
        width = spread * (max(beam // count, 2) if neural else width)
        rows = int(strands.gaps.sum() * (1 + 0.7 * np.bitwise_count(strands.owed[0])))
        width = min(width, max(self._effort // 2 // max(rows, 1), not lap))
        if width < 1:
            return None
        self._effort -= rows * width + _EFFORT_PER_COLUMN * int(strands.length.max())

        if self._lookahead is None or self._dry_runs == _DRY_RUNS_BEFORE_LENIENCE:
            self._lookahead = Lookahead(request, lenient=self._dry_runs > 0)
        space = OpenTextSpace(request, strands, self._lookahead, _APPEAL * appeal, 4 + beam // 8, spread)
        found = beam_search(space, self._guides(appeal, lap), [*request.rules.all, request.rules.room], width=width)
        removed += found.removed
        self._dry_runs += not len(found)
        best = found.batch.take(found.best(spread * max(3, min(request.spec.count, 200) // count + 2)))
        best = best.take(best.forced == best.forced.min(initial=99))
        return best.as_lines(), best.strand

    def _guides(self, appeal: Floats, lap: int) -> Battery[OpenLines]:
        request, flavour = self._request, min(0.5 + 0.2 * lap, 1.5)
        fluency = request.scorers.get("fluency")
        echoes = {name: scorer for name, scorer in request.scorers.items() if isinstance(scorer, Echo)}
        guides: dict[str, Any] = {
            "fluency": NextWord(fluency if isinstance(fluency, Fluency) else Fluency(request.goals)),
            "grammar": Grammar(),
            "arcs": NewArcs(request),
            "freshness": Freshness(request, _APPEAL * appeal, flavour, (request.spec.seed + lap * 7919) % 2**63),
            **{f"pace {at}": Pace(total) for at, total in enumerate(request.rules.totals)},
        }
        return Battery(guides | echoes, _WEIGHTS | {name: 3 * request.weights[name] for name in echoes})

    def _strands(self, count: int, lap: int) -> Lines:
        """Outlines of the most natural lengths, several of each."""
        strands = self._outlines.take(
            (np.arange(count) + lap * count * (not self._dry_runs)) % min(_LENGTHS + min(lap, 5), len(self._outlines))
        )
        width = strands.length.max()
        return replace(strands, words=strands.words[:, :width], marks=strands.marks[:, :width])
