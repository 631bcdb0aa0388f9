"""Builds a line's dependency arcs from left to right, out of the labels on the automaton's edges."""

from functools import lru_cache

import numpy as np

from gengine.lm.english.grammar import DEP, NAME, NOUN, POS_OF, PREPOSITIONS, REL, VERB, usage_id
from gengine.lm.hypotheses.lines import ParsedLines
from gengine.lm.pack.lexicon import Lexicon
from gengine.lm.pack.pack import Pack
from gengine.runtime.arrays import Array, Ints

# Columns of `recent`: where the latest such word stands, or -1, and the relation of the latest preposition.
_VERB_AT, _NOUN_AT, _SUBJECT_AT, _PREPOSITION, _LAST_DEPENDENCY = range(5)
NOTHING_RECENT = [-1, -1, -1, REL["other"], 0]
_PASSIVE = usage_id("verb", "passive")


def _by_dependency(relations: dict[str, str]) -> Ints:
    return np.array([REL[relations.get(name, "none")] for name in DEP])


_TO_EARLIER = _by_dependency(
    {"obj": "object", "iobj": "recipient", "obl": "other", "xcomp": "xcomp", "compound:prt": "particle"}
    | {"nmod": "other", "acl": "acl", "conj": "conj"}
)
_TO_NEXT = _by_dependency({"amod": "amod", "compound": "compound"})
_HEADS_A_CLAUSE = np.isin(list(DEP), ["root", "ccomp", "advcl", "acl:relcl", "conj"])


@lru_cache(maxsize=8)
def _preposition_relations(pack: Pack) -> Array:
    relations = np.full(len(pack.text), REL["other"], dtype=np.uint8)
    for preposition in PREPOSITIONS:
        relations[pack.find(preposition)] = REL[f"prep:{preposition}"]
    return relations


def add_arcs(lines: ParsedLines, recent: Ints, column: int, dependency: Array, lexicon: Lexicon) -> None:
    """Link the word in `column`, in place. An edge names its relation; the head is the latest word that suits."""
    word, here = lines.words[:, column], np.full(len(lines), column)
    pos, is_conjunct = POS_OF[lexicon.tag[word]], dependency == DEP["conj"]

    def link(chosen: Array, head: Array, relation: Array, child: Array) -> None:
        at = np.flatnonzero(chosen & (head >= 0) & (child >= 0) & (relation > 0))
        lines.heads[at, child[at]], lines.relations[at, child[at]] = head[at], relation[at]

    relation = np.where(_TO_EARLIER[dependency] == REL["other"], recent[:, _PREPOSITION], _TO_EARLIER[dependency])
    on_noun = (dependency == DEP["nmod"]) | (dependency == DEP["acl"]) | (is_conjunct & (pos == NOUN))
    link(~is_conjunct | (pos <= VERB), np.where(on_noun, recent[:, _NOUN_AT], recent[:, _VERB_AT]), relation, here)
    link(pos == NOUN, here, _TO_NEXT[recent[:, _LAST_DEPENDENCY]], here - 1)
    predicate = _HEADS_A_CLAUSE[dependency] & (~is_conjunct | (pos == VERB))
    as_verb = np.where(lines.usages[:, column] == _PASSIVE, REL["object"], REL["subject"])
    link(predicate, here, np.where(pos == VERB, as_verb, REL["is"]), recent[:, _SUBJECT_AT])

    recent[predicate, _SUBJECT_AT] = -1
    recent[(dependency == DEP["nsubj"]) | (dependency == DEP["nsubj:pass"]), _SUBJECT_AT] = column
    recent[predicate | ((pos == VERB) & (dependency != DEP["amod"])), _VERB_AT] = column
    recent[((pos == NOUN) | (pos == NAME)) & (dependency != DEP["compound"]), _NOUN_AT] = column
    case = dependency == DEP["case"]
    recent[case, _PREPOSITION] = _preposition_relations(lexicon.pack)[lexicon.like[word[case]]]
    recent[:, _LAST_DEPENDENCY] = dependency
