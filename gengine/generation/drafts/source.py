"""Two sources: the drafts that meet the spec as they are, and those that can be mended."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.drafts.mending import Mender, Repair
from gengine.generation.protocols import Round
from gengine.lm.hypotheses.lines import Lines
from gengine.runtime.arrays import Array, Floats
from gengine.scorers.generation.provenance import trust_in
from gengine.search import Solutions

_MOST_NOTES = 5


@dataclass(frozen=True)
class DraftLines(Lines):
    repairs: Array

    def printed(self, row: int) -> str:
        return str(self.repairs[row].text)

    @property
    def trust(self) -> Floats:
        return np.array([trust_in(bool(repair.changes), repair.cost) for repair in self.repairs])

    def details(self, row: int) -> dict[str, Any]:
        repair = self.repairs[row]
        return {"draft": repair.draft, "changes": tuple(repair.changes), "weak": repair.weak}


class DraftSource:
    name = "draft"
    invents: ClassVar[bool] = False
    turns: Collection[int] = (0,)

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, blanks: Lines) -> None:
        self._battery, self._mender, self._count = battery, Mender(brief, rules, printer), brief.spec.count
        self._drafts = list(dict.fromkeys(brief.spec.drafts))
        self.turns = self.turns if self._drafts else ()

    def search(self, this_round: Round) -> Solutions[DraftLines] | None:
        drafts, self._drafts = self._drafts, []
        if not drafts:
            return None
        repairs = np.array(list(self._repairs(drafts, this_round.notes)), dtype=object)
        rows = np.arange(len(repairs))
        read = self._battery.parser.parse([repair.text for repair in repairs] or ["none"]).take(rows)
        return Solutions.whole(DraftLines(rows, read.words, read.marks, read.length, read.owed, repairs), self._battery)

    def _repairs(self, drafts: list[str], notes: list[str]) -> Iterable[Repair]:
        return (Repair(draft, draft) for draft in drafts if self._mender.passes(draft))


class RepairSource(DraftSource):
    name = "repair"
    turns: Collection[int] = (1,)

    def _repairs(self, drafts: list[str], notes: list[str]) -> Iterable[Repair]:
        mended: list[Repair] = []
        refused: list[Repair] = []
        for draft in drafts:
            # A long list has more than enough that can be mended.
            if len(mended) < 20 + 4 * self._count and not self._mender.passes(draft):
                result = self._mender.mend(draft)
                (mended if result.ok else refused).append(result)
        notes += notes_on(refused)
        return mended


def notes_on(refused: list[Repair]) -> list[str]:
    notes = [f"left out the draft {' / '.join(r.draft.splitlines())!r}: {r.reason}" for r in refused[:_MOST_NOTES]]
    more = len(refused) - _MOST_NOTES
    return [*notes, f"left out {more} more; `gengine repair` gives each reason"] if more > 0 else notes
