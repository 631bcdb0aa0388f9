"""Builds a spec's constraints over its brief's lexicon."""

from collections.abc import Iterator

import numpy as np

from gengine.generation.brief import Brief
from gengine.generation.brief.printing import Printer
from gengine.generation.constraints.base import TextRule
from gengine.generation.constraints.rules import Rules
from gengine.generation.constraints.screen import Screen
from gengine.generation.constraints.sequences import Meter, TemplateRule
from gengine.generation.constraints.sizes import Characters, Room, Total, WordCount
from gengine.generation.constraints.surroundings import ALONE, Surroundings
from gengine.generation.constraints.words import Articles, WordRule
from gengine.generation.functions import Functions
from gengine.generation.spec.keys import Rhyme, Vocabulary
from gengine.generation.spec.wording import Exclusion
from gengine.lm.english.phonetics import HETERONYMS
from gengine.lm.english.printed import fold
from gengine.lm.english.traits import letter_set, spelling_of
from gengine.lm.pack.tables import A_NAME, A_NAMES
from gengine.runtime.arrays import Array, Bools, Ints, top
from gengine.settings.values import Size

_MIN_RHYMES = 8
_SCARCE = 20


def rules_for(
    brief: Brief,
    printer: Printer,
    functions: Functions,
    surroundings: Surroundings = ALONE,
    is_last_resort: bool = False,
) -> Rules:
    return _Assembly(brief, surroundings, Screen(brief, surroundings, is_last_resort)).rules(printer, functions)


class _Assembly:
    def __init__(self, brief: Brief, surroundings: Surroundings, screen: Screen) -> None:
        self._screen = screen
        self._spec, self._lexicon, self._requirements = brief.spec, brief.lexicon, brief.requirements
        self._required_words, self._surroundings = np.flatnonzero(brief.goals.required), surroundings
        self._exclusion = Exclusion(brief.spec.exclude)
        self._anywhere = list(self._word_rules())
        self._allowed = _all_of(np.ones(len(brief.lexicon), dtype=bool), self._anywhere)
        proposable = np.append(brief.lexicon.pack.proposable, np.zeros(len(brief.lexicon.typed), bool))
        self._usable = self._allowed & proposable & screen.may_bring_in

    def rules(self, printer: Printer, functions: Functions) -> Rules:
        spec, lexicon, at_position = self._spec, self._lexicon, list(self._position_rules())
        meter = None
        if spec.meter:
            may_end = _all_of(self._allowed, [rule for rule in at_position if rule.position == -1])
            meter = Meter(spec.meter, spec.syllables, lexicon, self._allowed, may_end)
        return Rules(
            anywhere=self._anywhere,
            at_position=at_position,
            word_counts=list(self._word_counts()),
            totals=list(self._totals(printer, meter)),
            meter=meter,
            template=TemplateRule(spec.template, lexicon) if spec.template else None,
            room=Room([min(map(len, requirement.options)) for requirement in self._requirements]),
            articles=Articles(lexicon, printer.takes_an, self._settled_words()),
            custom=[TextRule(name, function, printer) for name, function in functions.constraints_of(spec).items()],
            screen=self._screen,
            surroundings=self._surroundings,
            exclusion=self._exclusion,
            allowed=self._allowed,
            usable=self._usable,
            scarce=dict(self._scarce(at_position)),
        )

    def _scarce(self, at_position: list[WordRule]) -> Iterator[tuple[int, Ints]]:
        pack = self._lexicon.pack
        for at, rule in enumerate(at_position):
            if rule.name != "positions" and (rule.allowed & self._usable).sum() < _SCARCE:
                words = np.flatnonzero(
                    (rule.allowed & self._allowed & self._screen.may_bring_in)[: len(pack.text)]
                    & ~pack.offensive
                    & (pack.count > 0)
                )
                yield at, words[top(pack.count[words], _SCARCE)]

    def _settled_words(self) -> list[int]:
        """Typed words whose next word is typed too."""
        fixed = {requirement.position for requirement in self._requirements}
        return [
            word
            for requirement in self._requirements
            for option in requirement.options
            for words in (option if requirement.position and requirement.position + 1 in fixed else option[:-1])
            # A template's article that comes in both forms must still agree.
            if len({self._lexicon.text(word).lower() for word in words}) == 1
            for word in words
        ]

    def _word_rules(self) -> Iterator[WordRule]:
        spec, lexicon = self._spec, self._lexicon
        if spec.exclude:
            allowed = np.ones(len(lexicon), dtype=bool)
            allowed[[word for text in self._exclusion.words for word in lexicon.pack.find(text)]] = False
            typed = range(lexicon.first_typed, len(lexicon))
            allowed[[word for word in typed if self._exclusion.found_in(lexicon.text(word))]] = False
            allowed[[word for text in self._exclusion.words for word in lexicon.pack.compounds.get(text, ())]] = False
            yield WordRule("exclude", "must not appear", allowed)
        if spec.avoid_letters:
            allowed = lexicon.trait("letter_set") & letter_set(spec.avoid_letters) == 0
            yield WordRule("avoid_letters", f"must have no {' or '.join(spec.avoid_letters)}", allowed)
        if spec.word_length:
            # By letters, and also by all the characters of a word that the engine chooses: `don't` may be 4 or 5.
            longest = lexicon.trait("characters").copy()
            longest[lexicon.first_typed :] = lexicon.trait("letters")[lexicon.first_typed :]
            allowed = lexicon.trait("letters") >= min(spec.word_length.min, 255)
            allowed &= longest <= min(spec.word_length.max, 255)
            allowed[[A_NAME, A_NAMES]] = True
            yield WordRule("word_length", f"must have {spec.word_length} letters", allowed)
        if spec.vocabulary:
            yield WordRule("vocabulary", "must be in that vocabulary", self._vocabulary(spec.vocabulary))
        if spec.syllables or spec.meter:
            yield WordRule(
                "syllables" if spec.syllables else "meter", "must have a known sound", self._surely_pronounced()
            )
        if self._surroundings.spent:
            lemma = lexicon.lemma
            spent = lemma[[word for text in self._surroundings.spent for word in lexicon.pack.find(text)]]
            fresh = ~(np.isin(lemma, spent) & lexicon.content) | (lemma == 0)
            fresh[self._required_words] = True
            yield WordRule("lines", "must not come twice", fresh)

    def _surely_pronounced(self) -> Bools:
        """A promise about sound cannot rest on a guess, except for the words that the user typed."""
        return np.append(self._lexicon.pack.surely_pronounced, np.ones(len(self._lexicon.typed), dtype=bool))

    def _fit_to_rhyme(self) -> Bools:
        fit = self._surely_pronounced()
        fit[[word for text in HETERONYMS for word in self._lexicon.pack.find(text)]] = False
        return fit

    def _vocabulary(self, vocabulary: Vocabulary) -> Bools:
        pack, spelling = self._lexicon.pack, self._lexicon.trait("spelling")
        if vocabulary.top:
            counts = np.bincount(pack.token, pack.count * pack.proposable)
            listed = spelling[top(np.where(counts > 0, counts, -np.inf), vocabulary.top)]
        else:
            listed = np.array([spelling_of(word) for word in vocabulary.words], dtype=spelling.dtype)
        allowed = np.isin(spelling, np.concatenate([listed, spelling[self._required_words]]))
        allowed[[A_NAME, A_NAMES]] = True
        return allowed

    def _position_rules(self) -> Iterator[WordRule]:
        spec, lexicon = self._spec, self._lexicon
        for key, letters in (("initials", spec.initials), ("first_letter", spec.first_letter)):
            for position, letter in enumerate(letters or "", 1):
                allowed = lexicon.trait("initial") == letter_set(letter).bit_length()
                yield WordRule(key, f"must start with {letter.upper()}", allowed, position)
        for position, word in spec.positions.items():
            yield WordRule("positions", f"must be {word}", lexicon.trait("spelling") == spelling_of(word), position)
        if spec.rhyme:
            yield WordRule("rhyme", f"must rhyme with {spec.rhyme.word}", self._rhymes(spec.rhyme), -1)
        for rhyme in self._surroundings.rhymes:
            yield WordRule("rhyme_scheme", f"must rhyme with {rhyme.word}", self._rhymes(rhyme), -1)
        if rivals := self._surroundings.rival_endings:
            allowed = ~np.isin(lexicon.trait("rhyme"), [lexicon.speller.traits(word).rhyme for word in rivals])
            allowed[self._required_words] |= bool(spec.rhyme or -1 in spec.positions or spec.template)
            if not (spec.rhyme or self._surroundings.rhymes):
                yield WordRule("rhyme_scheme", "must not rhyme with a line of another letter", allowed, -1)
        if self._surroundings.needs_rhymes:
            allowed = self._rich_in_rhymes()
            if any(requirement.position for requirement in self._requirements):
                allowed[lexicon.first_typed :] = True
            yield WordRule("rhyme_scheme", "must have many rhymes", allowed, -1)

    def _rich_in_rhymes(self) -> Bools:
        """Words whose rhyme is shared by many common words that start it differently."""
        lexicon = self._lexicon
        common = lexicon.content & (lexicon.log_frequency > -5) & self._usable
        rhyme = lexicon.trait("rhyme")
        sounds = np.unique(rhyme[common].astype(np.int64) << 16 | lexicon.trait("rhyme_onset")[common]) >> 16
        sounds, onsets = np.unique(sounds, return_counts=True)
        return np.isin(rhyme, sounds[onsets >= _MIN_RHYMES]) & lexicon.content & self._fit_to_rhyme()

    def _rhymes(self, rhyme: Rhyme) -> Bools:
        trait, rhymes = self._lexicon.trait, np.zeros(len(self._lexicon), dtype=bool)
        for variant in range(len(self._lexicon.speller.pronunciations(rhyme.word))):
            target = self._lexicon.speller.traits(rhyme.word, variant)
            if rhyme.kind == "perfect":
                found = (trait("rhyme") == target.rhyme) & (trait("rhyme_onset") != target.rhyme_onset)
            else:
                found = (trait("vowel") == target.vowel) | ((trait("coda") == target.coda) & (target.coda > 0))
            # The engine rhymes with a word's usual sound; the user may mean another.
            start = self._lexicon.first_typed if variant else 0
            rhymes[start:] |= found[start:]
        rhymes[self._lexicon.pack.compounds.get(fold(rhyme.word), [])] = False
        return rhymes & self._fit_to_rhyme() & (trait("spelling") != spelling_of(rhyme.word))

    def _word_counts(self) -> Iterator[WordCount]:
        spec = self._spec
        if spec.words:
            yield WordCount("words", spec.words)
        if spec.initials:
            yield WordCount("initials", Size(len(spec.initials), len(spec.initials)))
        if spec.template:
            pieces = len(spec.template.pieces)
            yield WordCount("template", Size(pieces) if spec.template.stretches else Size(pieces, pieces))

    def _totals(self, printer: Printer, meter: Meter | None) -> Iterator[Total]:
        spec, trait, counts = self._spec, self._lexicon.trait, self._lexicon.pack.count

        def owed(values: Array) -> list[list[int]]:
            by_option = [
                [[int(values[list(words)].min()) for words in o] for o in r.options] for r in self._requirements
            ]
            return [min(options, key=sum) for options in by_option]

        if spec.characters:
            values = trait("characters")
            yield Characters(printer, spec.characters, values, self._usable, counts, owed(values))
        values = trait("syllables")
        # Words of one syllable fit any meter, so a line in meter has more of them than usual.
        counts = counts * (1 + 1.5 * (values[: len(counts)] == 1)) if meter else counts
        if spec.syllables:
            yield Total("syllables", spec.syllables, values, self._usable, counts, owed(values))
        if meter and meter.length not in (spec.syllables, Size()):
            yield Total("meter", meter.length, values, self._usable, counts, owed(values))


def _all_of(words: Bools, rules: list[WordRule]) -> Bools:
    return np.logical_and.reduce([words, *(rule.allowed for rule in rules)])
