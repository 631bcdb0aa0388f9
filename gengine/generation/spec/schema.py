"""The spec as JSON Schema, for callers that have no files. The keys' own readers take more forms than these."""

from typing import Any

from gengine.generation.spec.forms import forms
from gengine.generation.spec.keys import FEET, KINDS
from gengine.generation.spec.model import CASES, KEYS, WHOLE_POEM_KEYS
from gengine.lm.english.morphology import INFLECTIONS
from gengine.lm.pack.tables import COLORS, EMOTIONS
from gengine.scorers.registry import SOUNDS

Schema = dict[str, Any]
LOCAL_KEYS = ("pack", "kenlm", "neural", "search", "constraints")
"""These name a file, a model or installed code, or set the effort."""
TEXT: Schema = {"type": "string"}
WHOLE: Schema = {"type": "integer"}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def object_of(*required: str, **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def described(schema: Schema, description: str) -> Schema:
    return schema | {"description": description}


def _one_of(choices: Any) -> Schema:
    return TEXT | {"enum": list(choices)}


SIZE: Schema = {"anyOf": [WHOLE, object_of(min=WHOLE, max=WHOLE)]}
RHYME: Schema = {"anyOf": [TEXT, object_of("with", **{"with": TEXT}, kind=_one_of(("perfect", "slant")))]}
_TEXT_BY_NAME: Schema = {"type": "object", "additionalProperties": TEXT}
_ENTRY = {
    "anyOf": [TEXT, object_of(word=TEXT, lemma=TEXT, pos=_one_of(INFLECTIONS), kind=_one_of(KINDS), any=list_of(TEXT))]
}
_BY_KEY = {
    "version": (WHOLE, "The version of the spec format"),
    "id": (TEXT, "Echoed in the output"),
    "about": (TEXT, "The brief in prose. Its subject, names and facts are used"),
    "form": (_one_of(forms()), "A form, which sets the other keys that it needs"),
    "of": (list_of(TEXT), "An acrostic's word, or the list that a mnemonic is for"),
    "sensitive": ({"type": "boolean"}, "Write on a grave subject all the same"),
    "first_letter": (TEXT, "The letter that the line starts with"),
    "style": (TEXT, "slogan (the default), proverb, verse or plain"),
    "include": (list_of(_ENTRY), "Words or phrases that must appear. A lemma is met by any inflection"),
    "exclude": (list_of(TEXT), "Words or phrases that must not appear, in any inflection"),
    "words": (SIZE, "The number of words: exact, or a range"),
    "characters": (SIZE, "The number of characters, with spaces and marks"),
    "syllables": (SIZE, "The number of syllables"),
    "word_length": (SIZE, "The number of letters in every word"),
    "meter": (TEXT, f"{', '.join(FEET)}, perhaps with a length as in iambic pentameter; or beats such as x/x/"),
    "rhyme": (RHYME, "The last word must rhyme with this"),
    "initials": (TEXT, "One word for each letter, in order"),
    "avoid_letters": (TEXT, "Letters that must not appear"),
    "positions": (_TEXT_BY_NAME, 'Words at fixed places, from 1 or from the end: {"-1": "night"}'),
    "template": (TEXT, "Fixed words, with _ for one open word and ... for one or more"),
    "vocabulary": ({"anyOf": [list_of(TEXT), object_of("top", top=WHOLE)]}, "Only these words, or the commonest"),
    "pronounce": (_TEXT_BY_NAME, 'ARPAbet for invented words: {"Zyntra": "Z IH1 N T R AH0"}'),
    "placeholders": (_TEXT_BY_NAME, "A sample that sets the length and sound of each {placeholder}"),
    "unlike": (list_of(TEXT), "Lines not to repeat, even with one word changed"),
    "drafts": (list_of(TEXT), "Your own lines or poems. Valid ones come first, untouched, and others are mended"),
    "case": (_one_of(CASES), "Letter case"),
    "end": (TEXT, "auto, none, or a closing mark"),
    "topic": (list_of(TEXT), "What the lines are about"),
    "emotion": (_one_of(EMOTIONS), "How they should feel"),
    "color": (_one_of(COLORS), "A colour to call to mind"),
    "sounds": (list_of(_one_of(SOUNDS)), "Sound devices to favour"),
    "weights": ({"type": "object", "additionalProperties": {"type": "number"}}, "Scorer weights by name"),
    "count": (WHOLE, "How many lines or poems"),
    "seed": (WHOLE, "Another seed gives other lines"),
    "lines": ({}, "For a poem: the number of lines, or a spec for each. A line given as text stays as it is"),
    "rhyme_scheme": (TEXT, "A letter for each line of a poem, with - for one that need not rhyme"),
}


def spec_schema() -> Schema:
    keys = {key: described(*_BY_KEY[key]) for key in KEYS if key not in LOCAL_KEYS}
    line = object_of(**{key: _BY_KEY[key][0] for key in keys if key not in WHOLE_POEM_KEYS}, text=TEXT)
    keys["lines"] |= {"anyOf": [WHOLE, list_of(line)]}
    return object_of(**keys)
