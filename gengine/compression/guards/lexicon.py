"""What the English pack knows of open-class words: how they are used, and which mean much the same."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gengine.lm.grammar import ADJECTIVE, ADVERB, NOUN, PARTS_OF_SPEECH, VERB, usage_id
from gengine.lm.pack import Pack, load_pack
from gengine.search.arrays import Floats

_PART_OF_SPEECH = {"N": NOUN, "V": VERB, "J": ADJECTIVE, "R": ADVERB}
# A word is of the kind of its nearest prototype, if that is near enough.
_PROTOTYPES = {
    "undoes": {
        VERB: "deny refute refuse ban prevent cancel overturn withdraw fail pretend acquit release disprove",
        NOUN: "ban denial hoax rumor exception error lack myth",
        ADJECTIVE: "false unconfirmed innocent fake",
        ADVERB: "wrongly mistakenly",
    },
    "supposes": {
        VERB: "allow require want expect fear",
        NOUN: "permission requirement possibility",
        ADJECTIVE: "possible temporary partial illegal",
        ADVERB: "possibly partly allegedly",
    },
    "ordinary": {
        VERB: "say announce admit claim accuse arrest convict sentence resign approve provide continue decide help launch",
        NOUN: "agreement legislation penalty problem news abuse fraud history",
        ADJECTIVE: "difficult stupid guilty annual available",
        ADVERB: "quickly",
    },
}
_NEAR = 0.55
# Usages are in sixteenths of a nat, against the average word of that part of speech.
_SELDOM_ALONE, _OFTEN_A_TIME, _SELDOM_A_PREDICATE, _OFTEN_WITH_A_CLAUSE = -6, 20, -36, 8


class WordFacts(NamedTuple):
    lemma: str
    undoes: bool = False
    """It denies, forbids or reverses something."""
    supposes: bool = False
    """It speaks of what may be, rather than of what is."""
    needs_a_complement: bool = False
    is_a_time: bool = False
    is_intersective: bool = False
    """An adjective like `red`: a red car is a car. Those like `former` are hardly ever predicates."""


@lru_cache(maxsize=100_000)
def facts_of(word: str, tag: str) -> WordFacts:
    """Of a word in lower case, with its Penn tag."""
    pack, pos = load_pack(), _PART_OF_SPEECH.get(tag[0])
    lexeme = None if pos is None or tag.startswith("NNP") else _lexeme(pack, word, pos)
    if pos is None or lexeme is None:
        return WordFacts(word)
    kinds, prototypes = _prototypes(pos)
    nearness = prototypes @ _meaning(pack, lexeme)
    kind = kinds[int(nearness.argmax())] if nearness.max() > _NEAR else "ordinary"

    def usage(name: str) -> int:
        return int(pack.usage[lexeme, usage_id(PARTS_OF_SPEECH[pos], name)])

    return WordFacts(
        pack.lemma[lexeme],
        undoes=kind == "undoes",
        supposes=kind == "supposes",
        needs_a_complement=pos == VERB and usage("alone") < _SELDOM_ALONE,
        is_a_time=pos == NOUN and usage("time") > _OFTEN_A_TIME,
        is_intersective=pos == ADJECTIVE
        and kind == "ordinary"
        and usage("predicative") > _SELDOM_A_PREDICATE
        and usage("with_clause") < _OFTEN_WITH_A_CLAUSE,
    )


def _lexeme(pack: Pack, word: str, pos: int) -> int | None:
    readings = [at for at in pack.find(word) if pack.pos[pack.lexeme[at]] == pos]
    return int(pack.lexeme[max(readings, key=pack.count.__getitem__)]) if readings else None


def _meaning(pack: Pack, lexeme: int) -> Floats:
    """Scaled so that a dot product is the mean of the two cosines."""
    return np.concatenate([pack.topic[lexeme], pack.role[lexeme]]) / np.sqrt(2)


@lru_cache(maxsize=4)
def _prototypes(pos: int) -> tuple[list[str], Floats]:
    pack = load_pack()
    found = [(kind, _lexeme(pack, word, pos)) for kind, words in _PROTOTYPES.items() for word in words[pos].split()]
    known = [(kind, lexeme) for kind, lexeme in found if lexeme is not None]
    return [kind for kind, _ in known], np.array([_meaning(pack, lexeme) for _, lexeme in known])
