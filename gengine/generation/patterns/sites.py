"""Where in a sketch a required entry can stand, and how well."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gengine.generation.battery import LineBattery
from gengine.generation.brief import Brief
from gengine.generation.brief.requirements import Option, Requirement
from gengine.generation.constraints import Rules
from gengine.generation.patterns.naming import has_its_own_places
from gengine.generation.spec.wording import noun_phrase_head
from gengine.lm.english.grammar import DEP, NAME, NOUN, POS_OF, REL, TAG, TAGS, VERB, usage_id
from gengine.lm.english.meanings import HUMAN, SORT
from gengine.lm.english.printed import core
from gengine.lm.hypotheses.lines import Swaps
from gengine.lm.hypotheses.patterns import PatternLines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.operators import AS_CHILD
from gengine.lm.pack.tables import A_NAME, A_NAMES, A_TITLE, OPEN
from gengine.runtime.arrays import Bools, Floats, Ints, count_rows, top
from gengine.scorers.generation.provenance import wedge_costs
from gengine.scorers.generation.syntax import arc_values, usage_values
from gengine.search.protocols import Batch

_DROPPED_WORD_COST = 0.15
# About what good arcs add to the fit of any other site.
_QUOTED = 0.3
# The common nouns that a name of each kind can stand for.
_SORTS_OF_NAMES = {"person": HUMAN, "place": SORT["setting"], "date": SORT["time"]}
_MODIFIERS = ("amod", "compound")
_DETERMINED = (*_MODIFIERS, "det", "nmod:poss", "nummod")
_DETERMINERS = [TAG["DT"], TAG["PRP$"], TAG["CD"], TAG["NN$"]]
_AFTER_A_VERB = [*_DETERMINERS, TAG["PRP"], TAG["RP"]]


class Insertion(NamedTuple):
    """How a word joins a noun as a new modifier, in place of taking a slot."""

    relation: str
    usage: int


_INSERTIONS = {
    TAG["JJ"]: Insertion("amod", usage_id("adjective", "attributive")),
    TAG["VBN"]: Insertion("amod", usage_id("verb", "modifier")),
    TAG["VBG"]: Insertion("amod", usage_id("verb", "modifier")),
    TAG["NN"]: Insertion("compound", usage_id("noun", "modifier")),
}


class Filler(NamedTuple):
    """Words that take one slot together, in the role of their head.

    They bring their own dependents of the kinds in `left` and `right`, so the slot's are dropped.
    """

    words: tuple[int, ...]
    head: int = 0
    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    insertion: Insertion | None = None
    is_quotation: bool = False
    """Whether it goes only where a line has these very words."""

    @property
    def brings_its_usage(self) -> bool:
        """Whether it has its own determiner or object, so that the slot's says nothing."""
        return "det" in self.left or "obj" in self.right


@dataclass(frozen=True)
class Sites(Batch):
    """`group` is the sketch. A filler takes the columns from `first` to `last`, with its head at `column`.

    An inserted word goes in before `first`, and modifies the noun at `column`.
    """

    column: Ints
    first: Ints
    last: Ints
    filler: Ints
    fit: Floats


def fillers_of(requirement: Requirement, lexicon: Lexicon) -> list[Filler]:
    fillers = [filler for option in requirement.options for filler in _fillers_of(option, lexicon)]
    phrases = (option for option in requirement.options if len(option) > 1 and requirement.kind is None)
    return fillers + [Filler(tuple(words[0] for words in option), is_quotation=True) for option in phrases]


def _fillers_of(option: Option, lexicon: Lexicon) -> list[Filler]:
    if len(option) == 1:
        tagged = [(word, int(lexicon.tag[word])) for word in option[0]]
        fillers = [Filler((word,), left=_DETERMINED if tag == TAG["NNP"] else ()) for word, tag in tagged]
        insertable = [(word, tag) for word, tag in tagged if tag in _INSERTIONS and lexicon.content[word]]
        return fillers + [Filler((word,), insertion=_INSERTIONS[tag]) for word, tag in insertable]
    usual = [words[0] for words in option]
    tags = lexicon.tag[usual].tolist()

    def headed(at: int, kinds: tuple[int, ...], left: tuple[str, ...], right: tuple[str, ...]) -> list[Filler]:
        heads = [word for word in option[at] if POS_OF[lexicon.tag[word]] in kinds]
        return [Filler((*usual[:at], head, *usual[at + 1 :]), at, left, right) for head in heads]

    commands = (POS_OF[tags[0]] == VERB and tags[0] not in (TAG["VBG"], TAG["VBN"])) or tags[1] in _AFTER_A_VERB
    # `ran out of` still needs the slot's object.
    brought = ("compound:prt",) if tags[-1] == TAG["IN"] else ("obj", "iobj", "compound:prt", "xcomp", "ccomp")
    if commands and (verbs := headed(0, (VERB,), (), brought)):
        return verbs
    head = noun_phrase_head([core(lexicon.text(word)) for word in usual])
    if not all(POS_OF[tag] <= NAME or tag in (*_DETERMINERS, TAG["IN"]) for tag in tags[:head]):
        return []
    left: tuple[str, ...] = _MODIFIERS if head else ()
    left = _DETERMINED if tags[0] in _DETERMINERS or POS_OF[tags[head]] == NAME else left
    left = (*_DETERMINED, "case") if tags[0] == TAG["IN"] else left
    return headed(head, (NOUN, NAME), left, ("nmod", "acl", "acl:relcl") if head < len(usual) - 1 else ())


def has_room(lexicon: Lexicon, sketches: PatternLines, entries: list[list[Filler]]) -> Bools:
    """A quick test that each entry can have a slot to itself, so that early choices do not crowd out later ones."""
    needs: Counter[frozenset[int]] = Counter()
    # A content word needs a slot of its tag, and a function word needs itself.
    kind = np.where(lexicon.content, lexicon.tag, len(TAGS) + lexicon.like)
    for fillers in entries:
        heads = [filler.words[filler.head] for filler in fillers]
        fits_elsewhere = any(filler.insertion or filler.is_quotation or "det" in filler.left for filler in fillers)
        if not fits_elsewhere and TAG["CD"] not in lexicon.tag[heads]:
            needs[frozenset(kind[heads].tolist())] += 1
    room = np.ones(len(sketches), dtype=bool)
    for kinds in needs:
        hosts = np.isin(kind, np.array(list(kinds), dtype=int), kind="table")
        room &= count_rows(hosts[sketches.words]) >= sum(count for other, count in needs.items() if other <= kinds)
    return room


class SiteFinder:
    """Sites in sketches, whose `promise` (-inf for one that is ruled out) counts towards each site's fit."""

    def __init__(
        self,
        brief: Brief,
        rules: Rules,
        battery: LineBattery,
        requirement: Requirement,
        sketches: PatternLines,
        promise: Floats,
        name_places: list[int],
    ) -> None:
        self._entry, self._name_places = requirement, name_places
        self._brief, self._rules, self._battery = brief, rules, battery
        self._lexicon, self._position = brief.lexicon, requirement.position
        self._sketches, self._skeletons, self._promise = sketches, sketches.skeletons, promise
        self._words = sketches.words * (promise > -np.inf)[:, None]
        self._tags = self._lexicon.tag[self._words]
        self._free = brief.goals.free[self._words] & (self._words < self._lexicon.first_typed)
        self._keeps_length = any(other.position for other in brief.requirements) or bool(brief.spec.initials)

    def find(self, fillers: list[Filler], limit: int) -> Sites:
        empty = np.zeros(0, dtype=int)
        entries = max(len(self._brief.requirements), 1)
        found = [Sites(empty, empty, empty, empty, empty, np.zeros(0))]
        for index, filler in enumerate(fillers):
            if self._rules.allowed[list(filler.words)].all() and not (filler.insertion and self._keeps_length):
                share = self._lexicon.typed[filler.words[filler.head] - self._lexicon.first_typed].share
                finder = (
                    self._quotations if filler.is_quotation else self._insertions if filler.insertion else self._slots
                )
                found.append(finder(filler, index, int(limit * np.sqrt(share))))
                worth = self._brief.goals.offered[filler.words[0]] or np.sqrt(share) / entries
                found[-1].fit[:] += self._battery.weight("spec") * worth
        return Sites.join(found)

    def _hosts(self, filler: Filler) -> Bools:
        lexicon, word, entry = self._lexicon, filler.words[filler.head], self._entry
        tag, like = lexicon.tag[word], lexicon.typed[word - lexicon.first_typed].like
        in_its_place = np.isin(self._skeletons.place, self._name_places)
        # A pack's own placeholder keeps to its own places, and so does a name that is only offered.
        is_confined = entry.key == "about" or has_its_own_places(entry, self._brief)
        if tag in (TAG["NNP"], TAG["NNP$"]):
            hosts = (self._words == (A_NAME if tag == TAG["NNP"] else A_NAMES)) & in_its_place
            hosts |= (self._words == like) & (like > A_TITLE)
            return hosts if is_confined or tag == TAG["NNP$"] else hosts | self._nouns_for_a_name()
        hosts = (self._words == like) & (lexicon.trait("spelling")[like] == lexicon.trait("spelling")[word])
        if entry.kind == "number":
            hosts |= (self._words == A_NAME) & in_its_place & (core(lexicon.text(word)) != "1")
        if is_confined:
            return hosts
        if tag == TAG["CD"]:
            return hosts | ((self._tags == tag) & (self._words < lexicon.first_typed))
        if "case" in filler.left:
            return hosts | (self._free & (POS_OF[self._tags] == NOUN))
        return hosts | (self._free & (self._tags == tag) & lexicon.content[word])

    def _nouns_for_a_name(self) -> Bools:
        """A brand can stand for any thing. Another name needs a noun of its own sort, and in a slogan its own place."""
        goals, nouns = self._brief.goals, self._free & (self._tags == TAG["NN"])
        sells = goals.style.name == "slogan"
        kind = self._entry.kind or ("person" if goals.style.name == "verse" else "brand")
        if kind in ("brand", "thing"):
            return nouns
        sorts = 0 if sells and kind != "date" else _SORTS_OF_NAMES.get(kind, 0)
        return nouns & (goals.sorts[self._words] & sorts > 0)

    def _slots(self, filler: Filler, index: int, limit: int) -> Sites:
        rules, battery, skeletons, word = self._rules, self._battery, self._skeletons, filler.words[filler.head]
        row, column = np.nonzero(self._hosts(filler) & rules.screen.hosts(word, self._words))
        first = _reach(self._sketches, filler.left)[0][row, column]
        last = _reach(self._sketches, filler.right)[1][row, column]
        hints = self._words[row, column]
        # A place that was written for a name keeps the words round it.
        first, last = (np.where(hints == A_NAME, column, edge) for edge in (first, last))
        sound = np.ones(len(row), dtype=bool)
        if len(filler.words) > 1 or filler.left:
            sound &= (skeletons.dependency[row, column] != DEP["compound"]) | (hints == A_NAME)
            typed_before = np.pad((self._words >= self._lexicon.first_typed).cumsum(axis=1), ((0, 0), (1, 0)))
            sound &= typed_before[row, last + 1] == typed_before[row, first]
        if "case" in filler.left:
            sound &= skeletons.dependency[row, first] == DEP["case"]
        if self._keeps_length:
            sound &= last - first + 1 == len(filler.words)
        if position := self._position:
            sound &= column == (position - 1 if position > 0 else skeletons.length[row] + position)
        if rules.at_position and len(filler.words) == 1:
            sound &= rules.fits_position(np.array(word), column, skeletons.length[row])
        row, column, first, last, hints = row[sound], column[sound], first[sound], last[sound], hints[sound]

        words, places = np.full(len(row), word), skeletons.place[row, column]
        # Whatever harm the hint did goes with it.
        fit = (
            self._promise[row]
            + battery.swap_scores(Swaps(row, words, hints, places))
            - np.minimum(battery.word_scores[hints], 0)
        )
        fit += battery.weight("rival") * self._brief.goals.is_foreign_ware[hints] * (1 + (places == OPEN)) / 2
        fit -= _DROPPED_WORD_COST * (last - first)
        if not filler.brings_its_usage:
            fit += self._battery.weight("valency") * usage_values(self._lexicon, words, skeletons.usage[row, column])
        sites = Sites(row, column, first, last, np.full(len(row), index), fit).take(np.sort(top(fit, limit)))
        sites.fit[:] += 0.5 * self._battery.weight("dependency") * self._arc_fit(sites, word)
        return sites

    def _quotations(self, filler: Filler, index: int, limit: int) -> Sites:
        spelling, size = self._lexicon.trait("spelling"), len(filler.words)
        spelled = np.pad(spelling[self._words] * (self._words < self._lexicon.first_typed), ((0, 0), (0, size)))
        width = self._words.shape[1]
        row, first = np.nonzero(
            np.all([spelled[:, at : at + width] == spelling[word] for at, word in enumerate(filler.words)], axis=0)
        )
        return Sites(row, first, first, first + size - 1, np.full(len(row), index), self._promise[row] + _QUOTED)

    def _arc_fit(self, sites: Sites, word: int) -> Floats:
        """The sum of the arcs that `word` would have. One to another required word counts double."""
        heads, relations = self._skeletons.heads[sites.group], self._skeletons.relations[sites.group]
        words = self._words[sites.group]
        words[np.arange(len(sites)), sites.column] = word
        at, columns = sites.column[:, None, None], np.arange(words.shape[1])
        outside = (columns < sites.first[:, None, None]) | (columns > sites.last[:, None, None])
        row, layer, child = np.nonzero((relations > 0) & ((heads == at) & outside | (columns == at)))
        ends = words[row, heads[row, layer, child]], words[row, child]
        values = arc_values(self._lexicon, ends[0], relations[row, layer, child], ends[1])
        values *= 1 + (np.minimum(*ends) >= self._lexicon.first_typed)
        return np.minimum(np.bincount(row, values, len(sites)), 1.5)

    def _insertions(self, filler: Filler, index: int, limit: int) -> Sites:
        """Before a noun that the corpus has seen with this modifier, and that has no adjective yet."""
        assert filler.insertion
        lexicon, (word,), relation = self._lexicon, filler.words, REL[filler.insertion.relation]
        strength = np.zeros(len(lexicon.pack.lemma), dtype=np.float32)
        nouns, strengths = lexicon.pack.partners(int(lexicon.lexeme[word]), relation, AS_CHILD)
        strength[nouns] = strengths
        if lexicon.tag[word] == TAG["JJ"]:
            # An adjective and a noun that the user gave together most likely belong together.
            strength[self._brief.goals.required_lexemes] += 0.3
        dependency = self._skeletons.dependency
        row, column = np.nonzero((POS_OF[self._tags] == NOUN) & (dependency != DEP["compound"]))
        value = strength[lexicon.lexeme[self._words[row, column]]]
        row, column, value = row[value > 0], column[value > 0], value[value > 0]
        first = column - ((column > 0) & (dependency[row, column - 1] == DEP["compound"]))
        bare = (first == 0) | (dependency[row, first - 1] != DEP["amod"])
        bare &= (first == column) | (relation == REL["amod"])
        typed = self._words[row, column] >= lexicon.first_typed
        # A phrase of the user's stays unbroken.
        bare &= (first == 0) | ~self._brief.goals.inside_a_phrase[self._words[row, first - 1]]
        fit = self._promise[row] - self._battery.weight("wedge") * wedge_costs(lexicon, np.array(word))
        fit += 0.5 * self._battery.weight("dependency") * value * (1 + typed)
        usage = np.array([filler.insertion.usage])
        fit += self._battery.weight("valency") * usage_values(lexicon, np.array([word]), usage)
        sites = Sites(row, column, first, first, np.full(len(row), index), fit).take(bare)
        return sites.take(np.sort(top(sites.fit, limit)))


def _reach(sketches: PatternLines, dependencies: tuple[str, ...]) -> tuple[Ints, Ints]:
    """For each word, the first and last column that its dependents of these kinds cover."""
    own = np.broadcast_to(np.arange(sketches.words.shape[1]), sketches.words.shape)
    if not dependencies:
        return own, own
    skeletons, width = sketches.skeletons, sketches.words.shape[1]
    child = np.flatnonzero(skeletons.dependency > DEP["root"])
    head = child - child % width + skeletons.heads[:, 0].ravel()[child]
    chosen = np.isin(np.arange(len(DEP)), [DEP[name] for name in dependencies])[skeletons.dependency.ravel()[child]]
    reach = []
    for extreme, edge in zip((np.minimum, np.maximum), skeletons.subtrees(), strict=True):
        covered = own.flatten()
        extreme.at(covered, head[chosen], edge.ravel()[child[chosen]])
        reach.append(covered.reshape(own.shape))
    return reach[0], reach[1]
