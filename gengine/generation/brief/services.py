"""Tells a business that supplies a thing from one that works on it."""

from gengine.lm.english import meanings
from gengine.lm.english.grammar import VERB
from gengine.lm.pack.pack import Pack, english_morphology

# Only these verbs say that the customer gets the object itself. Any other is taken for work done on it.
_SUPPLYING = frozenset(
    """sell stock supply offer provide serve deliver ship bring import carry have be run own open launch need want love
    make produce create craft build bake brew roast cook grow distill knit sew weave carve write publish""".split()
)
_WORK = meanings.SORT["service"] | meanings.SORT["activity"]


def work_of(verb: str) -> str | None:
    """What one buys from whoever does this: `repair` from those who fix, and `walking` from those who walk dogs."""
    if verb in _SUPPLYING:
        return None
    gerund = english_morphology().inflect(verb, "VBG")
    for like in (verb, *(word for word, share in meanings.synonyms_of(verb, "verb").items() if share >= 0.7)):
        for noun in (like, f"{like}al", english_morphology().inflect(like, "VBG")):
            if meanings.sorts().get(noun, 0) & meanings.SORT["service"]:
                return noun
    return gerund


def is_work(pack: Pack, lexeme: int) -> bool:
    lemma = pack.lemma[lexeme]
    return bool(meanings.sorts().get(lemma, 0) & _WORK) or lemma.endswith("ing") or pack.pos[lexeme] == VERB
