"""Plans for the pattern space: a pattern, a place for each required entry, and the slots to open."""

from collections.abc import Iterator

import numpy as np

from gengine.generation.brief.requirements import Requirement
from gengine.generation.patterns.shortlist import shortlist
from gengine.generation.patterns.sites import SiteFinder, Unit, has_room, units_of
from gengine.generation.patterns.splicing import spliced, stacked
from gengine.generation.request import Request
from gengine.lm.english.grammar import NAME, NOUN, OPEN_TAGS, PARTS_OF_SPEECH, POS_OF, QUESTION, TAG, VERB, usage_id
from gengine.lm.english.morphology import INFLECTIONS
from gengine.lm.hypotheses.lines import Lines, count_rows
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Style
from gengine.lm.pack.tables import A_NAME, A_NAMES, GAP
from gengine.runtime.arrays import Bools, Floats, Ints, best_per_group, noise, top
from gengine.scorers.generation.base import row_max
from gengine.scorers.generation.frame import SWAP_COST, Graft, Setting
from gengine.scorers.generation.sounds import Echo
from gengine.scorers.generation.syntax import new_arcs

_DRAFTS = 900
_DRAFTS_PER_PATTERN = 2
_DRAFTS_PER_PLAN = 8
# The share of a slot's upside that filling tends to realise, since the best word may not suit its neighbours.
_UPSIDE_REACHED = 0.7
# What a rule costs that a pattern's own words break, and that filling must then mend.
_MENDING_COST = 0.3
_FAVOURED = 20
# Sets of slots to open, as bits by rank of doubt: for an ordinary spec, and for one that asks more of its words.
_OPENINGS = ((0b0, 0b1, 0b10), (0b0, 0b1, 0b10, 0b100, 0b1000, 0b11, 0b101, 0b111))
_SWAP_RISK = 0.3


class Planner:
    """A draft is a whole line: a pattern's own words, with the required ones put in among them."""

    def __init__(self, request: Request, style: Style) -> None:
        self._request = request
        lexicon = request.lexicon
        self.is_slot = request.goals.free & (lexicon.tag < len(OPEN_TAGS))
        self.is_slot[lexicon.first_typed :] = False
        self._is_name = np.isin(np.arange(len(lexicon)), [A_NAME, A_NAMES])
        self._upside = _upside(request, style, self.is_slot)
        self._fixed = ~(self.is_slot | self._is_name)
        self._patterns = shortlist(request, style, self._fixed, self._upside)
        drafts = self._patterns.lines(self._patterns.hints)
        promise = np.where(self._open_patterns(), self._prior(), -np.inf)
        limit = _DRAFTS + 4 * request.spec.count
        entries = [
            (r, [unit for option in r.options for unit in units_of(option, lexicon)]) for r in request.requirements
        ]
        names = [any(POS_OF[lexicon.tag[unit.words[unit.head]]] == NAME for unit in units) for _, units in entries]
        if len(entries) > 1:
            promise[~has_room(request, drafts, [units for _, units in entries])] = -np.inf
        # Names and nouns go first: the other words can then be judged by how they go with those.
        for at in sorted(range(len(entries)), key=lambda at: _precedence(lexicon, *entries[at])):
            promise[count_rows(self._is_name[drafts.words]) > sum(names)] = -np.inf
            (requirement, units), names[at] = entries[at], False
            sites = SiteFinder(request, requirement, drafts, promise).find(units, limit)
            sites = sites.take(best_per_group(_origins(drafts)[sites.group], sites.fit, _DRAFTS_PER_PATTERN))
            sites = sites.take(np.sort(top(sites.fit, limit)))
            if not len(sites):
                promise[:] = -np.inf
                break
            drafts, promise = spliced(drafts, sites, units), sites.fit
        promise[count_rows(self._is_name[drafts.words]) > 0] = -np.inf
        self._pools = [(drafts, promise), *self._with_topic_word(drafts, promise, limit)]

    def _with_topic_word(self, drafts: Lines, promise: Floats, limit: int) -> Iterator[tuple[Lines, Floats]]:
        """More drafts, for when the required words alone would not show the topic."""
        request, requirement = self._request, self._request.topic_word
        if requirement and "topic" in request.asked and "topic" in request.weights:
            lexeme = request.lexicon.lexeme
            lacks = count_rows(lexeme[drafts.words] == lexeme[requirement.options[0][0][0]]) == 0
            units = [unit for option in requirement.options for unit in units_of(option, request.lexicon)]
            sites = SiteFinder(request, requirement, drafts, np.where(lacks, promise, -np.inf)).find(units, limit // 2)
            sites = sites.take(best_per_group(_origins(drafts)[sites.group], sites.fit, 1))
            if len(sites):
                yield spliced(drafts, sites, units), sites.fit

    def _open_patterns(self) -> Bools:
        """Those whose fixed words and length the spec allows."""
        request, patterns = self._request, self._patterns
        longest = sum(max(map(len, requirement.options)) for requirement in request.requirements)
        fixed = self._fixed[patterns.hints]
        open_to = count_rows(fixed & ~request.rules.allowed[patterns.hints]) == 0
        for size in (rule.size for rule in request.rules.word_counts):
            open_to &= (patterns.length <= size.max) & (patterns.length + longest >= size.min)
        if request.printer.ending:
            asks = patterns.marks[np.arange(len(patterns)), patterns.length - 1] == QUESTION
            open_to &= asks == ("?" in request.printer.ending)
        # Without required words a pattern keeps its length, so it can be tested at once.
        if not request.requirements:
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
            if isinstance(scorer, Setting | Graft | Echo):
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

    def rounds(self, size: int, lap: int = 0) -> Iterator[Lines]:
        """Batches of about `size` plans with their gaps open, the most promising first. Each `lap` differs."""
        step = size * _DRAFTS_PER_PLAN // len(self._pools)
        orders = [
            top(promise + self._request.luck(drafts.skeletons.group, lap), len(promise))
            for drafts, promise in self._pools
        ]
        for start in range(0, len(orders[0]), step):
            chosen = [
                drafts.take(order[start : start + step]) for (drafts, _), order in zip(self._pools, orders, strict=True)
            ]
            drafts = stacked(chosen)
            self._request.printer.with_articles(drafts.words)
            yield self._opened(self._best(drafts, size, lap), lap)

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
        scores = request.search_battery.total(request.search_battery.begin(drafts).raw) - self._mending_cost(drafts)
        scores += _UPSIDE_REACHED * row_max(self._upside[drafts.words])
        scores += request.luck(skeletons.group, lap)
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
        choices = np.array(
            _OPENINGS[bool(lap or set(request.asked) - {"topic"} or request.rules.totals or request.rules.meter)]
        )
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


def _origins(drafts: Lines) -> Ints:
    return drafts.skeletons.group << 24 | drafts.skeletons.donor


def _upside(request: Request, style: Style, is_slot: Bools) -> Floats:
    """For each word of the style: what a line would gain if a word that the spec favours took its place."""
    lexicon, pack = request.lexicon, request.pack
    upside = np.zeros(len(lexicon), dtype=np.float32)
    cost = SWAP_COST * (request.weights.get("frame", 0) + request.weights.get("kinship", 0))
    for pos, hints in enumerate(style.slot_words):
        hints = hints[is_slot[hints]]
        words = pack.inflection[TAG[INFLECTIONS[PARTS_OF_SPEECH[pos]][0]]]
        favoured = top(np.where(request.rules.usable[words], request.appeal[words], -np.inf), _FAVOURED)
        if len(favoured):
            alike = pack.role[favoured] @ pack.role[lexicon.lexeme[hints]].T
            best = (request.appeal[words[favoured], None] + cost * (alike - 1)).max(axis=0)
            upside[hints] = np.maximum(best - np.maximum(request.appeal[hints], 0) - _SWAP_RISK, 0)
    return upside


def _precedence(lexicon: Lexicon, requirement: Requirement, units: list[Unit]) -> tuple[bool, int, float]:
    """Fixed places, then by the usual part of speech, then the rarest. A noun that can modify another waits."""
    word = units[0].words[units[0].head] if units else 0
    rank = {NAME: 0, NOUN: 1, VERB: 2}.get(int(POS_OF[lexicon.tag[word]]), 3)
    modifies = lexicon.pack.usage[lexicon.lexeme[word], usage_id("noun", "modifier")] if rank == 1 else 0
    return requirement.position is None, rank, lexicon.log_frequency[word] + 0.1 * max(modifies, 0)
