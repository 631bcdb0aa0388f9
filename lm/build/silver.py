"""Trees for sentences that come with tags and Stanford relations but no heads.

Our treebanks hold little news, which is what people compress. A parser that is told each word's role finds the heads
far more surely than one that is not, so one is trained on the treebanks for that alone.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from gengine.lm.compressor.pairs import Pair, restored_tokens
from gengine.lm.parser.attributes import Attributes
from gengine.lm.parser.augment import projective_heads
from gengine.lm.parser.labeller import name_arcs
from gengine.lm.parser.linear import fit
from gengine.lm.parser.model import NO_GOLD
from gengine.lm.parser.transitions import find_heads
from gengine.lm.syntax.conllu import Sentence, Token
from gengine.runtime.arrays import Array, offsets_of

# Each role, by its names in Stanford's scheme and in Universal Dependencies.
_ROLES = {
    "root": "ROOT root", "subject": "nsubj nsubjpass csubj expl", "object": "dobj obj", "iobj": "iobj",
    "pobj": "pobj obl nmod", "time": "tmod npadvmod", "owner": "poss", "aux": "aux auxpass", "det": "det predet",
    "amod": "amod", "noun": "nn title suffix compound flat", "conj": "conj", "ccomp": "ccomp", "advcl": "advcl",
    "open": "xcomp partmod infmod purpcl", "pcomp": "pcomp", "rcmod": "rcmod", "appos": "appos", "num": "num nummod",
    "predicate": "attr acomp", "advmod": "advmod neg quantmod", "parataxis": "parataxis",
}  # fmt: skip
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split()}
_SUBTYPES = {
    "nmod:poss": "owner",
    "acl:relcl": "rcmod",
    "nmod:desc": "noun",
    "obl:unmarked": "time",
    "nmod:unmarked": "time",
}
# These tags say all that the two schemes agree on.
_BY_TAG_ALONE = ("IN", "TO", "RP", "CC", "POS")
_UNKNOWN_SHARE, _EPOCHS, _SIZE = 0.04, 6, 4_000_000


def silver_trees(pairs: Iterable[Pair], gold: Sequence[Sentence], attributes: Attributes) -> list[Sentence]:
    rows = [(restored_tokens(pair), pair.more["pos"].split(), pair.more["deprel"].split()) for pair in pairs]
    rows = [row for row in rows if row[2].count("ROOT") == 1]
    random, tokens = np.random.default_rng(0), list(chain.from_iterable(gold))
    roles = [role if random.random() > _UNKNOWN_SHARE else "" for tree in gold for role in _stanford_roles(tree)]
    roles += [_ROLE_OF.get(name, "") for _, _, names in rows for name in names]
    forms = [token.form for token in tokens] + [form for row in rows for form in row[0]]
    penn = [token.xpos for token in tokens] + [tag for row in rows for tag in row[1]]
    roles = ["" if tag in _BY_TAG_ALONE else role for tag, role in zip(penn, roles, strict=True)]
    names, tags = np.unique([f"{tag[:3]} {role}" for tag, role in zip(penn, roles, strict=True)], return_inverse=True)
    kinds = np.array([2 if name[0] == "V" else int(not name[0].isalpha()) for name in names])
    starts = offsets_of([*map(len, gold), *(len(row[0]) for row in rows)])
    text = attributes.of(forms), tags.astype(np.int32), starts, kinds

    heads = np.fromiter(chain.from_iterable(map(projective_heads, gold)), dtype=np.int32)
    relations = list(dict.fromkeys(["root", *(token.relation for token in tokens)]))
    answers = np.array([relations.index(token.relation) for token in tokens], dtype=np.int32)
    order = np.concatenate([random.permutation(len(gold)) for _ in range(_EPOCHS)])
    unparsed = np.arange(len(gold), len(starts) - 1)

    def train_arcs(weights: Array, sums: Array) -> int:
        find_heads(*text, weights, heads, order, sums)
        return len(order)

    def train_labels(weights: Array, sums: Array) -> int:
        name_arcs(*text, heads, len(relations), weights, answers, order, sums)
        return len(order)

    found = find_heads(*text, fit(_SIZE, train_arcs), NO_GOLD, unparsed, None)
    labels = name_arcs(*text, found, len(relations), fit(_SIZE, train_labels), NO_GOLD, unparsed, None)
    return [
        [
            Token(forms[at], xpos=penn[at], head=int(found[at]), relation=relations[labels[at]])
            for at in range(start, end)
        ]
        for start, end in pairwise(starts[len(gold) :].tolist())
    ]


def _stanford_roles(tree: Sentence) -> list[str]:
    """In Stanford's scheme `be` heads its clause, and the last word heads a name."""
    below: list[dict[str, int]] = [{} for _ in range(len(tree) + 1)]
    for at, token in enumerate(tree):
        below[token.head][token.relation.partition(":")[0]] = at
    roles = []
    for token, children in zip(tree, below, strict=False):
        kind = token.relation.partition(":")[0]
        role = _SUBTYPES.get(token.relation) or _ROLE_OF.get(kind, "")
        if kind in ("acl", "advcl") and role != "rcmod":
            marked = "mark" in children and tree[children["mark"]].xpos == "IN"
            role = ("ccomp" if kind == "acl" else "advcl") if "nsubj" in children else "pcomp" if marked else "open"
        roles.append("predicate" if kind == "xcomp" and token.upos != "VERB" and "cop" not in children else role)
    for at, children in enumerate(below[:-1]):
        if "cop" in children:
            roles[children["cop"]], roles[at] = roles[at], "pobj" if "case" in children else "predicate"
        if "flat" in children:
            roles[children["flat"]], roles[at] = roles[at], "noun"
    return roles
