"""Sets up and runs one open-text search."""

from collections import Counter
from typing import Any

import numpy as np

from gengine.generation.open_text.guides import Freshness, Grammar, NewArcs, NextWord, Pace
from gengine.generation.open_text.lookahead import Lookahead
from gengine.generation.open_text.space import OpenTextSpace
from gengine.generation.request import Request
from gengine.lm.lines import Lines
from gengine.scorers.fluency import Fluency
from gengine.scorers.sounds import Echo
from gengine.search import Battery, beam_search
from gengine.search.arrays import Floats, Ints

_LENGTHS = 3
_DRY_RUNS_BEFORE_LENIENCE = 2
_WEIGHTS = {"grammar": 0.8, "arcs": 0.8, "fluency": 1.1}
_APPEAL = 1.5


class OpenTextSearch:
    def __init__(self, request: Request, outlines: Lines) -> None:
        given = outlines.length - outlines.gaps + request.rules.room.needed(outlines.owed)
        strain = 0.15 * np.abs(outlines.length - np.maximum(6, np.minimum(2 * given + 2, given + 7)) - 0.1)
        for total in request.rules.totals:
            strain -= Pace(total).score(outlines)
        self._request, self._outlines = request, outlines.take(np.argsort(strain, kind="stable"))
        self._lookahead: Lookahead | None = None
        self._dry_runs = 0
        self.lengths = self._outlines.length
        """The possible numbers of words, the most natural first."""

    def run(self, appeal: Floats, beam: int, lap: int, removed: Counter[str]) -> tuple[Lines, Ints]:
        """Whole lines, and the strand of each. Each `lap` gives others."""
        request = self._request
        neural = "neural" in request.weights
        count = int(np.clip(request.spec.count * (4 if neural else 2) // 3, 3, 24))
        strands = self._strands(count, lap)
        if self._lookahead is None or self._dry_runs == _DRY_RUNS_BEFORE_LENIENCE:
            self._lookahead = Lookahead(request, lenient=self._dry_runs > 0)
        # With only a word or two to choose, all the variety has to come from those.
        spread = 5 if strands.gaps.max() <= 2 else 1
        space = OpenTextSpace(request, strands, self._lookahead, _APPEAL * appeal, 4 + beam // 8, spread)
        flavour = min(0.5 + 0.2 * lap, 1.5)
        fluency = request.scorers.get("fluency")
        guides: dict[str, Any] = {
            "fluency": NextWord(fluency if isinstance(fluency, Fluency) else Fluency(request.goals)),
            "grammar": Grammar(),
            "arcs": NewArcs(request),
            "freshness": Freshness(request, _APPEAL * appeal, flavour, (request.spec.seed + lap * 7919) % 2**63),
            **{f"pace {at}": Pace(total) for at, total in enumerate(request.rules.totals)},
            **{name: scorer for name, scorer in request.scorers.items() if isinstance(scorer, Echo)},
        }
        weights = _WEIGHTS | {
            name: 2 * weight for name, weight in request.weights.items() if isinstance(guides.get(name), Echo)
        }
        width = max(beam * 2 // count, beam // 6, 2) * (1 + min(lap, 2) * (request.spec.count <= 20))
        # Every line in the beam costs a neural model a pass.
        width = max(beam // count, 2) if neural else width
        found = beam_search(
            space, Battery(guides, weights), [*request.rules.all, request.rules.room], width=width * spread
        )
        removed += found.removed
        self._dry_runs += not len(found)
        best = found.batch.take(found.best(spread * max(3, min(request.spec.count, 200) // count + 2)))
        best = best.take(best.forced == best.forced.min(initial=99))
        return best.as_lines(), best.strand

    def _strands(self, count: int, lap: int) -> Lines:
        """Outlines of the most natural lengths, several of each."""
        strands = self._outlines.take(
            (np.arange(count) + lap * count) % min(_LENGTHS + min(lap, 5), len(self._outlines))
        )
        width = strands.length.max()
        return Lines(
            strands.group,
            strands.words[:, :width],
            strands.marks[:, :width],
            strands.length,
            strands.owed,
            strands.skeletons,
        )
