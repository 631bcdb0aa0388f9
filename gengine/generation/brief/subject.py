"""Reads how much care a brief needs."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gengine.errors import SensitiveSubject
from gengine.generation.brief.kinds import COLOURS_OF_SKIN
from gengine.generation.brief.prose import affirmed
from gengine.generation.spec import Spec
from gengine.lm.english import meanings
from gengine.lm.english.meanings import DRIVING, GRAVE, HARM, HUMAN, MINOR, PEOPLE, VICE, VIOLENCE
from gengine.lm.english.printed import PLACEHOLDER
from gengine.lm.models.subjects import Term, load_subjects
from gengine.lm.pack.pack import Style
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


@dataclass(frozen=True)
class Subject:
    grave: str | None
    """The wording that makes it grave, if it is."""
    is_harm: bool
    is_surely_a_harm: bool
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


def subject_of(spec: Spec) -> Subject:
    glossary, classifier = load_subjects()
    entries = [wording.text for entry in spec.include for wording in entry.any]
    entries += [*spec.topic, *spec.positions.values(), *spec.placeholders.values()]
    entries += [" ".join(piece.text for piece in spec.template.pieces)] if spec.template else []
    entries = [PLACEHOLDER.sub("", entry) for entry in entries]
    # Neither a long brief nor cheerful required words may bury one grave sentence, phrase or name.
    wholes = [" ".join(entries), *re.split(r"(?<=[.!?])\s+", spec.about or "")]
    parts = [topic for topic in spec.topic if " " in topic or topic[:1].isupper()]
    # A phrase in capitals is likelier a brand, such as `Killer Brew`.
    parts += [entry for entry in entries if (entry.islower() if " " in entry.strip() else entry.istitle())]
    passages = [*wholes, *parts]
    read = [glossary.terms_in(passage) for passage in passages]
    grave, harm = np.array([classifier.chances(terms) if terms else (0.0, 0.0) for terms in read]).T
    grave *= [_weight_of_the_words(terms) for terms in read]
    harm, harm_of_a_part = harm[: len(wholes)], harm[len(wholes) :].max(initial=0)
    cleared = GRAVE | HARM | VIOLENCE if max(harm.max(), grave.max()) < _FIGURATIVE_BELOW else 0
    is_mixed = any(term.charges & (MINOR | DRIVING) for term in read[0]) and not spec.about
    if is_mixed:
        cleared = cleared | VICE if harm.max() < _INNOCENT_BELOW else cleared & ~VIOLENCE

    charges: dict[str, int] = {}
    for terms in [*map(glossary.terms_in, entries), *read[1:]]:
        for term, following in zip(terms, [*terms[1:], None], strict=False):
            bits = term.charges & ~cleared | PEOPLE * _names_a_people(term, following)
            charges |= {word: charges.get(word, bits) for word in term.words}
    charges |= {age[0]: MINOR for passage in passages if (age := _AN_AGE.search(passage))}
    # A harm that is given as the topic is the subject, unless the whole brief shows it to be a figure of speech.
    topic_terms = glossary.terms_in(" ".join(spec.topic))
    is_about_a_harm = any(term.charges & ~cleared & HARM for term in topic_terms)
    is_seconded = harm.max() >= _HARM_FROM and harm_of_a_part >= _SECONDED_FROM
    stated = glossary.terms_in(" ".join([*entries, affirmed(spec.about or "")]))
    return Subject(
        (spec.about or passages[grave.argmax()])[:80].strip() if grave.max() >= _GRAVE_FROM else None,
        bool(is_about_a_harm or harm.max() >= _HARM_FROM or grave.max() >= _GRAVE_FROM),
        bool(is_seconded or harm.max() >= _SURELY_A_HARM),
        any(_is_about_a_people(glossary.terms_in(topic)) for topic in spec.topic),
        charges,
        frozenset(word for term in stated for word in (*term.words, *term.lemma.split())),
    )


def _weight_of_the_words(terms: list[Term]) -> float:
    """With no alarming word at all, a middling chance is more often noise than a euphemism."""
    if any(term.charges & GRAVE for term in terms):
        return _A_GRAVE_WORD
    return 1 if any(term.charges for term in terms) else _NO_CHARGED_WORD


def _names_a_people(term: Term, following: Term | None) -> bool:
    """`black women`, but not `black coffee`."""
    return term.lemma in COLOURS_OF_SKIN and bool(following and meanings.sorts().get(following.lemma, 0) & HUMAN)


def _is_about_a_people(terms: list[Term]) -> bool:
    """`Italians` and `Italian women`, but not `Italian food`."""
    for term, following in zip(terms, [*terms[1:], None], strict=False):
        is_plural = term.words[-1].endswith("s") and not term.words[-1].endswith(("ss", "us"))
        is_before_people = following is not None and meanings.sorts().get(following.lemma, 0) & HUMAN
        if _names_a_people(term, following) or (term.charges & PEOPLE and (is_plural or is_before_people)):
            return True
    return False


@lru_cache(maxsize=16)
def sections_on(style: Style, matter: str) -> Bools:
    """The sections of a bank whose title says that they are on `a harm`, or are `grave`."""
    patterns = style.patterns
    titles = [*patterns.titles, *[""] * (int(patterns.kind.max(initial=0)) + 1 - len(patterns.titles))]
    return np.array([title.endswith(f"({matter})") for title in titles])
