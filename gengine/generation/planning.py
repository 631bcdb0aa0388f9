"""Plans for the pattern space: a pattern, a place for each required entry, and the slots to open."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gengine.generation.request import Request
from gengine.generation.sites import Sites, Unit, brings_its_usage, find_sites, units_of
from gengine.lm.grammar import OPEN_TAGS, PARTS_OF_SPEECH, QUESTION, TAG
from gengine.lm.lines import Lines, Skeletons, count_rows
from gengine.lm.morphology import INFLECTIONS
from gengine.lm.pack import Style
from gengine.lm.tables import A_NAME, A_NAMES, GAP, PAD
from gengine.scorers.base import row_max
from gengine.scorers.frame import Setting
from gengine.scorers.sounds import Echo
from gengine.scorers.syntax import new_arcs
from gengine.search.arrays import Bools, Floats, Ints, best_per_group, expand_runs, noise, top
from gengine.search.protocols import Batch

_SITES_PER_PATTERN = 3
_DRAFTS_PER_PLAN = 5
_PLANS_PER_PATTERN = 2
_SEED_NOISE = 0.25
# The share of a slot's upside that filling tends to realise, since the best word may not suit its neighbours.
_UPSIDE_REACHED = 0.7
# What a rule costs that a pattern's own words break, and that filling must then mend.
_MENDING_COST = 0.3
_FAVOURED = 20
# Sets of slots to open, as bits by rank of doubt: for an ordinary spec, and for one that asks more of its words.
_OPENINGS = ((0b0, 0b1, 0b10, 0b11), (0b0, 0b1, 0b10, 0b100, 0b1000, 0b11, 0b101, 0b111))
_SWAP_RISK = 0.3


@dataclass(frozen=True)
class _Placements(Batch):
    """`group` is the pattern; `sites` has a column for each required entry."""

    sites: Ints
    taken: Ints
    """A bit for each column that is used."""
    fit: Floats


class Planner:
    def __init__(self, request: Request, style: Style) -> None:
        self._request, self._patterns = request, style.skeletons
        lexicon, hints = request.lexicon, self._patterns.hints
        self.is_slot = lexicon.content & (lexicon.tag < len(OPEN_TAGS)) & (request.goals.required == 0)
        self._is_name = np.isin(np.arange(len(lexicon)), [A_NAME, A_NAMES])
        self._upside = _upside(request, style, self.is_slot)
        open_to = self._open_patterns()
        prior = self._prior()
        self._units = [[u for option in r.options for u in units_of(option, lexicon)] for r in request.requirements]
        self._sites: list[Sites] = []
        rows = np.flatnonzero(open_to)
        placed = _Placements(rows, np.zeros((len(rows), 0), dtype=int), np.zeros_like(rows), prior[rows])
        for requirement, units in zip(request.requirements, self._units, strict=True):
            sites = find_sites(request, style, requirement, units, np.bincount(placed.group, minlength=len(hints)) > 0)
            self._sites.append(sites.take(best_per_group(sites.group, sites.fit, _SITES_PER_PATTERN)))
            placed = self._place(placed, self._sites[-1])
        names = count_rows(self._is_name[hints] << np.arange(hints.shape[1]))[placed.group]
        self._placements = placed.take(names & ~placed.taken == 0)

    def _open_patterns(self) -> Bools:
        """Those whose fixed words and length the spec allows."""
        request, patterns = self._request, self._patterns
        fixed = ~(self.is_slot | self._is_name)[patterns.hints]
        open_to = count_rows(fixed & ~request.rules.allowed[patterns.hints]) == 0
        if request.printer.ending:
            asks = patterns.marks[np.arange(len(patterns)), patterns.length - 1] == QUESTION
            open_to &= asks == ("?" in request.printer.ending)
        if all(len(option) == 1 for requirement in request.requirements for option in requirement.options):
            blank = patterns.lines(request.printer.with_articles(np.where(fixed, patterns.hints, GAP)))
            for rule in request.rules.of_spec:
                open_to &= rule.allows(blank)
        return open_to

    def _prior(self) -> Floats:
        """How well each pattern's own words would do."""
        request, hints = self._request, self._patterns.hints
        appeal = request.appeal[hints]
        # A word that does harm can be replaced, at a price.
        prior = count_rows(np.maximum(appeal, -0.25)) / np.sqrt(np.maximum(count_rows(self.is_slot[hints]), 1) / 3)
        prior += _UPSIDE_REACHED * row_max(self._upside[hints])
        lines = self._patterns.lines(hints)
        for name, scorer in request.scorers.items():
            if isinstance(scorer, Setting | Echo):
                prior += request.weights[name] * scorer.score(lines) * (0.4 if isinstance(scorer, Echo) else 1)
        return prior - self._mending_cost(lines)

    def _mending_cost(self, lines: Lines) -> Floats:
        rules = self._request.rules
        cost = _MENDING_COST * count_rows(~rules.allowed[lines.words]).astype(float)
        for total in rules.totals:
            size = total.so_far(lines)
            miss = np.maximum(total.size.min - size, size - total.size.max).clip(0)
            cost += _MENDING_COST * np.sqrt(miss / max(total.variance, 0.3) ** 0.5)
        for rule in rules.at_position:
            cost += _MENDING_COST * ~rule.allows(lines)
        return cost + _MENDING_COST * ~rules.meter.allows(lines) if rules.meter else cost

    @staticmethod
    def _place(placed: _Placements, sites: Sites) -> _Placements:
        start = np.searchsorted(sites.group, placed.group)
        row, offset = expand_runs(np.searchsorted(sites.group, placed.group, "right") - start)
        site = start[row] + offset
        columns = (2 << sites.last[site].astype(int)) - (1 << sites.first[site].astype(int))
        joined = _Placements(
            placed.group[row],
            np.column_stack([placed.sites[row], site]),
            placed.taken[row] | columns,
            placed.fit[row] + sites.fit[site],
        ).take(placed.taken[row] & columns == 0)
        return joined.take(best_per_group(joined.group, joined.fit, _SITES_PER_PATTERN))

    def rounds(self, size: int, lap: int = 0) -> Iterator[Lines]:
        """Batches of about `size` plans with their gaps open, the most promising first. Each `lap` differs."""
        placed, seed = self._placements, self._request.spec.seed % 2**63
        promise = placed.fit + _SEED_NOISE * (1 + lap) * noise(placed.group, seed, lap)
        order = best_per_group(placed.group, promise, _PLANS_PER_PATTERN)
        order = order[np.argsort(-promise[order], kind="stable")]
        for start in range(0, len(order), size * _DRAFTS_PER_PLAN):
            drafts = self._drafts(placed.take(order[start : start + size * _DRAFTS_PER_PLAN]))
            yield self._opened(self._best(drafts, size, lap), lap)

    def _drafts(self, placed: _Placements) -> Lines:
        """Whole lines: each pattern with the required words put in."""
        patterns, rows = self._patterns.take(placed.group), np.arange(len(placed))
        columns = np.arange(patterns.hints.shape[1])
        width = (patterns.hints != PAD).astype(int)
        chosen = [(sites.take(placed.sites[:, at]), self._units[at]) for at, sites in enumerate(self._sites)]
        for sites, units in chosen:
            width[(columns >= sites.first[:, None]) & (columns <= sites.last[:, None])] = 0
            width[rows, sites.column] = np.array([len(unit.words) for unit in units])[sites.unit]
        moved = width.cumsum(axis=1) - width
        for sites, units in chosen:
            moved[rows, sites.column] += np.array([unit.head for unit in units])[sites.unit]
        skeletons = _spliced(patterns, width, moved)
        words = skeletons.hints.copy()
        for sites, units in chosen:
            _write_units(skeletons, words, patterns, sites, units, moved[rows, sites.column])
        return skeletons.lines(self._request.printer.with_articles(words))

    def _best(self, drafts: Lines, size: int, lap: int) -> Lines:
        request = self._request
        blank = drafts.with_words(
            request.printer.with_articles(np.where(self.is_slot[drafts.words], GAP, drafts.words))
        )
        possible = np.logical_and.reduce([rule.allows(blank) for rule in request.rules.all])
        skeletons = drafts.skeletons.take(possible)
        drafts = skeletons.lines(drafts.words[possible])
        if not len(drafts):
            return drafts
        scores = request.battery.total(request.battery.begin(drafts).raw) - self._mending_cost(drafts)
        scores += _UPSIDE_REACHED * row_max(self._upside[drafts.words])
        scores += _SEED_NOISE * noise(skeletons.group, request.spec.seed % 2**63, lap)
        best = top(scores, size)
        return skeletons.take(best).lines(drafts.words[best])

    def _opened(self, drafts: Lines, lap: int) -> Lines:
        """Each draft several ways: with the slots open that must change, and with some of the most doubtful too."""
        request, words = self._request, drafts.words
        columns = np.arange(words.shape[1])
        fits = request.rules.allowed[words] & request.rules.fits_position(words, columns, drafts.length[:, None])
        doubt = np.where(fits, self._strain(drafts) + self._upside[words] - 0.5 * request.appeal[words], np.inf)
        doubt += 0.3 * (1 + lap) * noise(drafts.skeletons.group[:, None], columns, request.spec.seed % 2**63, lap)
        doubt[~self.is_slot[words]] = -np.inf
        fits |= ~self.is_slot[words]
        rank = np.argsort(np.argsort(-doubt, axis=1, kind="stable"), axis=1, kind="stable")
        # Slots that must change come first in rank, and the choices count from there.
        rank -= count_rows(~fits)[:, None]
        choices = np.array(_OPENINGS[bool(lap or request.asked or request.rules.totals or request.rules.meter)])
        row, choice = np.nonzero(choices < 1 << count_rows(np.isfinite(doubt))[:, None])
        opened = (rank[row] < 0) | (choices[choice, None] >> rank[row].clip(0, 8) & 1 > 0)
        gaps = np.where(opened, GAP, words[row])
        return drafts.skeletons.take(row).lines(request.printer.with_articles(gaps))

    def _strain(self, drafts: Lines) -> Floats:
        """For each word, how badly it goes with the required words that it has an arc to."""
        strain = np.zeros(drafts.words.shape)
        row, head, child, values = new_arcs(self._request.lexicon, drafts)
        for end in (head, child):
            np.add.at(strain, (row, end), -0.6 * values)
        return strain


def _upside(request: Request, style: Style, is_slot: Bools) -> Floats:
    """For each word of the style: what a line would gain if a word that the spec favours took its place."""
    lexicon, pack = request.lexicon, request.pack
    upside = np.zeros(len(lexicon), dtype=np.float32)
    cost = 0.4 * (request.weights.get("frame", 0) + request.weights.get("kinship", 0))
    for pos, hints in enumerate(style.slot_words):
        hints = hints[is_slot[hints]]
        words = pack.inflection[TAG[INFLECTIONS[PARTS_OF_SPEECH[pos]][0]]]
        favoured = top(np.where(request.rules.usable[words], request.appeal[words], -np.inf), _FAVOURED)
        if len(favoured):
            alike = np.einsum("hd,fd->fh", pack.role[lexicon.lexeme[hints]], pack.role[favoured])
            best = (request.appeal[words[favoured], None] + cost * (alike - 1)).max(axis=0)
            upside[hints] = np.maximum(best - np.maximum(request.appeal[hints], 0) - _SWAP_RISK, 0)
    return upside


def _spliced(patterns: Skeletons, width: Ints, moved: Ints) -> Skeletons:
    """Each column goes to `moved`, unless its width is 0; a wider one leaves blanks beside it."""
    length = width.sum(axis=1)
    row, column = np.nonzero(width)

    def carried(values: Ints) -> Ints:
        result = np.zeros((*values.shape[:-1], length.max()), dtype=values.dtype)
        result[row, ..., moved[row, column]] = values[row, ..., column]
        return result

    rows = np.arange(len(patterns))[:, None, None]
    relations = patterns.relations * (width[rows, patterns.heads] > 0)
    columns = (moved[rows, patterns.heads].astype(np.int16), relations, patterns.usage, patterns.dependency)
    return Skeletons(
        patterns.group, patterns.kind, carried(patterns.hints), carried(patterns.marks), length, *map(carried, columns)
    )


def _write_units(
    skeletons: Skeletons, words: Ints, patterns: Skeletons, sites: Sites, units: list[Unit], head: Ints
) -> None:
    for index in np.unique(sites.unit).tolist():
        unit, rows = units[index], np.flatnonzero(sites.unit == index)
        columns = (head[rows] - unit.head)[:, None] + np.arange(len(unit.words))
        words[rows[:, None], columns] = unit.words
        skeletons.marks[rows[:, None], columns] = 0
        skeletons.marks[rows, columns[:, -1]] = patterns.marks[rows, sites.last[rows]]
        if brings_its_usage(unit):
            skeletons.usage[rows, head[rows]] = 0
