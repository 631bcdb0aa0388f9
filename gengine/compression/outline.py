"""A sentence under one choice of root, as a tree of units: words that stay or go together."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gengine.compression.cues import SUBJECTS
from gengine.compression.guards import Guards, tie
from gengine.lm.trees import Tree

_THIRD_PERSON = frozenset("it he she they its his her their".split())
_ORGANISATIONS = frozenset(
    """inc inc. corp corp. co co. ltd ltd. plc llc ag sa nv group company corporation firm bank ministry government
    agency council department airlines airways holdings industries systems technologies international commission board
    association union university institute motors maker retailer""".split()
)
_IMPERSONAL = frozenset("seem seems seemed appear appears appeared take takes took happened rain rains rained".split())
# If `it` does one of these, the name before it is a firm's.
_BUSINESS = re.compile(
    "acquir|buy|bought|purchas|sell|sold|launch|agree|appoint|sign|expect|plan|complet|receiv|file|hir|invest|offer|"
    "intend|lay|laid|partner|enter|name|elect|won|award|post|earn|issu|withdr|suspend|cancel|decid|approv|obtain|recall"
)


@dataclass(frozen=True)
class Outline:
    tree: Tree
    root: int
    heads: list[int]
    """Of tokens, as the guards have them."""
    unit_of: list[int]
    """For each token, its unit; -1 for punctuation and for words that this root leaves out."""
    tops: list[int]
    """Each unit's highest token. Units are in postorder, so the last is the root's."""
    parents: list[int]
    pairs: list[tuple[int, int]]
    """The quotes and brackets that are printed if the words between them are."""


def outline_of(guards: Guards, root: int, keep: Sequence[int] = (), dangling: bool = False) -> Outline | None:
    """None if the tokens to `keep` cannot be. Unless `dangling`, also if `he` or `it` would lose whom it means."""
    tree, heads, bound = guards.tree, list(guards.heads), list(guards.bound)
    if tree.heads[root] >= 0 and not _lift(tree, root, heads, dangling):
        return None
    inside = set(order := _preorder(heads, guards.words, root))
    pairs = []
    for opening, closing in guards.pairs:
        quoted = [at for at in range(opening + 1, closing) if tree.is_word[at]]
        # A clause that is taken out of a quotation leaves the marks behind, and may then be cut like any other.
        if not inside.issubset(quoted) and inside.intersection(quoted):
            if not inside.issuperset(quoted):
                return None
            pairs.append((opening, closing))
            for pair in pairwise(quoted):
                tie(heads, bound, *pair)
    for at in keep:
        if at not in inside:
            return None
        while at != root:
            bound[at], at = True, heads[at]

    order = _preorder(heads, guards.words, root) if pairs else order
    tops = [at for at in reversed(order) if at == root or not bound[at]]
    unit_of = [-1] * len(heads)
    for unit, top in enumerate(tops):
        unit_of[top] = unit
    for at in order[1:]:
        unit_of[at] = unit_of[heads[at]] if bound[at] else unit_of[at]
    return Outline(tree, root, heads, unit_of, tops, [*(unit_of[heads[top]] for top in tops[:-1]), -1], pairs)


def _preorder(heads: list[int], words: list[int], root: int) -> list[int]:
    children: defaultdict[int, list[int]] = defaultdict(list)
    for at in words:
        children[heads[at]].append(at)
    order, stack = [], [root]
    while stack:
        order.append(stack.pop())
        stack += children.get(order[-1], ())
    return order


def _lift(tree: Tree, root: int, heads: list[int], dangling: bool) -> bool:
    """Cut a clause loose from its `that` or `and`. `Acme Inc. said it will close` becomes `Acme Inc. will close`."""
    for at in tree.children[root]:
        if tree.relations[at] in ("mark", "cc") and at < root and heads[at] == root and at not in heads:
            heads[at] = -1
    own, speaker = tree.child(root, *SUBJECTS), tree.child(tree.heads[root], *SUBJECTS)
    if own is None or speaker is None or tree.words[tree.reach[0][own]] not in _THIRD_PERSON:
        return True
    if _speaks_of_itself(tree, speaker, own, root):
        heads[own], heads[speaker] = -1, root
        return True
    return dangling or speaker > own or tree.tags[speaker] == "PRP"


def _speaks_of_itself(tree: Tree, speaker: int, pronoun: int, verb: int) -> bool:
    if tree.words[pronoun] != "it" or not speaker < pronoun < verb or tree.relations[verb] != "ccomp":
        return False
    acts = tree.tags[verb][0] == "V" and tree.words[verb] not in _IMPERSONAL and tree.relations[pronoun] == "nsubj"
    opens = all(tree.relations[at] in ("mark", "punct") for at in tree.children[verb] if at < pronoun)
    is_a_firm = any(tree.words[at] in _ORGANISATIONS for at in (speaker, *tree.children[speaker]))
    is_a_firm = is_a_firm or (
        tree.tags[speaker][:3] == "NNP"
        and bool(_BUSINESS.match(tree.words[verb]) or tree.words[tree.heads[verb]].startswith("announc"))
    )
    return acts and opens and is_a_firm and tree.tags[speaker] != "NNS" and "'" not in tree.words[pronoun + 1]
