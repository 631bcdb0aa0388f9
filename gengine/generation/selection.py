"""Picks good lines that differ from one another out of what the sources found."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.constraints import Rules
from gengine.generation.relevance import fillers_among
from gengine.generation.results import Line
from gengine.generation.spec.wording import Exclusion, NearRepeats
from gengine.generation.weakness import is_weak
from gengine.lm.english.grammar import COLON
from gengine.lm.english.printed import folded_words
from gengine.lm.english.slogans import is_known_slogan
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import NAME_LEXEME, spelling_hashes
from gengine.runtime.arrays import Floats, Ints, best_per_group, count_rows, run_starts, top
from gengine.search import Solutions

_POOL = 2000
_MOST_FOR_A_SLOW_SCORER = 10
# In a list this short, lines that open alike count as one family.
_FEW_LINES = 30
_REUSE_COST = 0.12
# Opening with `Brand:` wears like using this many words again. It is counted under the number of no real lemma.
_SIGNATURE, _SIGNATURES_WEIGHT = NAME_LEXEME, 2
_SAME_FAMILY_COST = 0.35
# The least value at which a reader sees a soft goal in a line.
_VISIBLE = 0.35


@dataclass(frozen=True)
class _Candidate:
    lines: Lines
    row: int
    source: str
    raw: Floats
    merit: float
    """The score, and the seed's jitter."""
    soundness: float
    families: set[tuple[str, int]]
    lemmas: list[int]
    is_untouched: bool
    """Someone's own line is delivered even if it is like another."""
    text: str = ""

    @property
    def is_someones(self) -> bool:
        return bool(self.soundness == np.inf)


class Selector:
    def __init__(
        self, brief: Brief, printer: Printer, battery: LineBattery, rules: Rules, is_last_resort: bool
    ) -> None:
        self._brief, self._printer, self._battery, self._exclusion = brief, printer, battery, rules.exclusion
        self._surroundings, self._is_last_resort = rules.surroundings, is_last_resort
        self._unlike = NearRepeats(brief.spec.unlike)
        self._chosen = NearRepeats()
        self._families: Counter[tuple[str, int]] = Counter()
        self._per_family = 2 + brief.spec.count // 200
        self._uses = np.zeros(len(brief.lexicon.pack.lemma) + len(brief.offered), dtype=np.float32)
        self._wears = brief.lexicon.lemma * brief.goals.free
        """For each word, its place in `_uses`. Offered names wear too, so that each gets its turn."""
        for at, entry in enumerate(brief.offered, len(brief.lexicon.pack.lemma)):
            self._wears[list(entry.options[0][-1])] = at
        self._taken = 0
        self._pool: list[tuple[float, int, _Candidate]] = []
        self._passed_over: list[_Candidate] = []
        self._offered: set[int] = set()
        self._order = count()
        self.removed: Counter[str] = Counter()
        self.fillers: Counter[str] = Counter()

    def reuse_penalty(self) -> Floats:
        return self._cost(self._uses[self._brief.lexicon.lemma])

    def _cost(self, uses: Floats) -> Floats:
        # Over many lines a word may come back, as long as it is in no more than a few of each hundred.
        return np.float32(_REUSE_COST) * uses / np.float32(1 + self._taken / 100)

    def finalists(self, lines: Lines, scores: Floats, per_family: int) -> Ints:
        """The best rows that are no filler, and copy neither a line of the pack, each other, nor an earlier offer."""
        brief, families = self._brief, lines.families[:, 0]
        spellings = brief.lexicon.trait("spelling")[lines.words]
        hashes = spelling_hashes(spellings, np.arange(lines.words.shape[1])).sum(axis=1)
        users_own = count_rows(lines.filled & (brief.goals.required[lines.words] == 0)) == 0
        offered = np.array([value in self._offered for value in hashes.tolist()], dtype=bool)
        wanted = (~brief.lexicon.pack.knows_lines(hashes) | users_own | self._surroundings.may_quote) & ~offered
        for key, is_filler in fillers_among(lines, brief, self._surroundings, self._is_last_resort).items():
            self.fillers[key] += int(np.count_nonzero(wanted & is_filler))
            wanted &= ~is_filler
        rows = np.flatnonzero(wanted)
        rows = rows[best_per_group(hashes[rows], scores[rows], 1)]
        rows = rows[best_per_group(families[rows], scores[rows], per_family)]
        # The best of each family come first, so that a few families cannot fill the list.
        runner_up = ~run_starts(families[rows])
        merit = scores[rows] + brief.jitter(families[rows]) - _SAME_FAMILY_COST * 2 * runner_up
        most = 2 + 3 * min(brief.spec.count, 60) + min(len(brief.spec.unlike), 40)
        if self._battery.is_slow:
            # The model has scored its own lines already.
            most = len(rows) if lines.knows_the_brief else min(brief.spec.count, _MOST_FOR_A_SLOW_SCORER)
        rows = rows[top(merit, most)]
        self._offered.update(hashes[rows].tolist())
        return rows

    def offer(self, found: Solutions[Any], source: str) -> None:
        lines, brief = found.batch, self._brief
        merits = found.scores + brief.jitter(lines.families[:, 0])
        soundness = np.where(lines.trust, np.inf, self._soundness(found.raw))
        untouched = np.broadcast_to(lines.trust, len(lines)) == 1
        lemmas = self._wears[lines.words].tolist()
        first = np.pad(lines.words, ((0, 0), (0, 1)))[:, :2]
        is_chosen = (first.max(axis=1) < brief.lexicon.first_typed) & (self._brief.spec.count <= _FEW_LINES)
        openings = (is_chosen * (brief.lexicon.token[first] @ np.array([1 << 24, 1]))).tolist()
        is_signed = (lines.marks[:, 0] == COLON).tolist()
        for row, (merit, numbers) in enumerate(zip(merits.tolist(), lines.families.tolist(), strict=True)):
            families, used = {(source, number) for number in numbers}, list(filter(None, lemmas[row]))
            families |= {("opening", openings[row])} if openings[row] else set()
            used += [_SIGNATURE] * (_SIGNATURES_WEIGHT * is_signed[row])
            candidate = _Candidate(
                lines, row, source, found.raw[row], merit, soundness[row], families, used, untouched[row]
            )
            heapq.heappush(self._pool, (-merit, next(self._order), candidate))

    def _soundness(self, raw: Floats) -> Floats:
        """Whether a line is good English and shows what was asked for. It decides when to stop, and not the rank."""
        scorers = self._battery.weighted
        soundness = raw[:, [scorer.measures_soundness for scorer, _ in scorers]].sum(axis=1)
        urgency = np.array([scorer.must_show * (weight > 0) for scorer, weight in scorers])
        return soundness - ((raw < _VISIBLE) * urgency).sum(axis=1) / max(np.count_nonzero(urgency), 1)

    def take(self, wanted: int, least_soundness: float) -> list[Line]:
        """Greedily, by score less the cost of words and families already used."""
        taken: list[Line] = []
        waiting = []
        while self._pool and len(taken) < wanted:
            entry = _, order, candidate = heapq.heappop(self._pool)
            relatives = max(self._families[family] for family in candidate.families)
            merit = candidate.merit - float(self._cost(self._uses[candidate.lemmas].sum()))
            merit -= _SAME_FAMILY_COST * relatives
            if candidate.soundness < least_soundness:
                waiting.append(entry)
            elif self._pool and -merit > self._pool[0][0] + 1e-6:
                heapq.heappush(self._pool, (-merit, order, candidate))
            else:
                text = self._printer.line(candidate.lines, candidate.row)
                is_new = relatives < self._per_family and not self._chosen.nearly_repeats(text)
                if not (candidate.is_untouched or self._passes(text, candidate.is_someones)):
                    continue
                if is_new or candidate.is_untouched:
                    taken.append(self._accept(replace(candidate, text=text)))
                elif len(self._passed_over) < 2 * _POOL:
                    self._passed_over.append(replace(candidate, text=text))
        self._pool = heapq.nsmallest(_POOL, self._pool + waiting)
        return taken

    def take_similar(self, wanted: int) -> Iterator[Line]:
        """When nothing else is left: lines that share a family, and then lines that differ in just one word."""
        self._passed_over = sorted(self._passed_over, key=lambda candidate: -candidate.merit)[:_POOL]
        for too_like in (self._chosen.nearly_repeats, self._chosen.repeats):
            for candidate in self._passed_over:
                if wanted and not too_like(candidate.text):
                    wanted -= 1
                    yield self._accept(candidate)
        self._passed_over = [entry for entry in self._passed_over if not self._chosen.repeats(entry.text)]

    def _passes(self, text: str, is_someones: bool) -> bool:
        """The rules that span several words."""
        if blocked := _blocked_phrases(self._brief.lexicon.pack).found_in(text):
            words = set(folded_words(blocked))
            if not any(words <= set(folded_words(entry.label)) for entry in self._brief.requirements):
                return False
        names = (
            entry.label for entry in (*self._brief.requirements, *self._brief.offered) if not entry.label.islower()
        )
        if self._brief.goals.style.name == "slogan" and not is_someones and is_known_slogan(text, names):
            return False
        if self._brief.spec.exclude and self._exclusion.found_in(text):
            self.removed["exclude"] += 1
        elif self._unlike.nearly_repeats(text):
            self.removed["unlike"] += 1
        else:
            return True
        return False

    def _accept(self, candidate: _Candidate) -> Line:
        self._chosen.add(candidate.text)
        self._families.update(candidate.families)
        self._uses[candidate.lemmas] += 1
        self._taken += 1
        kept = candidate.lines.kept_of_pattern(candidate.row)
        pattern = self._printer.text(kept, candidate.lines.marks[candidate.row].tolist()) if kept else None
        about: dict[str, Any] = {"source": candidate.source, "pattern": pattern, "seed": self._brief.spec.seed}
        raw = dict(zip(self._battery.names, candidate.raw.tolist(), strict=True))
        if not self._brief.goals.topic:
            # No line is far from a topic that was not given.
            raw = {name: value for name, value in raw.items() if name not in ("setting", "focus", "rival")}
        is_ours = not candidate.is_someones and bool(self._wears[candidate.lines.words[candidate.row]].any())
        weak = is_ours and is_weak(raw, self._brief.goals.style.name, candidate.lines.knows_the_brief)
        about |= {"weak": weak} | candidate.lines.details(candidate.row)
        return Line.of(candidate.text, self._battery, candidate.raw, **about)


@lru_cache(maxsize=8)
def _blocked_phrases(pack: Pack) -> Exclusion:
    """Single words are never proposed, but harmless words can meet in an obscene phrase."""
    return Exclusion((entry for entry in pack.blocked if " " in entry), inflect=False)
