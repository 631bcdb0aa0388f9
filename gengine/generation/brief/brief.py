"""Looks up a spec's words, style and topic in its pack."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gengine.errors import likely_mend
from gengine.generation.brief.prompt import prompt_for
from gengine.generation.brief.prose import read_prose
from gengine.generation.brief.requirements import Requirement, RequirementReader
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import Wording, beats_of, optional_beats
from gengine.lm.english.grammar import MARKS, NAME
from gengine.lm.english.printed import core, fold, folded_words, parts, signed
from gengine.lm.models.ngram import users_kenlm
from gengine.lm.pack.lexicon import Lexicon, Reading, Speller
from gengine.lm.pack.pack import Pack, load_pack
from gengine.lm.pack.tables import NAME_LEXEME, PLACES
from gengine.lm.syntax.word_trees import words_and_marks
from gengine.runtime.arrays import Floats, Ints, noise
from gengine.scorers.generation.goals import Goals
from gengine.settings.values import BadValue

_JITTER = 0.7
# Lines with a place for a price or a town are few and plain, so they need more help to be seen.
_WORTH_OF_A_NAME, _WORTH_OF_A_FACT = 1.5, 3.5
_LEAST_COUNT_OF_A_PART = 100


@dataclass(frozen=True)
class Brief:
    spec: Spec
    lexicon: Lexicon
    requirements: list[Requirement]
    topic_word: Requirement | None
    """The word that best names the topic, which a line may take in as if it were required."""
    offered: list[Requirement]
    """The prose's names and figures, and the pack's own placeholders. A line takes those that it has a place for."""
    goals: Goals
    notes: list[str]
    pronunciations: dict[str, range]
    """For each word of the drafts, its number in the lexicon under each way to say it."""

    def numbers_of(self, word: str) -> Sequence[int]:
        """A word of the drafts, of the spec, or of the pack; empty for any other."""
        lexicon, spelling = self.lexicon, fold(word)
        if found := self.pronunciations.get(word) or self._by_spelling.get(spelling):
            return found
        return [lexicon.pack.commonest[spelling]] if spelling in lexicon.pack.commonest else []

    @cached_property
    def _by_spelling(self) -> dict[str, Sequence[int]]:
        required = {fold(core(self.lexicon.text(word))): words.tolist() for word, words in self.readings.items()}
        return required | {fold(core(word)): numbers for word, numbers in self.pronunciations.items()}

    @cached_property
    def readings(self) -> dict[int, Ints]:
        """For each reading of a required word, all of that word's readings."""
        options = (option for requirement in self.requirements for option in requirement.options)
        return {word: np.array(words) for option in options for words in option for word in words}

    @cached_property
    def most_required_words(self) -> int:
        return sum(max(map(len, requirement.options)) for requirement in self.requirements)

    def jitter(self, families: Ints, restart: int = 0) -> Floats:
        """How far the seed favours each family of lines. Seed 0 favours none, until a restart needs other lines."""
        return _JITTER * (bool(self.spec.seed) + 0.5 * restart) * noise(families, self.spec.seed % 2**63, restart)


def speller_for(spec: Spec) -> Speller:
    return Speller(load_pack(spec.pack), spec.pronounce, spec.placeholders)


def brief_for(spec: Spec, texts: Sequence[str] = (), earlier: Sequence[str] = ()) -> Brief:
    """The words of `texts` and of the drafts join the lexicon, so that those lines can be checked.

    In a poem, `earlier` has the lines before this one.
    """
    if spec.template and spec.template.pieces[-1].mark and spec.end == "auto":
        spec = replace(spec, end=MARKS[spec.template.pieces[-1].mark].strip())
    speller = speller_for(spec)
    pack = speller.pack
    style = spec.style or pack.default_style
    if style not in pack.styles:
        raise spec.locate(BadValue(f"{style!r} is not in the pack; {likely_mend(style, pack.styles)}", "style"))
    prose = read_prose(spec.about or "", speller)
    spec = replace(spec, topic=tuple(dict.fromkeys([*spec.topic, *prose.topics]))) if prose.topics else spec
    own_places = pack.style(style).patterns.places[len(PLACES) :] if pack.is_users(style) else []
    reader = RequirementReader(spec, speller, [*prose.entries, *map(Wording, own_places)])
    typed, pronunciations, texts = list(reader.typed), {}, (*texts, *spec.drafts, *_rare_topic_words(spec, pack))
    for word in dict.fromkeys(word for text in texts for word in words_and_marks(text, signed)[0]):
        (usual, *others), first = speller.readings(word), len(pack.text) + len(typed)
        pronunciations[word] = range(first, first + len(speller.pronunciations(word)))
        typed += [usual._replace(variant=variant) for variant in range(len(pronunciations[word]))] + others
    lexicon = Lexicon(speller, typed)
    required, inside_a_phrase = np.zeros(len(lexicon), dtype=np.int64), np.zeros(len(lexicon), dtype=bool)
    for bit, requirement in enumerate(reader.requirements):
        required[requirement.words] |= 1 << bit
    for requirement in filter(None, [*reader.requirements, *reader.offered, reader.topic_word]):
        inside_a_phrase[[word for option in requirement.options for words in option[:-1] for word in words]] = True
    offered = np.zeros(len(lexicon), dtype=np.float32)
    for entry in reader.offered:
        is_a_name = entry.kind in ("brand", "person") or entry.label.startswith("{")
        offered[entry.words] = _WORTH_OF_A_NAME if is_a_name else _WORTH_OF_A_FACT
    topics = {entry: _topic_lexemes(entry, speller) for entry in spec.topic}
    goals = Goals(
        lexicon=lexicon,
        style=pack.style(style),
        ngram_models=[(users_kenlm(spec.kenlm), 1.0)] if spec.kenlm else pack.ngram_models,
        required=required,
        required_count=len(reader.requirements),
        offered=offered,
        inside_a_phrase=inside_a_phrase,
        topic=list(dict.fromkeys(lexeme for lexemes in topics.values() for lexeme in lexemes)),
        topic_entries=list(filter(None, topics.values())),
        emotion=spec.emotion,
        color=spec.color,
        sounds=spec.sounds,
        beats=beats_of(spec.meter) >> optional_beats(spec.meter)[0] if spec.meter else None,
        has_drafts=bool(spec.drafts),
        neural=spec.neural,
        prompt_for=partial(prompt_for, spec, earlier),
    )
    notes = list(_guesses(spec, speller, reader.typed))
    foreign = (
        entry for entry in [*map(str, spec.include), *spec.topic, spec.about or ""] if _is_in_another_script(entry)
    )
    notes += [f"gengine writes English only, and cannot read {entry[:40]!r}" for entry in foreign]
    unknown = (entry for entry, lexemes in topics.items() if not lexemes)
    notes += [f"the pack does not know the topic {entry!r}; add a commoner word for it" for entry in unknown]
    return Brief(spec, lexicon, reader.requirements, reader.topic_word, reader.offered, goals, notes, pronunciations)


def _rare_topic_words(spec: Spec, pack: Pack) -> list[str]:
    """A neural model may use them, though the pack would not."""
    words = folded_words(" ".join(spec.topic)) if spec.neural else []
    return [word for word in words if not pack.proposes(word)]


def _is_in_another_script(text: str) -> bool:
    return any(letter.isalpha() and not unicodedata.name(letter, "").startswith("LATIN") for letter in text)


def _guesses(spec: Spec, speller: Speller, typed: Sequence[Reading]) -> Iterator[str]:
    if spec.syllables or spec.meter or spec.rhyme or spec.sounds:
        heard = [reading.text for reading in typed] + ([spec.rhyme.word] if spec.rhyme else [])
        for word in filter(speller.is_guessed, dict.fromkeys(map(core, heard))):
            phones = " ".join(speller.pronunciations(word)[0])
            yield f'guessed that {word} is said "{phones}"; set it under pronounce if that is wrong'


def _topic_lexemes(entry: str, speller: Speller) -> list[int]:
    found = [lexeme for word in folded_words(entry) for lexeme in _lexemes_of(word, speller)]
    return [lexeme for lexeme in found if speller.pack.content[lexeme] or speller.pack.pos[lexeme] == NAME] or found


def _lexemes_of(word: str, speller: Speller) -> list[int]:
    """A word's own lexeme, or else those of its parts: `skincare` is skin and care."""
    pack = speller.pack
    if known := [reading.lexeme for reading in speller.readings(word) if reading.lexeme > NAME_LEXEME]:
        return known[:1]
    splits = [parts(word)] + [[word[:cut], word[cut:]] for cut in range(3, len(word) - 2)]
    found = [[max(pack.find(piece), key=lambda w: pack.count[w], default=0) for piece in split] for split in splits]
    best = max(found, key=lambda words: pack.count[words].min(initial=1e9))
    common = all(best) and pack.count[best].min(initial=1e9) > _LEAST_COUNT_OF_A_PART
    return pack.lexeme[best].tolist() if common else []
