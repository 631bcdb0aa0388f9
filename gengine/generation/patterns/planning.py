"""Plans for the pattern space: a pattern, a place for each required entry, and the slots to open."""

from collections.abc import Iterator

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief, Printer
from gengine.generation.brief.requirements import Requirement
from gengine.generation.constraints import Rules
from gengine.generation.patterns.naming import name_places
from gengine.generation.patterns.shortlist import shortlist
from gengine.generation.patterns.sites import Filler, SiteFinder, Sites, fillers_of, has_room
from gengine.generation.patterns.splicing import spliced, stacked
from gengine.lm.english.grammar import NAME, NOUN, OPEN_TAGS, PARTS_OF_SPEECH, POS_OF, QUESTION, TAG, VERB, usage_id
from gengine.lm.english.morphology import INFLECTIONS
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Style
from gengine.lm.pack.tables import A_NAME, A_NAMES, GAP, OPEN
from gengine.runtime.arrays import Bools, Floats, best_per_group, count_rows, noise, row_max, top
from gengine.scorers.generation.base import SOFT_GOAL
from gengine.scorers.generation.places import strays
from gengine.scorers.generation.provenance import SWAP_COST
from gengine.scorers.generation.syntax import arc_values

_SKETCHES = 900
_SKETCHES_PER_PATTERN = 2
_SKETCHES_PER_PLAN = 8
# The share of a slot's swap gain that filling tends to realise, since the best word may not suit its neighbours.
_SWAP_GAIN_REACHED = 0.7
# What a rule costs that a pattern's own words break, and that filling must then mend.
_MENDING_COST = 0.3
_FAVOURED = 20
# Sets of slots to open, as bits by rank of weakness: for an ordinary spec, and for one that asks more of its words.
_FEW_OPENINGS = np.array([0b0, 0b1, 0b10])
_MANY_OPENINGS = np.array([0b0, 0b1, 0b10, 0b100, 0b1000, 0b11, 0b101, 0b111])
_SWAP_RISK = 0.3
# An open place is about as safe as a word whose synonym serves this often.
_OPEN_PLACE = 0.7


class Planner:
    """A sketch is a whole line: a pattern's own words, with the required ones put in among them."""

    def __init__(self, brief: Brief, rules: Rules, printer: Printer, battery: LineBattery, style: Style) -> None:
        self._brief, self._rules, self._printer, self._battery = brief, rules, printer, battery
        lexicon, self._style = brief.lexicon, style
        self._is_slot = brief.goals.free & (lexicon.tag < len(OPEN_TAGS))
        self._is_slot[lexicon.first_typed :] = False
        self._is_name = np.isin(np.arange(len(lexicon)), [A_NAME, A_NAMES])
        self._fixed = ~(self._is_slot | self._is_name)
        self._swap_gains = _swap_gains(lexicon, rules.usable, battery, style, self._is_slot)
        self._patterns = shortlist(brief, rules, battery, style, self._fixed, self._swap_gains)
        self._limit = _SKETCHES + 4 * brief.spec.count
        sketches, promise = self._with_required_words()
        pools = [(sketches, promise), *self._with_topic_word(sketches, promise)]
        self._pools = [self._with_offered_words(*pool) for pool in pools]

    def _with_required_words(self) -> tuple[PatternLines, Floats]:
        """Sketches, and about how well each will do; -inf for one that is ruled out."""
        lexicon, sketches = self._brief.lexicon, self._patterns.lines(self._patterns.hints)
        promise = np.where(self._open_patterns(), self._prior(), -np.inf)
        entries = [(requirement, fillers_of(requirement, lexicon)) for requirement in self._brief.requirements]
        if len(entries) > 1:
            promise[~has_room(lexicon, sketches, [fillers for _, fillers in entries])] = -np.inf
        # Names and nouns go first: the other words can then be judged by how they go with those.
        entries.sort(key=lambda entry: _precedence(lexicon, *entry))
        can_be_a_name = [any(POS_OF[lexicon.tag[f.words[f.head]]] == NAME for f in fillers) for _, fillers in entries]
        for at, (requirement, fillers) in enumerate(entries):
            promise[count_rows(self._unoffered_names(sketches)) > sum(can_be_a_name[at:])] = -np.inf
            sites = self._sites(requirement, fillers, sketches, promise, self._limit, _SKETCHES_PER_PATTERN)
            if not len(sites):
                return sketches, np.full(len(promise), -np.inf)
            sketches, promise = spliced(sketches, sites, fillers), sites.fit
        promise[count_rows(self._unoffered_names(sketches)) > 0] = -np.inf
        return sketches, promise

    def _unoffered_names(self, sketches: PatternLines) -> Bools:
        """The places for a name that only a required entry can fill."""
        offered = [place for entry in self._brief.offered for place in name_places(entry, self._brief, self._style)]
        return self._is_name[sketches.words] & ~np.isin(sketches.skeletons.place, offered)

    def _with_offered_words(self, sketches: PatternLines, promise: Floats) -> tuple[PatternLines, Floats]:
        for entry in self._brief.offered:
            fillers, places = fillers_of(entry, self._brief.lexicon), name_places(entry, self._brief, self._style)
            # A line may have one placeholder twice.
            for _ in range(2 if entry.label.startswith("{") else 1):
                waits = count_rows(self._is_name[sketches.words] & np.isin(sketches.skeletons.place, places)) > 0
                if waits.any() and len(
                    sites := self._sites(entry, fillers, sketches, np.where(waits, promise, -np.inf), self._limit, 1)
                ):
                    sketches = stacked([sketches.take(~waits), spliced(sketches, sites, fillers)])
                    promise = np.append(promise[~waits], sites.fit)
        return sketches, np.where(count_rows(self._is_name[sketches.words]) > 0, -np.inf, promise)

    def _with_topic_word(self, sketches: PatternLines, promise: Floats) -> Iterator[tuple[PatternLines, Floats]]:
        """More sketches, for when the required words would not show the topic, or a sample of another ware is left."""
        requirement, lexicon, goals = self._brief.topic_word, self._brief.lexicon, self._brief.goals
        if requirement and self._battery.weight("topic"):
            lacks = count_rows(lexicon.lexeme[sketches.words] == lexicon.lexeme[requirement.words[0]]) == 0
            lacks &= goals.topic_is_unnamed | (count_rows(strays(goals, sketches)) > 0)
            fillers, promise = fillers_of(requirement, lexicon), np.where(lacks, promise, -np.inf)
            if len(sites := self._sites(requirement, fillers, sketches, promise, self._limit // 2, 1)):
                yield spliced(sketches, sites, fillers), sites.fit

    def _sites(
        self, entry: Requirement, fillers: list[Filler], sketches: PatternLines, promise: Floats, limit: int, each: int
    ) -> Sites:
        """The best `limit`, with at most `each` in the sketches of one pattern."""
        places = name_places(entry, self._brief, self._style)
        sites = SiteFinder(self._brief, self._rules, self._battery, entry, sketches, promise, places).find(
            fillers, limit
        )
        patterns = sketches.skeletons.group << 24 | sketches.skeletons.donor
        sites = sites.take(best_per_group(patterns[sites.group], sites.fit, each))
        return sites.take(np.sort(top(sites.fit, limit)))

    def _open_patterns(self) -> Bools:
        """Those whose fixed words and length the spec allows."""
        brief, rules, printer, patterns = self._brief, self._rules, self._printer, self._patterns
        fixed = self._fixed[patterns.hints]
        open_to = count_rows(fixed & ~rules.allowed[patterns.hints]) == 0
        for size in (rule.size for rule in rules.word_counts):
            open_to &= (patterns.length <= size.max) & (patterns.length + brief.most_required_words >= size.min)
        if printer.ending:
            asks = patterns.marks[np.arange(len(patterns)), patterns.length - 1] == QUESTION
            open_to &= asks == ("?" in printer.ending)
        # Without required words a pattern keeps its length, so it can be tested at once.
        if not (brief.requirements or brief.offered):
            blank = patterns.lines(printer.with_articles(np.where(fixed, patterns.hints, GAP)))
            for rule in rules.of_spec:
                open_to &= rule.allows(blank)
        return open_to

    def _prior(self) -> Floats:
        """How well each pattern's own words would do."""
        hints = self._patterns.hints
        slots, lines = count_rows(self._is_slot[hints]), self._patterns.lines(hints)
        # A word that does harm can be replaced, at a price.
        prior = count_rows(np.maximum(self._battery.word_scores[hints], -0.25)) / np.sqrt(np.maximum(slots, 1) / 3)
        prior += _SWAP_GAIN_REACHED * row_max(self._swap_gains[hints])
        return prior + self._battery.inherited_scores(lines) - self._mending_cost(lines)

    def _mending_cost(self, lines: PatternLines) -> Floats:
        rules = self._rules
        cost = _MENDING_COST * count_rows(~rules.allowed[lines.words]).astype(float)
        for total in rules.totals:
            swaps = total.excess(lines) / max(total.variance, 0.3) ** 0.5
            cost += _MENDING_COST * (np.sqrt(swaps) + swaps / 2)
        for rule in rules.at_position:
            cost += _MENDING_COST * ~rule.allows(lines)
        return cost + _MENDING_COST * ~rules.meter.allows(lines) if rules.meter else cost

    def batches(self, size: int, restart: int = 0) -> Iterator[PatternLines]:
        """Batches of about `size` plans with their gaps open, the most promising first. Each `restart` differs."""
        step, ranked = size * _SKETCHES_PER_PLAN // len(self._pools), []
        for sketches, promise in self._pools:
            ranked.append(
                (sketches, top(promise + self._brief.jitter(sketches.skeletons.group, restart), len(promise)))
            )
        for start in range(0, max(len(order) for _, order in ranked), step):
            sketches = stacked([sketches.take(order[start : start + step]) for sketches, order in ranked])
            self._printer.with_articles(sketches.words)
            yield self._opened(self._best(sketches, size, restart), restart)

    def _best(self, sketches: PatternLines, size: int, restart: int) -> PatternLines:
        gaps = self._printer.with_articles(np.where(self._is_slot[sketches.words], GAP, sketches.words))
        possible = np.logical_and.reduce([rule.allows(sketches.with_words(gaps)) for rule in self._rules.all])
        skeletons = sketches.skeletons.take(possible)
        sketches = skeletons.lines(sketches.words[possible])
        if not len(sketches):
            return sketches
        scores = self._battery.total(self._battery.start(sketches).raw) - self._mending_cost(sketches)
        scores += _SWAP_GAIN_REACHED * row_max(self._swap_gains[sketches.words])
        best = top(scores + self._brief.jitter(skeletons.group, restart), size)
        return skeletons.take(best).lines(sketches.words[best])

    def _opened(self, sketches: PatternLines, restart: int) -> PatternLines:
        """Each sketch several ways: with the slots open that must change, and with some of the weakest too."""
        rules, words, is_slot = self._rules, sketches.words, self._is_slot[sketches.words]
        columns = np.arange(words.shape[1])
        must_change = is_slot & ~(rules.allowed[words] & rules.fits_position(words, columns, sketches.length[:, None]))
        weakness = self._arc_costs(sketches) + self._swap_gains[words] - 0.5 * self._battery.word_scores[words]
        # A line that is already right has to change somewhere, and these places are the safest.
        goals = self._brief.goals
        weakness += np.maximum(
            goals.meanings.surest_synonymy[goals.lexicon.lexeme[words]],
            _OPEN_PLACE * (sketches.skeletons.place == OPEN),
        )
        weakness += 2 * strays(goals, sketches)
        seed = self._brief.spec.seed % 2**63
        weakness += 0.3 * (1 + restart) * noise(sketches.skeletons.group[:, None], columns, seed, restart)
        weakness[must_change], weakness[~is_slot] = np.inf, -np.inf
        rank = np.argsort(np.argsort(-weakness, axis=1, kind="stable"), axis=1, kind="stable")
        # Slots that must change come first in rank, and the choices count from there.
        rank -= count_rows(must_change)[:, None]
        has_goals = any(scorer.must_show == SOFT_GOAL for scorer, _ in self._battery.weighted)
        choices = (
            _MANY_OPENINGS
            if restart or has_goals or rules.totals or rules.meter or rules.screen.is_wary or rules.surroundings.model
            else _FEW_OPENINGS
        )
        if rules.surroundings.model is not None and rules.surroundings.may_quote:
            choices = choices[:1]
        row, choice = np.nonzero(choices < 1 << count_rows(is_slot & ~must_change)[:, None])
        opened = (rank[row] < 0) | (choices[choice, None] >> rank[row].clip(0, 8) & 1 > 0)
        return sketches.skeletons.take(row).lines(self._printer.with_articles(np.where(opened, GAP, words[row])))

    def _arc_costs(self, sketches: PatternLines) -> Floats:
        """For each word, how badly it goes with the required words that it has an arc to."""
        words, costs = sketches.words, np.zeros(sketches.words.shape)
        row, head, child, relation = sketches.new_arcs()
        values = arc_values(self._brief.lexicon, words[row, head], relation, words[row, child])
        for end in (head, child):
            np.add.at(costs, (row, end), -0.6 * values)
        return costs


def _swap_gains(lexicon: Lexicon, usable: Bools, battery: LineBattery, style: Style, is_slot: Bools) -> Floats:
    """For each word of the style: what a line would gain if a word that the spec favours took its place."""
    pack, scores, gains = lexicon.pack, battery.word_scores, np.zeros(len(lexicon), dtype=np.float32)
    cost = SWAP_COST * (battery.weight("frame") + battery.weight("kinship"))
    for pos, (hints, roles) in enumerate(zip(style.slot_words, style.slot_roles, strict=True)):
        words = pack.inflection[TAG[INFLECTIONS[PARTS_OF_SPEECH[pos]][0]]]
        favoured = top(np.where(usable[words], scores[words], -np.inf), _FAVOURED)
        if len(favoured):
            alike = pack.role[favoured] @ roles.T
            best = (scores[words[favoured], None] + cost * (alike - 1)).max(axis=0)
            gains[hints] = np.maximum(best - np.maximum(scores[hints], 0) - _SWAP_RISK, 0)
    return gains * is_slot


def _precedence(lexicon: Lexicon, requirement: Requirement, fillers: list[Filler]) -> tuple[bool, int, float]:
    """Fixed places, then by the usual part of speech, then the rarest. A noun that can modify another waits."""
    word = fillers[0].words[fillers[0].head] if fillers else 0
    rank = {NAME: 0, NOUN: 1, VERB: 2}.get(int(POS_OF[lexicon.tag[word]]), 3)
    modifies = lexicon.pack.usage[lexicon.lexeme[word], usage_id("noun", "modifier")] if rank == 1 else 0
    return requirement.position is None, rank, lexicon.log_frequency[word] + 0.1 * max(modifies, 0)
