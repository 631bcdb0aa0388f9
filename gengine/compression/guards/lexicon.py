"""What the English pack knows of open-class words: how they are used, and which mean much the same."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from gengine.lm.grammar import ADJECTIVE, ADVERB, NOUN, PARTS_OF_SPEECH, TAG, USAGES, VERB
from gengine.lm.pack import Pack, english_morphology, load_pack
from gengine.lm.tables import NO_LEXEME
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
        VERB: "say announce admit claim accuse arrest convict sentence resign approve provide continue decide help",
        NOUN: "agreement legislation penalty problem news abuse fraud history",
        ADJECTIVE: "difficult stupid guilty annual available",
        ADVERB: "quickly",
    },
}
_NEAR = 0.55
# Usages are in sixteenths of a nat, against the average word of that part of speech.
_SELDOM_ALONE, _OFTEN_A_TIME, _OFTEN_A_PREDICATE, _OFTEN = -6, 20, 5, 16
_DIMENSIONS = 24


class WordFacts(NamedTuple):
    lemma: str
    undoes: bool = False
    """It denies, forbids or reverses something."""
    supposes: bool = False
    """It speaks of what may be, rather than of what is."""
    needs_a_complement: bool = False
    takes_an_infinitive: bool = False
    """After its object, as `expect` does."""
    is_a_time: bool = False
    is_intersective: bool = False
    """An adjective like `red`: a red car is a car. Those like `mock` are seldom predicates, and never graded."""
    lexeme: int = NO_LEXEME


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.facts_of = lru_cache(maxsize=100_000)(self._facts_of)
        self._prototypes = {pos: self._prototypes_of(pos) for pos in _PART_OF_SPEECH.values()}

    def _facts_of(self, word: str, tag: str) -> WordFacts:
        """Of a word in lower case, with its Penn tag."""
        pos = None if tag.startswith("NNP") else _PART_OF_SPEECH.get(tag[0])
        if pos is None or (lexeme := self._lexeme(word, pos)) is None:
            return WordFacts(word)
        kinds, prototypes = self._prototypes[pos]
        nearness = (prototypes @ self._meaning(lexeme)).tolist()
        kind = kinds[nearness.index(max(nearness))] if max(nearness) > _NEAR else "ordinary"
        usage = dict(zip(USAGES[PARTS_OF_SPEECH[pos]], self._pack.usage[lexeme, 1:].tolist(), strict=False))
        is_plain = pos == ADJECTIVE and kind == "ordinary" and usage["with_clause"] < _OFTEN
        return WordFacts(
            self._pack.lemma[lexeme],
            undoes=kind == "undoes",
            supposes=kind == "supposes",
            needs_a_complement=pos == VERB and usage["alone"] < _SELDOM_ALONE,
            takes_an_infinitive=pos == VERB and usage["object_infinitive"] > _OFTEN,
            is_a_time=pos == NOUN and usage["time"] > _OFTEN_A_TIME,
            is_intersective=is_plain and (usage["predicative"] > _OFTEN_A_PREDICATE or self._is_graded(word)),
            lexeme=lexeme,
        )

    def profile(self, lexeme: int) -> Floats:
        """A word for a model to generalise over: the main axes of its role, and its usages."""
        return np.concatenate([3 * self._pack.role[lexeme, :_DIMENSIONS], self._pack.usage[lexeme] / 48])

    def _is_graded(self, adjective: str) -> bool:
        comparatives = self._pack.find(english_morphology().inflect(adjective, "JJR"))
        return any(self._pack.tag[word] == TAG["JJR"] for word in comparatives)

    def _lexeme(self, word: str, pos: int) -> int | None:
        pack = self._pack
        readings = [at for at in pack.find(word) if pack.pos[pack.lexeme[at]] == pos]
        return int(pack.lexeme[max(readings, key=pack.count.__getitem__)]) if readings else None

    def _meaning(self, lexeme: int) -> Floats:
        return np.concatenate([self._pack.topic[lexeme], self._pack.role[lexeme]])

    def _prototypes_of(self, pos: int) -> tuple[list[str], Floats]:
        """Their kinds, and vectors whose product with a meaning is the mean of the two cosines."""
        found = [(kind, self._lexeme(word, pos)) for kind, words in _PROTOTYPES.items() for word in words[pos].split()]
        known = [(kind, lexeme) for kind, lexeme in found if lexeme is not None]
        return [kind for kind, _ in known], np.array([self._meaning(lexeme) / 2 for _, lexeme in known])


@cache
def english_lexicon() -> Lexicon:
    return Lexicon(load_pack())
