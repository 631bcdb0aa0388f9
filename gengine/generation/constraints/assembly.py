"""Builds a spec's constraints over a request's lexicon."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gengine.generation.brief.printing import Printer
from gengine.generation.brief.requirements import Requirement
from gengine.generation.constraints.sequences import Meter, TemplateRule
from gengine.generation.constraints.sizes import Characters, Room, Total, WordCount
from gengine.generation.constraints.wording import Exclusion
from gengine.generation.constraints.words import Articles, WordRule
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import Rhyme, Vocabulary
from gengine.lm.english.phonetics import HETERONYMS
from gengine.lm.english.printed import fold
from gengine.lm.english.traits import letter_set, spelling_of
from gengine.lm.hypotheses.lines import Lines
from gengine.lm.pack.lexicon import Lexicon, Speller
from gengine.lm.pack.tables import A_NAME, A_NAMES
from gengine.runtime.arrays import Array, Bools, Ints, top
from gengine.search.protocols import Constraint
from gengine.settings.values import Size

_MIN_RHYMES = 8
_SCARCE = 20


@dataclass(frozen=True)
class Surroundings:
    """What the other lines of a poem ask of this one."""

    rhymes: tuple[Rhyme, ...] = ()
    needs_rhymes: bool = False
    """A later line must rhyme with this one."""
    spent: tuple[str, ...] = ()
    """Words not to use again, in any inflection, unless required."""


ALONE = Surroundings()


class Rules:
    def __init__(
        self,
        spec: Spec,
        speller: Speller,
        lexicon: Lexicon,
        printer: Printer,
        requirements: list[Requirement],
        surroundings: Surroundings,
    ) -> None:
        self._surroundings = surroundings
        self._spec, self._speller, self._lexicon, self._requirements = spec, speller, lexicon, requirements
        self.exclusion = Exclusion(spec.exclude)
        self.anywhere = [WordRule(name, allowed) for name, allowed in self._word_masks()]
        self.at_position = list(self._position_rules())
        self.word_counts = list(self._word_counts())
        self.meter = Meter(spec.meter, spec.syllables, lexicon, self.allowed, self._may_end()) if spec.meter else None
        self.totals = list(self._totals(printer))
        self.room = Room([min(map(len, requirement.options)) for requirement in requirements])
        self.of_spec: list[Constraint[Lines]] = [*self.anywhere, *self.at_position, *self.word_counts, *self.totals]
        self.of_spec += [self.meter] if self.meter else []
        self.of_spec += [TemplateRule(spec.template, lexicon)] if spec.template else []
        self.all: list[Constraint[Lines]] = [*self.of_spec, Articles(lexicon, printer.takes_an, self._settled_words())]

    @cached_property
    def allowed(self) -> Bools:
        """The words that break no rule wherever they stand."""
        return np.logical_and.reduce([np.ones(len(self._lexicon), dtype=bool), *(r.allowed for r in self.anywhere)])

    @cached_property
    def usable(self) -> Bools:
        """The words that the engine may bring in by itself."""
        usable = self.allowed.copy()
        usable[: self._lexicon.first_typed] &= self._lexicon.pack.proposable
        usable[self._lexicon.first_typed :] = False
        return usable

    @cached_property
    def scarce(self) -> dict[int, Ints]:
        """For each position rule that only a few words meet, such as a hard rhyme: those words, names too."""
        pack = self._lexicon.pack
        decent = self.allowed[: len(pack.text)] & ~pack.offensive & (pack.count > 0)
        scarce: dict[int, Ints] = {}
        for at, rule in enumerate(self.at_position):
            if rule.name != "positions" and (rule.allowed & self.usable).sum() < _SCARCE:
                words = np.flatnonzero(rule.allowed[: len(decent)] & decent)
                scarce[at] = words[top(pack.count[words], _SCARCE)]
        return scarce

    def rules_at(self, column: int, length: int) -> tuple[int, ...]:
        """Indices in `at_position`."""
        return tuple(at for at, rule in enumerate(self.at_position) if rule.position in (column + 1, column - length))

    def fits_position(self, words: Ints, column: Ints, length: Ints) -> Bools:
        """For arrays that broadcast together: whether each word may stand in that column of so long a line."""
        fits = np.ones(np.broadcast(words, column, length).shape, dtype=bool)
        for rule in self.at_position:
            fits &= rule.allowed[words] | ((column + 1 != rule.position) & (column - length != rule.position))
        return fits

    def _may_end(self) -> Bools:
        return np.logical_and.reduce([self.allowed, *(r.allowed for r in self.at_position if r.position == -1)])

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

    def _word_masks(self) -> Iterator[tuple[str, Bools]]:
        spec, lexicon = self._spec, self._lexicon
        if spec.exclude:
            allowed = np.ones(len(lexicon), dtype=bool)
            allowed[[word for text in self.exclusion.words for word in lexicon.pack.find(text)]] = False
            typed = range(lexicon.first_typed, len(lexicon))
            allowed[[word for word in typed if self.exclusion.found_in(lexicon.text(word))]] = False
            allowed[[word for text in self.exclusion.words for word in lexicon.pack.compounds.get(text, ())]] = False
            yield "exclude", allowed
        if spec.avoid_letters:
            yield "avoid_letters", lexicon.trait("letter_set") & letter_set(spec.avoid_letters) == 0
        if spec.word_length:
            # By letters, and also by all the characters of a word that the engine chooses: `don't` may be 4 or 5.
            longest = lexicon.trait("characters").copy()
            longest[lexicon.first_typed :] = lexicon.trait("letters")[lexicon.first_typed :]
            allowed = (lexicon.trait("letters") >= min(spec.word_length.min, 255)) & (
                longest <= min(spec.word_length.max, 255)
            )
            allowed[[A_NAME, A_NAMES]] = True
            yield "word_length", allowed
        if spec.vocabulary:
            yield "vocabulary", self._vocabulary(spec.vocabulary)
        if spec.syllables or spec.meter:
            yield "syllables" if spec.syllables else "meter", self._surely_pronounced()
        if self._surroundings.spent:
            lemma = lexicon.lemma
            spent = lemma[[word for text in self._surroundings.spent for word in lexicon.pack.find(text)]]
            fresh = ~(np.isin(lemma, spent) & lexicon.content) | (lemma == 0)
            fresh[self._required_words] = True
            yield "lines", fresh

    @cached_property
    def _required_words(self) -> list[int]:
        return [word for requirement in self._requirements for word in requirement.words]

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
        for position, letter in enumerate(spec.initials or "", 1):
            yield WordRule("initials", lexicon.trait("initial") == letter_set(letter).bit_length(), position)
        for position, word in spec.positions.items():
            yield WordRule("positions", lexicon.trait("spelling") == spelling_of(word), position)
        if spec.rhyme:
            yield WordRule("rhyme", self._rhymes(spec.rhyme), -1)
        for rhyme in self._surroundings.rhymes:
            yield WordRule("rhyme_scheme", self._rhymes(rhyme), -1)
        if self._surroundings.needs_rhymes:
            fixed = any(requirement.position for requirement in self._requirements)
            yield WordRule(
                "rhyme_scheme", self._rich_in_rhymes() | (fixed & (np.arange(len(lexicon)) >= lexicon.first_typed)), -1
            )

    def _rich_in_rhymes(self) -> Bools:
        """Words whose rhyme is shared by many common words that start it differently."""
        lexicon = self._lexicon
        common = lexicon.content & (lexicon.log_frequency > -5) & self.usable
        rhyme = lexicon.trait("rhyme")
        sounds = np.unique(rhyme[common].astype(np.int64) << 16 | lexicon.trait("rhyme_onset")[common]) >> 16
        sounds, onsets = np.unique(sounds, return_counts=True)
        return np.isin(rhyme, sounds[onsets >= _MIN_RHYMES]) & lexicon.content & self._fit_to_rhyme()

    def _rhymes(self, rhyme: Rhyme) -> Bools:
        trait, rhymes = self._lexicon.trait, np.zeros(len(self._lexicon), dtype=bool)
        for variant in range(len(self._speller.pronunciations(rhyme.word))):
            target = self._speller.traits(rhyme.word, variant)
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

    def _totals(self, printer: Printer) -> Iterator[Total]:
        spec, trait, counts = self._spec, self._lexicon.trait, self._lexicon.pack.count

        def owed(values: Array) -> list[list[int]]:
            by_option = [
                [[int(values[list(words)].min()) for words in o] for o in r.options] for r in self._requirements
            ]
            return [min(options, key=sum) for options in by_option]

        if spec.characters:
            values = trait("characters")
            yield Characters(printer, spec.characters, values, self.usable, counts, owed(values))
        values = trait("syllables")
        # Words of one syllable fit any meter, so a line in meter has more of them than usual.
        counts = counts * (1 + 1.5 * (values[: len(counts)] == 1)) if self.meter else counts
        if spec.syllables:
            yield Total("syllables", spec.syllables, values, self.usable, counts, owed(values))
        if self.meter and self.meter.length not in (spec.syllables, Size()):
            yield Total("meter", self.meter.length, values, self.usable, counts, owed(values))
