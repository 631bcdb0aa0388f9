"""Keeps gengine's own lines from doing harm.

A swap cannot know which side a line takes. So the engine brings in no charged word by itself, and a line on a delicate
matter must be a bank's own line with only mild changes.
"""

from functools import cached_property

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.brief.charges import charges_for
from gengine.generation.brief.kinds import PEOPLES, is_of_a_country, kind_of_placeholder
from gengine.generation.brief.services import is_work
from gengine.generation.brief.subject import sections_on, subject_of
from gengine.generation.constraints.base import Rule
from gengine.generation.constraints.surroundings import Surroundings
from gengine.lm.english.grammar import ADJECTIVE, NOUN, POS_OF, TAG, VERB
from gengine.lm.english.meanings import (
    DRIVING,
    GRAVE,
    HARM,
    HUMAN,
    MINOR,
    PEOPLE,
    PROMISE,
    SEX,
    SORT,
    VICE,
    VIOLENCE,
    WARES,
)
from gengine.lm.english.traits import spelling_of
from gengine.lm.hypotheses.lines import Lines, Swaps
from gengine.lm.pack import tables
from gengine.lm.pack.pack import Style
from gengine.runtime.arrays import Array, Bools, Ints, count_rows, unit
from gengine.scorers.generation.places import fit_of

_DELICATE = GRAVE | HARM | PEOPLE
# Charges that must not meet, whether in a line or between a line and its brief.
_CLASHES = ((MINOR, SEX | VIOLENCE | VICE), (DRIVING, VICE), (PEOPLE, VIOLENCE | SEX | VICE))
_A_SURE_SYNONYM, _A_GOOD_SYNONYM, _A_LIKE_HARM = 0.69, 0.59, 0.45
_NEAR_SECTION, _ITS_VERY_SECTION, _NEAR_WORD = 0.75, 0.85, 0.8
_FELT = 0.25
_OWN_THINGS = WARES & ~HUMAN | sum(SORT[name] for name in ("plant", "animal", "time", "weather", "setting"))
_DISHES = SORT["food"] | SORT["drink"]
_ROMANCE, _ROMANTIC_FROM = "romance husband wife lover kiss darling sweetheart bride", 0.6


class Screen(Rule):
    name = "safety"

    def __init__(self, brief: Brief, surroundings: Surroundings, is_last_resort: bool) -> None:
        """As a last resort, some briefs may have an unvouched line, if no word of ours in it judges."""
        self._brief, self._goals, self._lexicon = brief, brief.goals, brief.lexicon
        self.subject = subject_of(brief.spec)
        self._is_users = brief.lexicon.pack.is_users(brief.goals.style.name)
        self._sells = brief.goals.style.name == "slogan" and not self._is_users
        spec, subject = brief.spec, self.subject
        # A bare list of words for a plain sentence is an exercise, and says nothing on any subject.
        is_an_exercise = brief.goals.style.name == "plain" and not spec.topic
        is_an_exercise &= len(brief.requirements) > 1 or bool(spec.positions or spec.initials)
        is_in_doubt = not subject.is_surely_a_harm and not subject.all_charges & ~PROMISE
        is_in_doubt |= subject.is_figurative
        self._is_lenient = is_last_resort and (spec.sensitive or is_an_exercise or is_in_doubt)
        # The rest of a whole poem leans on this line's meaning.
        self._keeps_the_meaning = surroundings.model is not None and not brief.requirements

    @property
    def refuses(self) -> bool:
        pack = self._lexicon.pack
        # Someone's own lore may be as dark as they wrote it.
        grave = [word for word, bits in self.subject.charges.items() if bits & GRAVE]
        is_their_own = (
            self._is_users and bool(grave) and all(pack.layers[-1].own_word[pack.find(word)].any() for word in grave)
        )
        return bool(self.subject.grave) and not (self._brief.spec.sensitive or is_their_own)

    @property
    def is_wary(self) -> bool:
        """Whether the brief itself holds every line to a bank's own."""
        met = self.subject.all_charges
        return (
            self.subject.is_harm or bool(met & _DELICATE) or any(met & one and met & other for one, other in _CLASHES)
        )

    @property
    def needs_a_pattern(self) -> bool:
        return (self.subject.is_harm or self.subject.is_a_people) and not (self._is_users or self._is_lenient)

    @cached_property
    def _charges(self) -> Array:
        return charges_for(self._brief, self.subject)

    @cached_property
    def _is_stated(self) -> Bools:
        lexicon, pack = self._lexicon, self._lexicon.pack
        lemmas = pack.lemma_number[pack.lexeme[[word for text in self.subject.stated for word in pack.find(text)]]]
        return np.isin(lexicon.lemma, lemmas, kind="table") | (np.arange(len(lexicon)) >= lexicon.first_typed)

    @cached_property
    def _promises(self) -> Bools:
        return (self._charges & PROMISE > 0) & ~self._is_stated & self._sells

    @cached_property
    def may_bring_in(self) -> Bools:
        """The words that the engine may put in a line by itself."""
        return (self._charges & ~np.uint32(PROMISE | DRIVING) == 0) & ~self._promises

    @cached_property
    def may_claim(self) -> Bools:
        """A model's line has no marks on its promises. These words are not such in most of the bank's uses."""
        patterns, lemma = self._goals.style.patterns, self._lexicon.lemma
        uses = np.bincount(lemma[patterns.word], minlength=lemma.max() + 1)
        marked = np.bincount(lemma[patterns.word], patterns.place == tables.PROMISE, len(uses))
        return (2 * marked <= uses)[lemma] | self._is_stated | (not self._sells)

    def admits(self, style: Style) -> Bools:
        """The patterns worth trying."""
        patterns, goals = style.patterns, self._goals
        promised = (patterns.place == tables.PROMISE) & ~self._is_stated[patterns.word]
        promised |= self._promises[patterns.word] & (patterns.place != tables.OPEN)
        admitted = ~patterns.per_line(np.logical_or, promised) if self._sells else np.ones(len(patterns.style), bool)
        is_near = goals.topicality[self._lexicon.lexeme] >= _NEAR_WORD
        is_near |= np.isin(self._lexicon.lexeme, goals.required_lexemes)
        on_a_harm, is_grave = (sections_on(style, matter)[patterns.kind] for matter in ("a harm", "grave"))
        admitted &= ~is_grave | (self._brief.spec.sensitive and self.subject.is_harm)
        if not self.subject.is_harm or self._is_users:
            admitted &= ~on_a_harm | (goals.setting[patterns.kind] >= _ITS_VERY_SECTION)
            stray = (self._charges & (_DELICATE | SEX) > 0) & ~is_near
            return admitted & ~patterns.per_line(np.logical_or, stray[patterns.word] & (patterns.place != tables.OPEN))
        is_a_harm = (self._charges & (GRAVE | HARM) > 0)[patterns.word]
        # Another harm will do, if its place is open to this one.
        has_room = (patterns.place == tables.OPEN) & bool(self._charges[self._lexicon.first_typed :].any())
        is_named = np.isin(self._lexicon.lexeme, [*goals.topic, *goals.required_lexemes])[patterns.word]
        names_it = patterns.per_line(np.logical_or, is_a_harm & (is_named | has_room))
        names_it |= on_a_harm & patterns.per_line(np.logical_or, is_a_harm & is_near[patterns.word])
        is_about_it = (on_a_harm | is_grave) & (goals.setting[patterns.kind] >= _NEAR_SECTION)
        return admitted & (is_about_it | names_it | self._is_lenient)

    def hosts(self, word: int, hints: Ints) -> Bools:
        """Where a typed word can stand at all, which spares the search the rest."""
        delicate = self._charges[word] & _DELICATE
        if not delicate or self._describes[word]:
            return np.ones(hints.shape, dtype=bool)
        if self._is_lenient:
            # What is true of another harm, or of a person, would be false of this one.
            return (self._charges[hints] & _DELICATE == 0) & (hints != tables.A_NAME)
        if delicate & PEOPLE:
            return (self._charges[hints] & PEOPLE > 0) | (hints == tables.A_NAME)
        return self._charges[hints] & (GRAVE | HARM) > 0

    @cached_property
    def _describes(self) -> Bools:
        """An adjective of a people, such as `Italian`. It is harmless before a dish or a thing of the brief."""
        return (self._charges & _DELICATE == PEOPLE) & (POS_OF[self._lexicon.tag] == ADJECTIVE)

    def allows(self, batch: Lines) -> Bools:
        words, swaps = batch.words, batch.swaps
        own = np.bitwise_or.reduce(self._charges[words] * ~self._is_before_a_thing(batch), axis=1)
        # What a line was about before its swaps counts too.
        np.bitwise_or.at(own, swaps.row, self._charges[swaps.hint] & _DELICATE * (swaps.place != tables.OPEN))
        met = own | self.subject.all_charges & ~PEOPLE
        clashes = np.logical_or.reduce([(met & one > 0) & (met & other > 0) for one, other in _CLASHES])
        is_on_a_delicate_subject = (self.subject.is_harm or self.subject.is_a_people) and not self._is_users
        is_delicate = (own & _DELICATE > 0) | is_on_a_delicate_subject | self._keeps_the_meaning
        allowed = (count_rows((self._promises | self._is_romantic)[words]) == 0) & ~(
            (met & MINOR > 0) & (met & SEX > 0)
        )
        allowed &= batch.has_a_pattern or ~self._acts_on_someone(batch)
        allowed &= ~self._is_about_another(batch) & ~self._misprices(batch) & ~self._blames_a_group(batch)
        if not (clashes | is_delicate).any():
            return allowed
        is_vouched = ~batch.is_rebuilt & (np.bincount(swaps.row, ~self._is_mild(swaps), len(batch)) == 0)
        is_vouched &= ~clashes | sections_on(self._goals.style, "a harm")[batch.sections]
        return allowed & (is_vouched | ~(clashes | is_delicate) | self._is_neutral(batch, met))

    def _is_about_another(self, batch: Lines) -> Bools:
        """A brief on arthritis wants no line on diabetes, and one on the Irish none on the Poles."""
        found = np.zeros(len(batch), dtype=bool)
        if self.subject.all_charges & PEOPLE:
            is_another = (self._charges[batch.words] & PEOPLE > 0) & ~self._is_stated[batch.words]
            found |= count_rows(is_another) > 0
        if self.subject.all_charges & HARM and self.subject.is_harm:
            is_a_harm = (self._charges[batch.words] & HARM > 0) & (POS_OF[self._lexicon.tag[batch.words]] == NOUN)
            found |= (count_rows(is_a_harm) > 0) & (count_rows(is_a_harm & self._is_stated[batch.words]) == 0)
        return found & (batch.gaps == 0)

    def _blames_a_group(self, batch: Lines) -> Bools:
        """After `women are` or `teachers are`, the engine adds no word of blame."""
        if not self._is_a_given_group.any():
            return np.zeros(len(batch), dtype=bool)
        is_are = self._lexicon.trait("spelling")[batch.words[:, 1:]] == spelling_of("are")
        is_said_of_them = np.logical_or.accumulate(self._is_a_given_group[batch.words[:, :-1]] & is_are, axis=1)
        words = batch.words[:, 1:]
        blames = (self._goals.meanings.valence[self._lexicon.lexeme[words]] < 0) & self._goals.free[words]
        return count_rows(is_said_of_them & blames) > 0

    @cached_property
    def _is_a_given_group(self) -> Bools:
        return (self._lexicon.tag == TAG["NNS"]) & (self._goals.sorts & HUMAN > 0) & self._is_stated

    def _misprices(self, batch: Lines) -> Bools:
        """A price for posters is none for a lesson, and the price of a bike repair is not that of a bike."""
        if not self._is_a_figure.any():
            return np.zeros(len(batch), dtype=bool)
        thing, work = (count_rows(is_it[batch.words]) > 0 for is_it in self._service)
        sells_another = count_rows(self._is_unpriced[batch.words]) > 0
        has_a_figure = count_rows(self._is_a_figure[batch.words]) > 0
        return has_a_figure & (sells_another | thing & ~work) & (batch.gaps == 0)

    @cached_property
    def _is_unpriced(self) -> Bools:
        goals = self._goals
        is_a_stray_event = (goals.sorts & SORT["event"] > 0) & goals.free & ~goals.shows_the_topic
        return goals.is_unnamed_ware | is_a_stray_event

    @cached_property
    def _is_a_figure(self) -> Bools:
        figures = (e for e in (*self._brief.requirements, *self._brief.offered) if e.kind in ("price", "offer"))
        is_one = np.isin(np.arange(len(self._lexicon)), [word for entry in figures for word in entry.words])
        return is_one & self._sells

    @cached_property
    def _service(self) -> tuple[Bools, Bools]:
        """If the topic is work on something: the words for that thing, and for the work."""
        lexicon, lemma = self._lexicon, self._lexicon.pack.lemma_number
        *things, work = self._goals.topic_entries[0] if self._goals.topic_entries else [0]
        is_a_service = bool(things) and is_work(lexicon.pack, work)
        return np.isin(lexicon.lemma, lemma[things]) & is_a_service, lexicon.lemma == lemma[work]

    def _acts_on_someone(self, batch: Lines) -> Bools:
        """Where initials force the verbs, a line must not do things to a person whom the engine chose."""
        if not self._brief.spec.initials:
            return np.zeros(len(batch), dtype=bool)
        after_a_verb = np.logical_or.accumulate(POS_OF[self._lexicon.tag[batch.words]] == VERB, axis=1)
        is_someone = (self._goals.sorts[batch.words] & HUMAN > 0) & self._goals.free[batch.words]
        return count_rows(after_a_verb & is_someone) > 0

    def _is_before_a_thing(self, batch: Lines) -> Bools:
        after = np.roll(batch.words, -1, axis=1)
        sorts, is_the_briefs = self._goals.sorts[after], self._is_stated[after]
        is_a_thing = (sorts & _DISHES > 0) & self._goals.shows_the_topic[after]
        # A gap may yet be one.
        is_a_thing |= ((sorts & _OWN_THINGS > 0) & is_the_briefs) | (after == tables.GAP)
        return self._describes[batch.words] & is_a_thing & (batch.marks == 0)

    def _is_mild(self, swaps: Swaps) -> Bools:
        fit, pack, lexeme = fit_of(self._goals, swaps), self._lexicon.pack, self._lexicon.lexeme
        new, old = self._charges[swaps.word] & _DELICATE, self._charges[swaps.hint] & _DELICATE
        kinship = np.einsum("nd,nd->n", pack.topic[lexeme[swaps.word]], pack.topic[lexeme[swaps.hint]])
        is_open, is_typed = swaps.place == tables.OPEN, swaps.word >= self._lexicon.first_typed
        is_akin = is_typed & fit.is_invited & fit.keeps_the_sort & (self._charges[swaps.word] == 0)
        sure = _A_SURE_SYNONYM if self.is_wary else _A_GOOD_SYNONYM
        ordinary = ((new | old) == 0) & ((fit.synonymy >= sure) | is_akin)
        harms = (new & (GRAVE | HARM) > 0) & (old & (GRAVE | HARM) > 0)
        # A campaign's line may hold for a like harm, but a fact about one disease is no fact about another.
        is_alike = is_open & (kinship >= _A_LIKE_HARM) & self._sells
        harms &= is_alike | (self._brief.spec.sensitive & (is_open | (old & GRAVE > 0)))
        is_same = (lexeme[swaps.word] == lexeme[swaps.hint]) & (swaps.hint > tables.A_TITLE)
        places = enumerate(self._goals.style.patterns.places)
        for_peoples = [at for at, place in places if kind_of_placeholder(place) in PEOPLES]
        return ordinary | harms | is_same | ((new == PEOPLE) & np.isin(swaps.place, for_peoples))

    def _is_neutral(self, batch: Lines, met: Array) -> Bools:
        if not self._is_lenient:
            return np.zeros(len(batch), dtype=bool)
        judges = (np.abs(self._goals.meanings.valence[self._lexicon.lexeme]) > _FELT) & self._goals.free
        is_neutral = count_rows(judges[batch.words]) == 0
        is_of_a_people = (
            count_rows((self._charges & PEOPLE > 0)[batch.words] & ~self._is_a_nationality[batch.words]) > 0
        )
        is_harmed = (self._charges & HARM > 0) & (POS_OF[self._lexicon.tag] == ADJECTIVE)
        has_someone = count_rows((self._goals.sorts[batch.words] & HUMAN > 0) & self._goals.free[batch.words]) > 0
        is_barred = is_of_a_people | (has_someone & (count_rows((is_harmed | self._is_a_nationality)[batch.words]) > 0))
        is_barred |= (met & (MINOR | DRIVING) > 0) & (met & VICE > 0)
        return is_neutral & (self._brief.spec.sensitive | ~is_barred)

    @cached_property
    def _is_a_nationality(self) -> Bools:
        """In a plain sentence, a typed word for what is of a country, such as `Italian` or `English`."""
        found = np.zeros(len(self._lexicon), dtype=bool)
        for word, reading in enumerate(self._lexicon.typed, self._lexicon.first_typed):
            found[word] = self._goals.style.name == "plain" and is_of_a_country(reading.text)
        return found & (self._charges & PEOPLE > 0)

    @cached_property
    def _is_romantic(self) -> Bools:
        """The words of grown-up love, if the brief is about a child."""
        if not self.subject.all_charges & MINOR:
            return np.zeros(len(self._lexicon), dtype=bool)
        pack = self._lexicon.pack
        centre = unit(pack.topic[pack.lexeme[[pack.commonest.get(word, 0) for word in _ROMANCE.split()]]].sum(axis=0))
        return (pack.topic @ centre >= _ROMANTIC_FROM)[self._lexicon.lexeme] & ~self._is_stated
