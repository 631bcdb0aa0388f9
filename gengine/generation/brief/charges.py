"""The charges of each word of a brief's lexicon, as the brief uses it."""

import re

import numpy as np

from gengine.generation.brief.brief import Brief
from gengine.generation.brief.kinds import PEOPLES
from gengine.generation.brief.subject import Subject
from gengine.lm.english.grammar import POS_OF, VERB
from gengine.lm.english.meanings import GRAVE, HARM, PEOPLE, VIOLENCE
from gengine.lm.english.printed import fold
from gengine.runtime.arrays import Array


def charges_for(brief: Brief, subject: Subject) -> Array:
    lexicon, pack = brief.lexicon, brief.lexicon.pack
    by_lexeme = brief.goals.meanings.charges.copy()
    # What a word means in the brief, it means in the patterns too.
    for spelling, bits in subject.charges.items():
        by_lexeme[pack.lexeme[pack.find(spelling)]] &= bits
    charges = by_lexeme[lexicon.lexeme]
    for word, reading in enumerate(lexicon.typed, lexicon.first_typed):
        parts = re.findall(r"[^\W_]+", fold(reading.text))
        charges[word] = np.bitwise_or.reduce([0, *(subject.charges.get(part, 0) for part in parts)])
    charges[(charges & VIOLENCE > 0) & (POS_OF[lexicon.tag] == VERB)] |= HARM
    for entry in (*brief.requirements, *brief.offered):
        is_a_phrase = len(entry.options[0]) > 1
        if entry.kind in PEOPLES:
            charges[entry.words] |= PEOPLE
        elif entry.kind in ("person", "place") or (is_a_phrase and not charges[entry.options[0][-1][0]] & PEOPLE):
            # `Christian` may be someone's name, and `Irish Rover` a brand.
            charges[entry.words] &= ~np.uint32(PEOPLE)
        if is_a_phrase:
            charges[entry.words] |= np.bitwise_or.reduce(charges[entry.words]) & (GRAVE | HARM)
    if pack.is_users(brief.goals.style.name):
        # Someone's own lore may be as dark as they wrote it.
        charges[pack.layers[-1].word_ids] &= ~np.uint32(GRAVE | HARM | VIOLENCE)
    return charges
