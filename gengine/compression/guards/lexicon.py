"""What is known of open-class words: their kind, and how the English pack's corpus uses them."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gengine.lm.english.grammar import ADJECTIVE, NOUN, PARTS_OF_SPEECH, REL, TAG, USAGES, VERB
from gengine.lm.pack.pack import Pack, english_morphology, load_pack
from gengine.lm.pack.tables import NO_LEXEME
from gengine.runtime.arrays import Floats

WORD_KINDS = Path(__file__).with_name("word_kinds")
_PART_OF_SPEECH = {"N": NOUN, "V": VERB, "J": ADJECTIVE}
_NEAR, _SET_PHRASE = 0.5, 0.6
# Usages are in sixteenths of a nat, against the average word of that part of speech.
_SELDOM_ALONE, _OFTEN_A_TIME, _OFTEN_A_PREDICATE, _OFTEN = -6, 20, 5, 16
_PROFILE_AXES = 24


class WordFacts(NamedTuple):
    lemma: str
    lexeme: int = NO_LEXEME
    kind: str = "ordinary"
    """The README in WORD_KINDS explains each but `unknown`."""
    needs_a_complement: bool = False
    takes_an_infinitive: bool = False
    """After its object, as `expect` does."""
    is_a_time: bool = False
    is_intersective: bool = False
    """An adjective like `red`: a red car is a car. Those like `mock` are seldom predicates, and never graded."""

    @property
    def undoes(self) -> bool:
        return self.kind == "undoes"

    @property
    def is_an_operator(self) -> bool:
        """Whether what it governs is not said to be so."""
        return self.kind in ("undoes", "supposes")


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._kinds = {pos: _labelled_kinds(PARTS_OF_SPEECH[pos]) for pos in _PART_OF_SPEECH.values()}
        self._landmarks = cache(self._landmarks_of)
        self.profile = lru_cache(maxsize=20_000)(self._profile)
        self.facts_of = lru_cache(maxsize=100_000)(self._facts_of)

    def _facts_of(self, word: str, tag: str) -> WordFacts:
        """Of a word in lower case, with its Penn tag."""
        pos = None if tag.startswith("NNP") else _PART_OF_SPEECH.get(tag[0])
        if pos is None or (lexeme := self._lexeme(word, pos)) is None:
            is_new = pos is not None and word.replace("-", "").isalpha() and not self._pack.find(word)
            return WordFacts(word, kind="unknown" if is_new else "ordinary")
        lemma = self._pack.lemma[lexeme]
        kind = self._kinds[pos].get(lemma) or self._kind_of_nearest(lexeme, pos)
        usage = dict(zip(USAGES[PARTS_OF_SPEECH[pos]], self._pack.usage[lexeme, 1:].tolist(), strict=False))
        is_plain = pos == ADJECTIVE and kind == "ordinary" and usage["with_clause"] < _OFTEN
        return WordFacts(
            lemma,
            lexeme,
            kind,
            needs_a_complement=pos == VERB and usage["alone"] < _SELDOM_ALONE,
            takes_an_infinitive=pos == VERB and usage["object_infinitive"] > _OFTEN // 2,
            is_a_time=pos == NOUN and usage["time"] > _OFTEN_A_TIME,
            is_intersective=is_plain and (usage["predicative"] > _OFTEN_A_PREDICATE or self._is_graded(word)),
        )

    def is_a_term(self, adjective: WordFacts, noun: WordFacts) -> bool:
        """Whether the two go together so often that they may name one thing, as `black hole` does."""
        arc = (np.array([number]) for number in (noun.lexeme, REL["amod"], adjective.lexeme))
        return bool(self._pack.arc_strength(*arc)[0] > _SET_PHRASE)

    def _profile(self, lexeme: int) -> Floats:
        """A word for a model to generalise over: the main axes of its role, and its usages."""
        return np.concatenate([3 * self._pack.role[lexeme, :_PROFILE_AXES], self._pack.usage[lexeme] / 48])

    def _lexeme(self, word: str, pos: int) -> int | None:
        pack = self._pack
        readings = [at for at in pack.find(word) if pack.pos[pack.lexeme[at]] == pos]
        return int(pack.lexeme[max(readings, key=pack.count.__getitem__)]) if readings else None

    def _is_graded(self, adjective: str) -> bool:
        comparatives = self._pack.find(english_morphology().inflect(adjective, "JJR"))
        return any(self._pack.tag[word] == TAG["JJR"] for word in comparatives)

    def _kind_of_nearest(self, lexeme: int, pos: int) -> str:
        kinds, vectors = self._landmarks(pos)
        nearness = vectors @ self._pack.topic[lexeme]
        # A guess may stop a cut, but not license one.
        kind = kinds[nearness.argmax()]
        return "unknown" if nearness.max() < _NEAR or kind == "place" else kind

    def _landmarks_of(self, pos: int) -> tuple[list[str], Floats]:
        """The kinds and the vectors of the labelled words."""
        pack, kinds = self._pack, self._kinds[pos]
        lexemes = [at for at in np.flatnonzero(pack.pos == pos).tolist() if pack.lemma[at] in kinds]
        return [kinds[pack.lemma[at]] for at in lexemes], pack.topic[lexemes]


def _labelled_kinds(part_of_speech: str) -> dict[str, str]:
    fields = (WORD_KINDS / f"{part_of_speech}s.tsv").read_text(encoding="utf-8").split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


@cache
def english_lexicon() -> Lexicon:
    return Lexicon(load_pack())
