"""Reads off a dependency tree what generation checks: each word's arcs, and how it is used."""

from dataclasses import dataclass

import numpy as np

from gengine.lm.english.grammar import ADJECTIVE, ADVERB, DEP, NOUN, POS_OF, PREPOSITIONS, REL, TAG, VERB, usage_id
from gengine.runtime.arrays import Array, Bools, Ints

_RELATION_OF = {
    "nsubj": "subject", "nsubj:pass": "object", "obj": "object", "iobj": "recipient", "amod": "amod",
    "compound": "compound", "advmod": "advmod", "compound:prt": "particle", "det": "determiner",
    "nummod": "determiner", "nmod:poss": "owner", "case": "case", "conj": "conj", "xcomp": "xcomp",
    "ccomp": "clause", "advcl": "clause", "acl": "acl", "acl:relcl": "acl", "obl": "other", "nmod": "other",
    "obl:unmarked": "other", "appos": "conj", "parataxis": "conj",
}  # fmt: skip
_BASE_RELATION = np.array([REL[_RELATION_OF.get(name, "none")] for name in DEP], dtype=np.uint8)
_COUNTING = ("a", "an", "every", "each", "another", "one")
_MEASURING = ("more", "less", "much", "enough")
_CUES = {word: REL[f"prep:{word}"] for word in PREPOSITIONS}
_COUNTS, _MEASURES = 254, 255
_CUES |= dict.fromkeys(_COUNTING, _COUNTS) | dict.fromkeys(_MEASURING, _MEASURES)


@dataclass(frozen=True)
class Roles:
    heads: Array
    """Two rows of distances to a head: the word's own, and one that it has at second hand."""
    relations: Array
    usage: Array


def cues_of(words: list[str]) -> Array:
    """The code by which `find_roles` knows each preposition and quantifier."""
    return np.array([_CUES.get(word.lower(), 0) for word in words], dtype=np.uint8)


class Dependencies:
    def __init__(self, head: Array, dependency: Array) -> None:
        self.at = np.arange(len(head), dtype=np.int32)
        self.parent = self.at + head
        self._dependency = dependency

    def is_a(self, *names: str) -> Bools:
        return np.isin(np.arange(len(DEP)), [DEP[name] for name in names])[self._dependency]

    def from_child(self, children: Bools, values: Array) -> Array:
        """For each word, the value of a chosen child, or zero."""
        found = np.zeros(len(children), dtype=values.dtype)
        found[self.parent[children]] = values[children]
        return found

    def has(self, children: Bools) -> Bools:
        return self.from_child(children, children)


def find_roles(tag: Array, cue: Array, head: Array, dependency: Array) -> Roles:
    tree, pos = Dependencies(head, dependency), POS_OF[tag]
    relation = np.where(head != 0, _BASE_RELATION[dependency], 0).astype(np.uint8)
    preposition = tree.from_child(tree.is_a("case") & (cue < _COUNTS), cue)
    linked = tree.is_a("obl", "nmod") & (preposition > 0)
    relation[linked] = preposition[linked]
    relation[tree.is_a("nsubj") & (pos[tree.parent] != VERB)] = REL["is"]
    # `love is in the air` says love -in-> air, not that love is air.
    relation[tree.is_a("nsubj") & (preposition[tree.parent] > 0)] = REL["other"]
    relation[tree.is_a("nmod:poss") & (tag == TAG["PRP$"])] = REL["determiner"]

    # `bread and butter` share a verb, and in `keep it warm` the object is what is warm.
    second_head, second = np.zeros(len(tag), dtype=np.int32), np.zeros_like(relation)
    shared = tree.is_a("conj") & (pos == pos[tree.parent]) & (pos != VERB)
    second_head[shared] = (tree.parent[tree.parent] - tree.at)[shared]
    second[shared] = relation[tree.parent[shared]]
    complement = tree.from_child(tree.is_a("xcomp"), tree.at)[tree.parent]
    raised = tree.is_a("obj") & (complement > tree.at)
    second_head[raised] = (complement - tree.at)[raised]
    second[raised] = np.where(pos[complement[raised]] == VERB, REL["subject"], REL["is"])
    second_head[(second == 0) | (np.abs(second_head) > 127)] = 0
    second[second_head == 0] = 0

    heads = np.stack([head, second_head.astype(np.int8)])
    return Roles(heads, np.stack([relation, second]), _usage(tree, tag, pos, cue))


def _usage(tree: Dependencies, tag: Array, pos: Array, cue: Array) -> Ints:
    has, is_a = tree.has, tree.is_a
    obj, particle, clause = has(is_a("obj")), has(is_a("compound:prt")), has(is_a("ccomp"))
    infinitive, adjective = has(is_a("xcomp") & (pos == VERB)), has(is_a("xcomp") & (pos != VERB))
    plural, determined = tag == TAG["NNS"], has(is_a("det", "nummod"))
    owned, otherwise = has(is_a("nmod:poss")), np.ones(len(tag), dtype=bool)
    # The first rule that holds wins.
    rules = {
        ("verb", VERB): {
            "modifier": is_a("amod"),
            "passive": (tag == TAG["VBN"]) & (has(is_a("aux:pass")) | ~has(is_a("aux"))),
            "particle_object": particle & obj,
            "particle": particle,
            "object_infinitive": (obj | has(is_a("iobj"))) & infinitive,
            "two_objects": has(is_a("iobj")),
            "object_adjective": obj & adjective,
            "infinitive": infinitive,
            "adjective": adjective,
            "clause": clause,
            "object": obj,
            "with_oblique": has(is_a("obl")),
            "alone": otherwise,
        },
        ("noun", NOUN): {
            "modifier": is_a("compound"),
            "time": is_a("obl:unmarked"),
            "owned": owned,
            "definite_plural": plural & determined,
            "plural": plural,
            "counted": has(cue == _COUNTS),
            "definite": determined,
            "measured": has((cue == _MEASURES) & is_a("amod")),
            "bare": otherwise,
        },
        ("adjective", ADJECTIVE): {
            "attributive": is_a("amod") | (is_a("conj") & is_a("amod")[tree.parent]),
            "with_clause": infinitive | clause,
            "result": is_a("xcomp"),
            "nominal": determined,
            "predicative": otherwise,
        },
        ("adverb", ADVERB): {
            "degree": (pos[tree.parent] != VERB) & (tree.parent > tree.at),
            "before": tree.parent > tree.at,
            "after": otherwise,
        },
    }
    usage = np.zeros(len(tag), dtype=np.uint8)
    for (name, index), tests in rules.items():
        for kind, holds in reversed(tests.items()):
            usage[holds & (pos == index)] = usage_id(name, kind)
    return usage
