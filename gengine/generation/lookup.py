"""Finds words by their sound and their length."""

import re
from typing import NamedTuple

import numpy as np

from gengine.generation.brief import Printer, brief_for
from gengine.generation.constraints import rules_for
from gengine.generation.functions import Functions
from gengine.generation.spec import load_spec
from gengine.runtime.arrays import top
from gengine.settings.values import BadValue, at, size, text, whole

MAX_FOUND = 500


class Word(NamedTuple):
    text: str
    syllables: int
    stress: str
    """`/` for a stressed syllable, `x` for an unstressed one, and `?` for one that may go either way."""
    letters: int


def find_words(
    *,
    rhyme: object = None,
    syllables: object = None,
    stress: str | None = None,
    length: object = None,
    starts_with: str | None = None,
    avoid_letters: str | None = None,
    topic: object = None,
    count: int = 20,
) -> list[Word]:
    """Ordinary words that meet all of these, the commonest and the nearest to the topic first.

    `syllables` and `length`, which is in letters, are sizes as in a spec. `stress` is beats, such as `x/`.
    """
    with at("count"):
        count = whole(count, 1, MAX_FOUND)
    with at("length"):
        letters = None if length is None else size(length)
    if stress and not re.fullmatch("[x/]{1,16}", stress := text(stress).lower()):
        raise BadValue("expected a / or an x for each syllable, such as x/", "stress")
    keys = {"rhyme": rhyme, "syllables": syllables, "meter": stress, "avoid_letters": avoid_letters, "topic": topic}
    brief = brief_for(load_spec(keys, word_length=letters))
    rules, lexicon, pack = rules_for(brief, Printer.of(brief), Functions()), brief.lexicon, brief.lexicon.pack

    words = np.flatnonzero(np.logical_and.reduce([rules.usable, *(rule.allowed for rule in rules.at_position)]))
    words = words[pack.surely_pronounced[words]]
    for total in rules.totals:
        words = words[total.size.miss(total.values[words].astype(int)) == 0]
    if rules.meter:
        words = words[rules.meter.starts[words] & np.uint64(1) > 0]
    merit = np.minimum(lexicon.log_frequency[words], -3.5) + lexicon.content[words]
    merit += 5 * brief.goals.topicality[lexicon.lexeme[words]] + 0.01 * lexicon.log_frequency[words]
    opening = text(starts_with).lower() if starts_with else ""
    found: dict[str, Word] = {}
    for word in words[top(merit, len(words))].tolist():
        if len(found) < count and pack.tokens[word].startswith(opening):
            traits = pack.traits[word]
            beats = "".join(
                "/" if traits["stressed"] >> at & 1 else "x" if traits["unstressed"] >> at & 1 else "?"
                for at in range(traits["syllables"])
            )
            found.setdefault(pack.tokens[word], Word(pack.text[word], len(beats), beats, int(traits["letters"])))
    return list(found.values())
