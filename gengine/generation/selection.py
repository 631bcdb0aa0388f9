"""Picks good lines that differ from one another out of what the searches found."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from gengine.generation.constraints.wording import Exclusion, NearRepeats
from gengine.generation.request import Request
from gengine.generation.results import Line
from gengine.lm.english.printed import folded_words
from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.pack.pack import Pack
from gengine.lm.pack.tables import GAP, spelling_hashes
from gengine.runtime.arrays import Floats, Ints, best_per_group, run_starts, top
from gengine.scorers.registry import SLOW

_POOL = 2000
_SHORTLIST = 2
_REUSE_COST = 0.12
_SAME_FAMILY_COST = 0.35
# These say whether a line is good English, whatever the spec's other goals.
_SOUNDNESS = ("fluency", "dependency", "valency", "shape")
# A line that does not show what the spec asked for waits for a later round.
_VISIBLE, _GOAL_UNSEEN, _TOPIC_UNSEEN = 0.35, 3.2, 1.2


@dataclass(frozen=True)
class _Candidate:
    words: list[int]
    marks: list[int]
    hints: list[int]
    raw: Floats
    score: float
    soundness: float
    families: set[tuple[str, int]]
    """Lines of one family share a pattern, or a strand of an open-text search. A graft is of two."""
    lemmas: list[int]
    luck: float


class Selector:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._unlike = NearRepeats(request.spec.unlike)
        self._chosen = NearRepeats()
        self._families: Counter[tuple[str, int]] = Counter()
        self._per_family = 2 + request.spec.count // 200
        self._uses = np.zeros(len(request.pack.lemma), dtype=np.float32)
        self._taken = 0
        self._pool: list[tuple[float, int, _Candidate]] = []
        self._passed_over: list[tuple[_Candidate, str]] = []
        self._offered: set[int] = set()
        self._order = count()
        self.removed: Counter[str] = Counter()

    def wear(self) -> Floats:
        """For each word of the lexicon, what it costs to use it yet again."""
        return self._cost(self._uses[self._request.lexicon.lemma])

    def _cost(self, uses: Floats) -> Floats:
        # Over many lines a word may come back, as long as it is in no more than a few of each hundred.
        return np.float32(_REUSE_COST) * uses / np.float32(1 + self._taken / 100)

    def offer(self, lines: Lines, raw: Floats, source: str, families: Ints, keep: int) -> None:
        """Add the best new lines to the pool, up to `keep` of a family. `raw` is from the search's battery."""
        request, battery = self._request, self._request.battery
        rows = self._shortlist(lines, request.search_battery.total(raw), families, keep)
        if not len(rows):
            return
        luck = request.luck(families[rows])
        lines, raw, families = lines.take(rows), raw[rows], families[rows]
        for at, name in enumerate(battery.names):
            raw = np.insert(raw, at, request.scorers[name].score(lines), axis=1) if name in SLOW else raw
        soundness = raw[:, [at for at, name in enumerate(battery.names) if name in _SOUNDNESS]].sum(axis=1)
        for goal in (name for name in request.asked if request.weights.get(name, 0) > 0):
            shows = raw[:, battery.names.index(goal)] >= _VISIBLE
            soundness -= ~shows * (_TOPIC_UNSEEN if goal == "topic" else _GOAL_UNSEEN / len(request.asked))
        donors = np.where(lines.from_pattern, lines.skeletons.donor[lines.group], families)
        lemmas = request.lexicon.lemma[lines.words] * request.goals.free[lines.words]
        words, marks, hints = lines.words.tolist(), lines.marks.tolist(), lines.skeletons.hints[lines.group].tolist()
        for row, (length, score) in enumerate(zip(lines.length.tolist(), battery.total(raw).tolist(), strict=True)):
            line = words[row][:length], marks[row][:length], hints[row][:length]
            used = lemmas[row, lemmas[row] > 0].tolist()
            kin = {(source, int(family)) for family in (families[row], donors[row])}
            candidate = _Candidate(*line, raw[row], score, soundness[row], kin, used, luck[row])
            heapq.heappush(self._pool, (-score - luck[row], next(self._order), candidate))

    def _shortlist(self, lines: Lines, scores: Floats, families: Ints, keep: int) -> Ints:
        """Rows that copy neither a source line, nor each other, nor a line that was offered before."""
        request = self._request
        spellings = request.lexicon.trait("spelling")[lines.words]
        hashes = spelling_hashes(spellings, np.arange(lines.words.shape[1])).sum(axis=1)
        users_own = count_rows(lines.filled & (request.goals.required[lines.words] == 0)) == 0
        offered = np.array([value in self._offered for value in hashes.tolist()], dtype=bool)
        rows = np.flatnonzero((~request.pack.knows_lines(hashes) | users_own) & ~offered)
        rows = rows[best_per_group(hashes[rows], scores[rows], 1)]
        rows = rows[best_per_group(families[rows], scores[rows], keep)]
        # The best of each family come first, so that a few families cannot fill the list.
        runner_up = ~run_starts(families[rows])
        worth = scores[rows] + request.luck(families[rows]) - _SAME_FAMILY_COST * 2 * runner_up
        rows = rows[top(worth, _SHORTLIST + 3 * min(request.spec.count, 60) + min(len(request.spec.unlike), 40))]
        self._offered.update(hashes[rows].tolist())
        return rows

    def take(self, wanted: int, least_soundness: float = -np.inf) -> list[Line]:
        """Greedily, by score less the cost of words and patterns already used."""
        taken: list[Line] = []
        waiting = []
        while self._pool and len(taken) < wanted:
            entry = _, order, candidate = heapq.heappop(self._pool)
            worth = candidate.score + candidate.luck - float(self._cost(self._uses[candidate.lemmas].sum()))
            relatives = max(self._families[family] for family in candidate.families)
            worth -= _SAME_FAMILY_COST * relatives
            if candidate.soundness < least_soundness:
                waiting.append(entry)
            elif self._pool and -worth > self._pool[0][0] + 1e-6:
                heapq.heappush(self._pool, (-worth, order, candidate))
            elif text := self._checked(candidate):
                if relatives < self._per_family and not self._chosen.nearly_repeats(text):
                    taken.append(self._accept(candidate, text))
                else:
                    self._passed_over += [(candidate, text)] * (len(self._passed_over) < 2 * _POOL)
        self._pool = heapq.nsmallest(_POOL, self._pool + waiting)
        return taken

    def take_similar(self, wanted: int) -> Iterator[Line]:
        """When nothing else is left: lines that share a pattern, and then lines that differ in just one word."""
        self._passed_over = sorted(self._passed_over, key=lambda entry: -entry[0].score)[:_POOL]
        for too_like in (self._chosen.nearly_repeats, self._chosen.repeats):
            for candidate, text in self._passed_over:
                if wanted and not too_like(text):
                    wanted -= 1
                    yield self._accept(candidate, text)
        self._passed_over = [entry for entry in self._passed_over if not self._chosen.repeats(entry[1])]

    def _checked(self, candidate: _Candidate) -> str | None:
        """The text, if it passes the rules that span several words."""
        request = self._request
        text = request.printer.text(candidate.words, candidate.marks)
        blocked = _blocked_phrases(request.pack).found_in(text)
        if blocked and not any(set(folded_words(blocked)) <= set(folded_words(r.label)) for r in request.requirements):
            return None
        for name, broken in (
            ("exclude", request.spec.exclude and request.rules.exclusion.found_in(text)),
            ("unlike", self._unlike.nearly_repeats(text)),
        ):
            if broken:
                self.removed[name] += 1
                return None
        return text

    def _accept(self, candidate: _Candidate, text: str) -> Line:
        self._chosen.add(text)
        self._families.update(candidate.families)
        self._uses[candidate.lemmas] += 1
        self._taken += 1
        request = self._request
        kept = [word if word == hint else GAP for word, hint in zip(candidate.words, candidate.hints, strict=True)]
        pattern = request.printer.text(kept, candidate.marks) if any(candidate.hints) else None
        return Line.of(text, request.battery, candidate.raw, pattern=pattern)


@lru_cache(maxsize=8)
def _blocked_phrases(pack: Pack) -> Exclusion:
    """Single words are never proposed, but harmless words can meet in an obscene phrase."""
    return Exclusion((entry for entry in pack.blocked if " " in entry), inflect=False)
