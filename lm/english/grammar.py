"""The closed inventories that packs are numbered by. Append only: stored packs hold these indices."""

import numpy as np

from gengine.lm.english.morphology import INFLECTIONS, POS_OF_TAG

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "name", "function")
NOUN, VERB, ADJECTIVE, ADVERB, NAME, FUNCTION = range(6)

# A tag belongs to a printed word, so `don't` has one (CONTR), and so has `city's` (NN$).
OPEN_TAGS = (*(tag for tags in INFLECTIONS.values() for tag in tags), "NN$")
TAGS = (
    *OPEN_TAGS, "NNP", "NNP$", "AUX", "MD", "CONTR", "DT", "PRP", "PRP$", "IN", "TO", "RP", "CC", "CD",
    "EX", "WH", "UH", "X",
)  # fmt: skip
TAG = {tag: index for index, tag in enumerate(TAGS)}
_POS_NAMES = POS_OF_TAG | {"NN$": "noun", "NNP": "name", "NNP$": "name"}
POS_OF = np.array([PARTS_OF_SPEECH.index(_POS_NAMES.get(tag, "function")) for tag in TAGS], dtype=np.uint8)

# The punctuation that can follow a word, as printed.
MARKS = ("", ",", ".", "!", "?", ";", ":", " —")
NO_MARK, COMMA, STOP, EXCLAMATION, QUESTION, SEMICOLON, COLON, DASH = range(8)
ENDS_SENTENCE = np.isin(np.arange(len(MARKS)), [STOP, EXCLAMATION, QUESTION])

DEPENDENCIES = (
    "dep", "root", "nsubj", "nsubj:pass", "obj", "iobj", "obl", "nmod", "nmod:poss", "amod", "advmod",
    "compound", "compound:prt", "det", "case", "mark", "aux", "aux:pass", "cop", "cc", "conj", "xcomp", "ccomp",
    "advcl", "acl", "acl:relcl", "nummod", "expl", "csubj", "appos", "parataxis", "fixed", "flat", "discourse",
    "vocative", "obl:unmarked",
)  # fmt: skip
DEP = {name: index for index, name in enumerate(DEPENDENCIES)}

# The relations of dependency operators. A preposition is part of its relation: `wake -to-> morning`.
PREPOSITIONS = (
    "of", "in", "to", "for", "with", "on", "at", "from", "by", "as", "about", "into", "like", "through", "after",
    "over", "between", "against", "without", "before", "under", "around", "than", "behind", "across", "beyond",
    "off", "near", "down", "up", "along", "toward", "within", "above", "beside", "beneath", "until", "during",
)  # fmt: skip
RELATIONS = (
    "none", "subject", "object", "recipient", "is", "amod", "compound", "advmod", "particle", "determiner",
    "owner", "case", "conj", "xcomp", "clause", "acl", "other", *(f"prep:{word}" for word in PREPOSITIONS),
)  # fmt: skip
REL = {name: index for index, name in enumerate(RELATIONS)}

# How a word is used, within its part of speech: a verb's complements, a noun's determiner. 0 is unknown.
USAGES = {
    "verb": (
        "alone", "with_oblique", "object", "two_objects", "infinitive", "object_infinitive", "adjective",
        "object_adjective", "clause", "particle", "particle_object", "passive", "modifier",
    ),
    "noun": ("bare", "counted", "definite", "owned", "plural", "definite_plural", "modifier", "measured", "time"),
    "adjective": ("attributive", "predicative", "with_clause", "result", "nominal"),
    "adverb": ("degree", "before", "after"),
}  # fmt: skip
USAGE_COUNT = 14

# These tag as content words but hold a sentence together, so they are neither blanked nor proposed.
STRUCTURAL = frozenset(
    """have do let go get more most less least much many few other own such same several enough next last
    first only very too so just not never always ever even also still already again here there now then
    once how well ago else away back up down out off on in over about almost rather quite yet as no all
    any really maybe perhaps however instead lot way thing kind sort one today tomorrow tonight
    yesterday sometimes often around along ahead twice half whole able actually probably nearly hardly
    exactly simply""".split()
)


def word_tag(upos: str, xpos: str) -> int:
    """The tag of a word that is one token."""
    if upos == "PROPN" or xpos.startswith("NNP"):
        return TAG["NNP"]
    if upos in ("NOUN", "VERB", "ADJ", "ADV") and xpos in OPEN_TAGS:
        return TAG[xpos]
    if xpos in TAG and xpos not in OPEN_TAGS:
        return TAG[xpos]
    by_upos = {"AUX": "AUX", "PRON": "PRP", "DET": "DT", "ADP": "IN", "NUM": "CD"}
    return TAG["WH" if xpos.startswith("W") else by_upos.get(upos, "X")]


def dependency_id(relation: str) -> int:
    return DEP.get(relation, DEP.get(relation.partition(":")[0], 0))


def usage_id(pos: str, usage: str) -> int:
    return USAGES[pos].index(usage) + 1
