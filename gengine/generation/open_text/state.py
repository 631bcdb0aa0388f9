"""Open-text hypotheses, and the arcs that each new word adds to them."""

from dataclasses import dataclass

import numpy as np

from gengine.lm.english.grammar import DEP, NAME, NOUN, POS_OF, REL, VERB, usage_id
from gengine.lm.hypotheses.lines import Lines, Skeletons
from gengine.lm.pack.lexicon import Lexicon
from gengine.runtime.arrays import Array, Floats, Ints

# Columns of `recent`: where the latest such word stands, or -1, and the relation of the latest preposition.
VERB_AT, NOUN_AT, SUBJECT_AT, PREPOSITION, LAST_DEPENDENCY = range(5)
_PASSIVE = usage_id("verb", "passive")


def _by_dependency(values: dict[str, int], otherwise: int) -> Ints:
    return np.array([values.get(name, otherwise) for name in DEP])


_ON_VERB = {"obj": "object", "iobj": "recipient", "obl": "other", "xcomp": "xcomp", "compound:prt": "particle"}
_RELATION = _by_dependency(
    {d: REL[r] for d, r in (_ON_VERB | {"nmod": "other", "acl": "acl", "conj": "conj"}).items()}, 0
)
_TO_NEXT = _by_dependency({"amod": REL["amod"], "compound": REL["compound"]}, 0)
_HEADS_A_CLAUSE = _by_dependency(dict.fromkeys(("root", "ccomp", "advcl", "acl:relcl", "conj"), 1), 0) > 0


@dataclass(frozen=True)
class OpenLines(Lines):
    """Written up to `column`; beyond it, only words with fixed places. A strand is one length and one flavour."""

    column: Ints
    strand: Ints
    parent: Ints
    """The row of the previous step that this one extends."""
    state: Ints
    gain: Floats
    """What the automaton thought of the last move."""
    forced: Ints
    """How many typed words or marks went in against the grammar."""
    recent: Ints
    heads: Array
    relations: Array
    usage: Array

    def as_lines(self) -> Lines:
        """Each line with its own syntax, as the battery's scorers expect."""
        skeletons = Skeletons.blank(self.length, self.marks)
        skeletons.heads[:, 0], skeletons.relations[:, 0], skeletons.usage[:] = (self.heads, self.relations, self.usage)
        return skeletons.lines(self.words)


def add_arcs(lines: OpenLines, column: int, dependency: Array, lexicon: Lexicon, prepositions: Array) -> None:
    """Link the word just written, in place. An edge names its relation; the head is the latest word that suits."""
    word, recent = lines.words[:, column], lines.recent
    pos, rows = POS_OF[lexicon.tag[word]], np.arange(len(lines))

    def link(chosen: Array, head: Array | int, relation: Array, child: Array | int) -> None:
        head, child = np.broadcast_to(head, len(rows)), np.broadcast_to(child, len(rows))
        at = np.flatnonzero(chosen & (head >= 0) & (child >= 0) & (relation > 0))
        lines.heads[at, child[at]], lines.relations[at, child[at]] = head[at], relation[at]

    relation = np.where(_RELATION[dependency] == REL["other"], recent[:, PREPOSITION], _RELATION[dependency])
    on_noun = (dependency == DEP["nmod"]) | (dependency == DEP["acl"]) | ((dependency == DEP["conj"]) & (pos == NOUN))
    link(
        (dependency != DEP["conj"]) | (pos <= VERB),
        np.where(on_noun, recent[:, NOUN_AT], recent[:, VERB_AT]),
        relation,
        column,
    )
    link(pos == NOUN, column, _TO_NEXT[recent[:, LAST_DEPENDENCY]], column - 1)
    predicate = _HEADS_A_CLAUSE[dependency] & ((dependency != DEP["conj"]) | (pos == VERB))
    as_verb = np.where(lines.usage[:, column] == _PASSIVE, REL["object"], REL["subject"])
    link(predicate, column, np.where(pos == VERB, as_verb, REL["is"]), recent[:, SUBJECT_AT])

    recent[predicate, SUBJECT_AT] = -1
    recent[(dependency == DEP["nsubj"]) | (dependency == DEP["nsubj:pass"]), SUBJECT_AT] = column
    recent[predicate | ((pos == VERB) & (dependency != DEP["amod"])), VERB_AT] = column
    recent[((pos == NOUN) | (pos == NAME)) & (dependency != DEP["compound"]), NOUN_AT] = column
    case = dependency == DEP["case"]
    recent[case, PREPOSITION] = prepositions[word[case]]
    recent[:, LAST_DEPENDENCY] = dependency
