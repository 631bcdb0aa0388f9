"""Turns `include`, `positions` and a template's fixed words into typed words that a space can place."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from gengine.generation.brief.kinds import PEOPLES, recognised
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import Required, Wording
from gengine.generation.spec.template import ONE, SOME
from gengine.generation.spec.wording import holds, spellings
from gengine.lm.english.grammar import NAME, NOUN, POS_OF, TAG
from gengine.lm.english.meanings import HUMAN, sorts
from gengine.lm.english.morphology import INFLECTIONS
from gengine.lm.english.printed import core, fold, folded_words
from gengine.lm.pack.lexicon import Reading, Speller
from gengine.lm.pack.tables import FIRST_RARE

_FIGURES = ("price", "offer", "year")
Option = tuple[tuple[int, ...], ...]
"""A run of words. Each is given as all its readings in the lexicon, the usual one first."""


@dataclass(frozen=True)
class Requirement:
    key: str
    label: str
    options: tuple[Option, ...]
    position: int | None = None
    kind: str | None = None
    """One of `KINDS`, if it is known."""
    is_kind_stated: bool = False

    @property
    def words(self) -> list[int]:
        """Every reading of every word of every option."""
        return [word for option in self.options for readings in option for word in readings]


class RequirementReader:
    """Collects the typed words of a spec as it reads the requirements."""

    def __init__(self, spec: Spec, speller: Speller, offered: Iterable[Wording] = ()) -> None:
        self._speller, self._samples = speller, [name for name, text in spec.placeholders.items() if text.islower()]
        self._is_verse = spec.style == "verse"
        self._by_sound = bool(spec.syllables or spec.meter or spec.rhyme)
        self.typed: list[Reading] = []
        self.requirements: list[Requirement] = []
        fixed = list(_fixed_words(spec))
        for key, texts, position in fixed:
            readings = tuple(word for text in texts for word in self._number(self._in_running_text(text, position)))
            self.requirements.append(Requirement(key, texts[0], ((readings,),), position))
        # An entry that other required wording already holds need not be placed again.
        given = [texts[0] for _, texts, _ in fixed] + _template_phrases(spec)
        for entry in sorted(spec.include, key=lambda entry: -len(entry.any[0].text)):
            if not any(holds(text, entry) for text in given):
                self.requirements.append(self._entry("include", entry))
                given += [entry.any[0].text] if len(entry.any) == 1 and not entry.any[0].inflects else []

        self.topic_word = self._topic_word(spec)
        """The wording that best names the topic, which a line may take in as if it were required."""
        entries = (Required((wording,)) for wording in offered)
        self.offered = [
            self._entry("about", entry) for entry in entries if not any(holds(text, entry) for text in given)
        ]
        """Names and figures that a line may take in, where its pattern has a place for them."""

    def _in_running_text(self, text: str, position: int | None) -> list[Reading]:
        """A capital on an ordinary word that opens a line, or on a small word, does not make it a name."""
        usual, *others = self._speller.readings(text)
        is_ordinary = POS_OF[usual.tag] != NAME and (position == 1 or not self._speller.pack.content[usual.lexeme])
        return [usual, *(reading for reading in others if not is_ordinary or POS_OF[reading.tag] != NAME)]

    def _entry(self, key: str, entry: Required) -> Requirement:
        kinds = [wording.kind or (None if wording.pos else recognised(wording.text)) for wording in entry.any]
        is_stated = any(wording.kind for wording in entry.any)
        if self._is_verse and str(entry).istitle() and sorts().get(str(entry).lower(), 0) & HUMAN and not is_stated:
            # On a card, `Grandma` is a name.
            kinds, is_stated = ["person"], True
        wordings = (
            replace(w, kind=kind if is_stated or kind in _FIGURES else None)
            for w, kind in zip(entry.any, kinds, strict=True)
        )
        options = tuple(option for wording in wordings for option in self._options(wording))
        # These can also take a place that was written for them, whatever else they are.
        if kinds[0] in PEOPLES or str(entry).lower() in self._samples:
            options += tuple(self._options(replace(entry.any[0], kind="brand")))
        return Requirement(
            key, str(entry), options, kind=kinds[0] if len(set(kinds)) == 1 else None, is_kind_stated=is_stated
        )

    def _topic_word(self, spec: Spec) -> Requirement | None:
        pack, given = self._speller.pack, {self._speller.pack.lemma_number[r.lexeme] for r in self.typed}
        for topic in spec.topic[:2]:
            found = [self._speller.readings(word) for word in folded_words(topic) if word.isalpha()]
            found = [readings for readings in found if pack.proposable[readings[0].like]]
            usual = [readings[0] for readings in found if pack.content[readings[0].lexeme]]
            if usual and not any(pack.lemma_number[reading.lexeme] in given for reading in usual):
                break
        else:
            return None
        # In a phrase the first noun usually says most: `chimney sweep`, `tattoo parlor`.
        word = min(usual, key=lambda reading: POS_OF[reading.tag] != NOUN)
        forms = pack.inflection[[TAG["NN"], TAG["NNS"]], word.lexeme].tolist()
        others = [form for form in forms if form not in (0, word.like) and pack.count[form] * 4 > pack.count[word.like]]
        runs = [[[word]], *([[self._speller.reading(pack.text[form], int(pack.tag[form]))]] for form in others)]
        if 1 < len(usual) == len(topic.split()) <= 3:
            head = found[-1][0]
            noun = head if POS_OF[head.tag] == NOUN else self._speller.reading(head.text, TAG["NN"])
            runs.append([*([reading] for reading in usual[:-1]), [noun]])
        return Requirement("topic", word.text, tuple(tuple(map(self._number, run)) for run in runs))

    def _options(self, wording: Wording) -> list[Option]:
        if wording.kind not in (None, "thing", "number"):
            return [tuple(self._number([self._as_a_name(word)]) for word in _glued(wording.text.split()))]
        if wording.kind == "thing":
            wording = replace(wording, pos="noun")
        texts = spellings(wording)
        # A rule can make forms that nobody says (`beautifuler`), so the pack must have seen an inflection.
        unseen = [
            text for text in texts if text != wording.text and " " not in text and not self._speller.pack.find(text)
        ]
        # Of a word that the pack lacks altogether, only comparatives are too doubtful.
        unseen = unseen if self._speller.pack.find(wording.text) else [t for t in unseen if t.endswith(("er", "est"))]
        texts = {text: tags for text, tags in texts.items() if text not in unseen} or texts
        runs = []
        for text, tags in texts.items():
            words = _glued(text.split())
            if len(words) > 1:
                runs.append([self._speller.readings(word) for word in words])
                if wording.kind == "thing":
                    runs[-1][-1] = self._single(words[-1], {"NN", "NNS"}, wording)
            elif readings := self._single(text, tags or set(INFLECTIONS.get(wording.pos or "", ())), wording):
                runs.append([readings])
        return [tuple(map(self._number, run)) for run in runs or [[self._speller.readings(wording.text)]]]

    def _as_a_name(self, word: str) -> Reading:
        """It takes a name's place, but to the n-gram model a figure is still a number."""
        reading = self._speller.as_name(word)
        return reading._replace(like=FIRST_RARE + TAG["CD"]) if core(word)[:1].isdigit() else reading

    def _single(self, text: str, tags: set[str], wording: Wording) -> list[Reading]:
        readings = self._speller.readings(text)
        if not tags:
            return readings
        allowed = [reading for reading in readings if reading.tag in {TAG[tag] for tag in tags}]
        if allowed and wording.pos:
            return [reading._replace(share=reading.share / allowed[0].share) for reading in allowed]
        if allowed or not wording.pos:
            return allowed or (readings if text == wording.text else [])
        # The user's part of speech stands even where the pack has not seen it.
        is_plural = wording.kind == "thing" and bool(re.search(r"[^su]s$", text))
        tag = TAG["NNS"] if is_plural else min(TAG[tag] for tag in tags)
        return [self._speller.reading(text, tag)._replace(share=1 if wording.kind else 0.5)]

    def _number(self, readings: list[Reading]) -> tuple[int, ...]:
        start, pack = len(self.typed), self._speller.pack
        # `monday` is printed `Monday`, and `polish` is never `Polish`.
        usual = pack.text[readings[0].like]
        capital = readings[0].text == fold(usual) and usual.istitle()
        for reading in readings:
            if capital or reading is readings[0] or not (reading.text.islower() and pack.text[reading.like].istitle()):
                text = usual if capital else reading.text
                variants = self._speller.variants(reading) if self._by_sound else [0]
                self.typed += [reading._replace(text=text, variant=variant) for variant in variants]
        return tuple(range(len(pack.text) + start, len(pack.text) + len(self.typed)))


def _glued(runs: list[str]) -> list[str]:
    """A run that is no word (`&`) rides on its neighbour, so that it is printed but not counted."""
    words: list[str] = []
    for run in runs:
        if words and not (core(run) and core(words[-1])):
            words[-1] += f" {run}"
        else:
            words.append(run)
    return words


def _fixed_words(spec: Spec) -> Iterator[tuple[str, list[str], int | None]]:
    """Key, spellings and position. A template word between two ellipses has no position."""
    if template := spec.template:
        texts = [piece.text for piece in template.pieces]
        for at, text in enumerate(texts):
            if text not in (ONE, SOME):
                position = at + 1 if SOME not in texts[:at] else at - len(texts) if SOME not in texts[at:] else None
                yield "template", template.spellings(at), position
    yield from (("positions", [text], position) for position, text in spec.positions.items())


def _template_phrases(spec: Spec) -> list[str]:
    texts = [piece.text for piece in spec.template.pieces] if spec.template else []
    return [" ".join(run) for is_open, run in groupby(texts, lambda text: text in (ONE, SOME)) if not is_open]
