"""Picks good lines that differ from one another out of what the searches found."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from gengine.generation.request import Request
from gengine.generation.results import Line
from gengine.generation.wording import Exclusion, NearRepeats
from gengine.lm.lines import Lines, count_rows
from gengine.lm.pack import Pack
from gengine.lm.printed import folded_words
from gengine.lm.tables import GAP, spelling_hashes
from gengine.search.arrays import Floats, Ints, best_per_group

_POOL = 2000
_REUSE_COST = 0.12
_SAME_FAMILY_COST = 0.35
# These say whether a line is good English, whatever the spec's other goals.
_SOUNDNESS = ("fluency", "dependency", "valency", "frame", "ties")
# A line that shows what the spec asked for may be a little rougher, and one that does not waits.
_VISIBLE, _GOAL_MET = 0.35, 0.5


@dataclass(frozen=True)
class _Candidate:
    words: list[int]
    marks: list[int]
    hints: list[int]
    raw: Floats
    score: float
    soundness: float
    family: tuple[str, int]
    """Lines of one family share a pattern, or a strand of an open-text search."""
    lemmas: list[int]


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
        self._order = count()
        self.removed: Counter[str] = Counter()

    def wear(self) -> Floats:
        """For each word of the lexicon, what it costs to use it yet again."""
        return self._cost(self._uses[self._request.pack.lemma_number[self._request.lexicon.lexeme]])

    def _cost(self, uses: Floats) -> Floats:
        # Over many lines a word may come back, as long as it is in no more than a few of each hundred.
        return np.float32(_REUSE_COST) * uses / np.float32(1 + self._taken / 100)

    def offer(self, lines: Lines, raw: Floats, source: str, families: Ints, keep: int) -> None:
        """Add the `keep` best new lines of each family to the pool."""
        request, battery = self._request, self._request.battery
        hashes = spelling_hashes(request.lexicon.trait("spelling")[lines.words], np.arange(lines.words.shape[1])).sum(
            axis=1
        )
        users_own = count_rows((lines.words > GAP) & (lines.words < request.lexicon.first_typed)) == 0
        fresh = np.flatnonzero(~request.pack.knows_lines(hashes) | users_own)
        scores = battery.total(raw)
        fresh = fresh[best_per_group(hashes[fresh], scores[fresh], 1)]
        rows = fresh[best_per_group(families[fresh], scores[fresh], keep)]
        soundness = raw[:, [at for at, name in enumerate(battery.names) if name in _SOUNDNESS]].sum(axis=1)
        for goal in (name for name in request.asked if request.weights.get(name, 0) > 0):
            soundness += (
                _GOAL_MET
                * np.where(raw[:, battery.names.index(goal)] >= _VISIBLE + 0.1 * (goal == "topic"), 1, -3)
                / len(request.asked)
            )
        lemmas = request.pack.lemma_number[request.lexicon.lexeme[lines.words]] * request.goals.free[lines.words]
        columns = (
            lines.words,
            lines.marks,
            lines.skeletons.hints[lines.group],
            lemmas,
            lines.length,
            scores,
            soundness,
            families,
        )
        for row, words, marks, hints, used, length, score, sound, family in zip(
            rows, *(c[rows].tolist() for c in columns), strict=True
        ):
            candidate = _Candidate(
                words[:length],
                marks[:length],
                hints[:length],
                raw[row],
                score,
                sound,
                (source, family),
                list(filter(None, used)),
            )
            heapq.heappush(self._pool, (-score, next(self._order), candidate))

    def take(self, wanted: int, least_soundness: float = -np.inf) -> list[Line]:
        """Greedily, by score less the cost of words and patterns already used."""
        taken: list[Line] = []
        waiting = []
        while self._pool and len(taken) < wanted:
            entry = _, order, candidate = heapq.heappop(self._pool)
            worth = candidate.score - float(self._cost(self._uses[candidate.lemmas].sum()))
            worth -= _SAME_FAMILY_COST * self._families[candidate.family]
            if candidate.soundness < least_soundness:
                waiting.append(entry)
            elif self._pool and -worth > self._pool[0][0] + 1e-6:
                heapq.heappush(self._pool, (-worth, order, candidate))
            elif text := self._checked(candidate):
                if self._families[candidate.family] < self._per_family and not self._chosen.nearly_repeats(text):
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
        self._families[candidate.family] += 1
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
