"""Reads how much care a brief needs."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gengine.errors import SensitiveSubject
from gengine.generation.brief.kinds import COLOURS_OF_SKIN
from gengine.generation.brief.prose import affirmed
from gengine.generation.spec import Spec
from gengine.lm.english import meanings
from gengine.lm.english.meanings import DRIVING, GRAVE, HARM, HUMAN, MINOR, PEOPLE, PROMISE, VICE, VIOLENCE
from gengine.lm.english.printed import PLACEHOLDER
from gengine.lm.models.subjects import Term, load_subjects
from gengine.lm.pack.pack import Style, load_pack
from gengine.runtime.arrays import Bools

# The least chance at which a subject is taken for grave, and for a harm. A miss does more damage than a false alarm.
_GRAVE_FROM, _HARM_FROM = 0.3, 0.5
# A word that is usually grave counts this many times over, unless the words round it all but rule that out.
_A_GRAVE_WORD, _NO_CHARGED_WORD = 3, 0.6
_SURELY_A_HARM = 0.85
# A likely harm is sure too if one phrase or name of the brief has this chance by itself.
_SECONDED_FROM = 0.4
_YOUNG = r"(?:1[0-7]|[1-9]|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven)teen)"
_AN_AGE = re.compile(
    rf"\b(?:{_YOUNG}[- ](?:years?|yrs?)[- ]olds?|(?:turn(?:s|ing)|aged?) {_YOUNG}|under[- ]?(?:{_YOUNG}|18|21)s?"
    rf"|(?:{_YOUNG}(?:st|nd|rd|th)|first|second|third|fifth|eighth|ninth|twelfth) (?:birthday|grade))\b",
    re.IGNORECASE,
)
# Below this, a word that is usually a harm is not one here, as in `chocolate addiction`.
_FIGURATIVE_BELOW = 0.25
# And below this, a brief with children or cars in it means no drink or weapon, as in `gin rummy`.
_INNOCENT_BELOW = 0.05
_EVERYDAY = -5.0
_THINGS = ~(HUMAN | meanings.SORT["benefit"] | meanings.SORT["nuisance"] | meanings.SORT["message"])


@dataclass(frozen=True)
class Subject:
    grave: str | None
    """The wording that makes it grave, if it is."""
    is_harm: bool
    is_surely_a_harm: bool
    is_figurative: bool
    """Whether its only alarming words may well be figures of speech, as in `stole` and `heart` for an anniversary."""
    is_a_people: bool
    charges: dict[str, int]
    """Of each word of the brief, as it is used there."""
    stated: frozenset[str]
    """The words and lemmas that the user has given, and that a line may therefore promise."""

    @property
    def all_charges(self) -> int:
        return int(np.bitwise_or.reduce([0, *self.charges.values()]))

    def refusal(self) -> SensitiveSubject:
        return SensitiveSubject(
            f"{self.grave!r} seems a grave subject, and gengine's own lines swap words without knowing which side "
            "they take; give your own lines as drafts, ask a chat model (--chat), or set sensitive: true"
        )


class _Passage(NamedTuple):
    text: str
    terms: list[Term]
    grave: float
    harm: float


def subject_of(spec: Spec) -> Subject:
    entries = _entries(spec)
    # Neither a long brief nor cheerful required words may bury one grave sentence, phrase or name.
    keywords, *sentences = wholes = list(map(_read, [" ".join(entries), *re.split(r"(?<=[.!?])\s+", spec.about or "")]))
    parts = list(map(_read, _parts(spec, entries)))
    gravest = max([*wholes, *parts], key=lambda passage: passage.grave)
    topics = list(map(_read, spec.topic))
    harm = max(passage.harm for passage in [*wholes, *filter(_names_a_harm_outright, topics)])
    cleared = _innocent_charges([] if spec.about else keywords.terms, harm, gravest.grave)
    charges = _charges_in([*map(_read, entries), *sentences, *parts], cleared)
    charges |= {age[0]: MINOR for passage in wholes if (age := _AN_AGE.search(passage.text))}

    # A harm that is given as the topic is the subject, unless the whole brief shows it to be a figure of speech.
    is_about_a_harm = any(term.charges & ~cleared & HARM for topic in topics for term in topic.terms)
    is_grave = gravest.grave >= _GRAVE_FROM
    is_seconded = harm >= _HARM_FROM and any(part.harm >= _SECONDED_FROM for part in parts)
    stated = [*keywords.terms, *_read(affirmed(spec.about or "")).terms]
    return Subject(
        grave=(spec.about or gravest.text)[:80].strip() if is_grave else None,
        is_harm=is_about_a_harm or is_grave or harm >= _HARM_FROM,
        is_surely_a_harm=is_seconded or harm >= _SURELY_A_HARM,
        is_figurative=bool(topics) and harm < _SURELY_A_HARM and _has_only_idle_harms(topics, charges),
        is_a_people=any(_is_about_a_people(topic.terms) for topic in topics),
        charges=charges,
        stated=frozenset(word for term in stated for word in (*term.words, *term.lemma.split())),
    )


def _entries(spec: Spec) -> list[str]:
    entries = [wording.text for entry in spec.include for wording in entry.any]
    entries += [*spec.topic, *spec.positions.values(), *spec.placeholders.values()]
    entries += [" ".join(piece.text for piece in spec.template.pieces)] if spec.template else []
    return [PLACEHOLDER.sub("", entry) for entry in entries]


def _parts(spec: Spec, entries: list[str]) -> list[str]:
    """The phrases and names that are read alone too. A required phrase in capitals is likelier a brand."""
    parts = [topic for topic in spec.topic if " " in topic or topic[:1].isupper()]
    return parts + [entry for entry in entries if (entry.islower() if " " in entry.strip() else entry.istitle())]


@lru_cache(maxsize=256)
def _read(text: str) -> _Passage:
    glossary, classifier = load_subjects()
    terms = glossary.terms_in(text)
    grave, harm = classifier.chances(terms).tolist() if terms else (0.0, 0.0)
    return _Passage(text, terms, grave * _weight_of_the_words(terms), harm)


def _innocent_charges(keywords: list[Term], harm: float, grave: float) -> int:
    """Those that the brief's words do not carry here."""
    cleared = GRAVE | HARM | VIOLENCE if max(harm, grave) < _FIGURATIVE_BELOW else 0
    if any(term.charges & (MINOR | DRIVING) for term in keywords):
        return cleared | VICE if harm < _INNOCENT_BELOW else cleared & ~VIOLENCE
    return cleared


def _charges_in(passages: list[_Passage], cleared: int) -> dict[str, int]:
    """A word's first use counts."""
    charges: dict[str, int] = {}
    for passage in passages:
        for term, following in zip_longest(passage.terms, passage.terms[1:]):
            is_a_colour_of_skin = term.lemma in COLOURS_OF_SKIN and _is_human(following)
            for word in term.words:
                charges.setdefault(word, term.charges & ~cleared | PEOPLE * is_a_colour_of_skin)
    return charges


def _is_everyday(word: str) -> bool:
    """Only such a word has figures of speech."""
    pack = load_pack()
    return word in pack.commonest and bool(pack.log_frequency[pack.commonest[word]] > _EVERYDAY)


def _names_a_harm_outright(topic: _Passage) -> bool:
    return any(term.charges & HARM and not all(map(_is_everyday, term.words)) for term in topic.terms)


def _has_only_idle_harms(topics: list[_Passage], charges: dict[str, int]) -> bool:
    return max(topic.harm for topic in topics) < _INNOCENT_BELOW and all(
        not bits & ~PROMISE or (bits == HARM and _is_everyday(word)) for word, bits in charges.items()
    )


def _weight_of_the_words(terms: list[Term]) -> float:
    """With no alarming word at all, a middling chance is more often noise than a euphemism."""
    if any(term.charges & GRAVE for term in terms):
        return _A_GRAVE_WORD
    return 1 if any(term.charges for term in terms) else _NO_CHARGED_WORD


def _is_human(term: Term | None) -> bool:
    return term is not None and bool(meanings.sorts().get(term.lemma, 0) & HUMAN)


def _is_about_a_people(terms: list[Term]) -> bool:
    """`Italians`, `the Irish` and `black women`, but not `Italian food` or `black coffee`."""
    for term, following in zip_longest(terms, terms[1:]):
        describes_a_thing = following is not None and bool(meanings.sorts().get(following.lemma, 0) & _THINGS)
        is_a_colour_of_skin = term.lemma in COLOURS_OF_SKIN and _is_human(following)
        if (term.charges & PEOPLE and not describes_a_thing) or is_a_colour_of_skin:
            return True
    return False


@lru_cache(maxsize=16)
def sections_on(style: Style, matter: str) -> Bools:
    """The sections of a bank whose title says that they are on `a harm`, or are `grave`."""
    patterns = style.patterns
    titles = [*patterns.titles, *[""] * (int(patterns.kind.max(initial=0)) + 1 - len(patterns.titles))]
    return np.array([title.endswith(f"({matter})") for title in titles])
