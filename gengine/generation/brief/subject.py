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
from gengine.lm.english.meanings import GRAVE, HARM, HUMAN, MINOR, PEOPLE, VIOLENCE
from gengine.lm.english.printed import PLACEHOLDER
from gengine.lm.models.subjects import Term, load_subjects
from gengine.lm.pack.pack import Style
from gengine.runtime.arrays import Bools

# The least chance at which a subject is taken for grave, and for a harm. A miss does more damage than a false alarm.
_GRAVE_FROM, _HARM_FROM = 0.3, 0.5
# A word that is usually grave counts this many times over, unless the words round it all but rule that out.
_A_GRAVE_WORD = 3
_SURELY_A_HARM = 0.85
_YOUNG = r"(?:1[0-7]|[1-9]|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven)teen)"
_AN_AGE = re.compile(
    rf"\b{_YOUNG}[- ](?:years?|yrs?)[- ]olds?\b|\b(?:turn(?:s|ing)|aged?) {_YOUNG}\b|\bunder[- ]?(?:18|21)s?\b", re.I
)
# Below this, a word that is usually a harm is not one here, as in `chocolate addiction`.
_FIGURATIVE_BELOW = 0.25


@dataclass(frozen=True)
class Subject:
    grave: str | None
    """The wording that makes it grave, if it is."""
    is_harm: bool
    is_surely_a_harm: bool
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
    # A long brief must not bury one grave sentence.
    passages = [" ".join(entries), *re.split(r"(?<=[.!?])\s+", spec.about or ""), *spec.topic]
    read = [glossary.terms_in(passage) for passage in passages]
    grave, harm = np.array([classifier.chances(terms) if terms else (0, 0) for terms in read]).T
    # A topic of one word is read with the others, which may show that it is harmless.
    counts = np.array(
        [at < len(passages) - len(spec.topic) or len(text.split()) > 1 for at, text in enumerate(passages)]
    )
    has_a_grave_word = np.array([any(term.charges & GRAVE for term in terms) for terms in read])
    grave, harm = grave * counts * np.where(has_a_grave_word, _A_GRAVE_WORD, 1), harm * counts
    cleared = GRAVE | HARM | VIOLENCE if harm.max() < _FIGURATIVE_BELOW else 0

    charges: dict[str, int] = {}
    for terms in [*map(glossary.terms_in, entries), *read[1:]]:
        for term, following in zip(terms, [*terms[1:], None], strict=False):
            bits = term.charges & ~cleared | PEOPLE * _names_a_people(term, following)
            charges |= {word: charges.get(word, bits) for word in term.words}
    charges |= {age[0]: MINOR for passage in passages if (age := _AN_AGE.search(passage))}
    stated = glossary.terms_in(" ".join([*entries, affirmed(spec.about or "")]))
    return Subject(
        (spec.about or passages[grave.argmax()])[:80].strip() if grave.max() >= _GRAVE_FROM else None,
        bool(harm.max() >= _HARM_FROM or grave.max() >= _GRAVE_FROM),
        bool(harm.max() >= _SURELY_A_HARM),
        charges,
        frozenset(word for term in stated for word in (*term.words, *term.lemma.split())),
    )


def _names_a_people(term: Term, following: Term | None) -> bool:
    """`black women`, but not `black coffee`."""
    return term.lemma in COLOURS_OF_SKIN and bool(following and meanings.sorts().get(following.lemma, 0) & HUMAN)


@lru_cache(maxsize=16)
def sections_on(style: Style, matter: str) -> Bools:
    """The sections of a bank whose title says that they are on `a harm`, or are `grave`."""
    patterns = style.patterns
    titles = [*patterns.titles, *[""] * (int(patterns.kind.max(initial=0)) + 1 - len(patterns.titles))]
    return np.array([title.endswith(f"({matter})") for title in titles])
