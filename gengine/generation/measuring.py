"""A line's sizes, as a spec counts them."""

from typing import Any, NamedTuple

from gengine.generation.brief.brief import speller_for
from gengine.generation.spec import SpecLike, load_spec
from gengine.lm.english.printed import characters_in, core, signed
from gengine.lm.english.traits import MAX_WORD_CHARACTERS


class Sizes(NamedTuple):
    words: int
    characters: int
    syllables: int


def measure(text: str, spec: SpecLike = None, **keys: Any) -> Sizes:
    """A word such as `fire` can be said in two ways. The usual way counts, unless another meets the spec."""
    loaded = load_spec(spec, **keys)
    speller = speller_for(loaded)
    words, totals, widening = [word for word in map(signed, text.split()) if core(word)], [0], 0
    for word in (word[:MAX_WORD_CHARACTERS] for word in words):
        ways = [speller.traits(word, way) for way in range(len(speller.pronunciations(word)))]
        totals = list(dict.fromkeys(total + int(way.syllables) for total in totals for way in ways))
        widening += int(ways[0].characters) - len(word) if "{" in word else 0
    syllables = next((total for total in totals if loaded.syllables and total in loaded.syllables), totals[0])
    return Sizes(len(words), characters_in(text) + widening, syllables)
