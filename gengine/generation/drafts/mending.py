"""Makes one line meet its brief with the fewest and mildest edits, or says why it cannot."""

import re
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from math import exp
from typing import Any, NamedTuple

from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Checker, Rules
from gengine.generation.spec.keys import MAX_WORDS
from gengine.generation.weakness import WEAK_BELOW
from gengine.lm.english.printed import core
from gengine.search import Battery, beam_search

_BEAM = 24
# How many of the cheapest repairs a neural model reads.
_JUDGED = 10
# About what an edit costs.
_WEIGHTS = {"edits": 1.0, "needed": 0.8}


class Change(NamedTuple):
    """`old` is empty where words were added, and `new` where they were dropped."""

    old: str
    new: str


@dataclass(frozen=True)
class Repair:
    text: str
    """The mended text; or the draft as it was, if it needed no edit or none would do."""
    draft: str
    changes: list[Change] = field(default_factory=list)
    reason: str | None = None
    """Why it could not be mended."""
    cost: float = 0
    """About minus the log of the chance that the edits keep the meaning and read well."""

    @property
    def ok(self) -> bool:
        return self.reason is None

    @property
    def weak(self) -> bool:
        """Whether its edits are so doubtful that someone should read them."""
        return exp(-self.cost) < WEAK_BELOW

    @classmethod
    def of(cls, draft: str, text: str, cost: float) -> "Repair":
        old, new = draft.split(), text.split()
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        changes = [Change(" ".join(old[a:b]), " ".join(new[c:d])) for step, a, b, c, d in steps if step != "equal"]
        # Only the spacing may differ.
        return cls(text, draft, changes or ([Change(draft, text)] if text != draft else []), cost=cost)

    @classmethod
    def refused(cls, draft: str, violations: list[str]) -> "Repair":
        return cls(draft, draft, reason=f"no edit that keeps the meaning mends this: {'; '.join(violations)}")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {
            "ok": self.ok,
            "weak": self.weak,
            "changes": [change._asdict() for change in self.changes],
        }

    def __str__(self) -> str:
        return self.text


class Mender:
    def __init__(self, brief: Brief, rules: Rules, printer: Printer) -> None:
        self._brief, self._printer, self._checker = brief, printer, Checker(brief, rules)

    def passes(self, text: str) -> bool:
        return self._as_printed(text) == text and not self._checker.violations(text)

    def mend(self, draft: str) -> Repair:
        text, ending = self._as_printed(draft), self._printer.ending
        if ending and ("?" in ending) != draft.endswith("?"):
            return Repair.refused(draft, [f"end: {ending} would make a {'question' if '?' in ending else 'statement'}"])
        if not self._checker.violations(text):
            return Repair.of(draft, text, 0)
        if not (violations := self._checker.violations(text := " ".join(text.split()))):
            return Repair.of(draft, text, 0)
        if len(text.split()) <= MAX_WORDS + 10 and (found := self._search(text)):
            return Repair.of(draft, *found)
        return Repair.refused(draft, violations)

    def _search(self, text: str) -> tuple[str, float] | None:
        # These load the parser, which a valid draft does not need.
        from gengine.generation.drafts.draft import Draft
        from gengine.generation.drafts.edits import edits_of
        from gengine.generation.drafts.rewording import Rewording
        from gengine.generation.drafts.space import DEAREST_REPAIR, EditCost, EditsNeeded, RepairSpace

        draft = Draft.of(self._brief, text)
        model = Rewording(draft, name) if (name := self._brief.spec.neural) else None
        edits = edits_of(draft, model.edits() if model else ())
        space = RepairSpace(draft, edits, self._checker, _JUDGED if model else 1)
        battery = Battery({"edits": EditCost()}, _WEIGHTS).guided({"needed": EditsNeeded()})
        found = beam_search(space, battery, width=_BEAM).batch
        if not len(found):
            return None
        if not model:
            return space.text_of(found, 0), float(found.cost[0])
        texts = [space.text_of(found, row) for row in range(min(len(found), _JUDGED))]
        costs = model.judged(texts, found.cost[:_JUDGED], found.made[:_JUDGED].sum(axis=1))
        return (texts[costs.argmin()], float(costs.min())) if costs.min() <= DEAREST_REPAIR else None

    def _as_printed(self, text: str) -> str:
        """A draft keeps its own case and closing mark, unless the spec sets them."""
        spec, ending = self._brief.spec, self._printer.ending
        if spec.case != "sentence":
            verbatim = {core(self._brief.lexicon.text(word)) for word in self._printer.verbatim}
            runs = text.split(" ")
            for at, run in enumerate(runs):
                if core(run) and core(run) not in verbatim:
                    opens = at == 0 or runs[at - 1].endswith((".", "!", "?"))
                    runs[at] = run.replace(core(run), self._printer.cased(core(run), opens, at == len(runs) - 1))
            text = " ".join(runs)
        # The mark of `Yahoo!` is its own.
        marked = tuple(reading.text for reading in self._brief.lexicon.typed if reading.text.endswith((".", "!")))
        if ending is not None and not text.endswith(marked):
            text = re.sub(r"[.!?…,;:]+$", "", text) + ending
        return text
