"""A sentence under one choice of root, as a tree of units: words that stay or go together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gengine.compression.guards.clauses import Root
from gengine.compression.guards.grammar import tie
from gengine.compression.guards.guards import Guards
from gengine.compression.guards.syntax import Syntax
from gengine.lm.syntax.trees import Tree


@dataclass(frozen=True)
class Outline:
    syntax: Syntax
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

    @property
    def tree(self) -> Tree:
        return self.syntax.tree


def outline_of(guards: Guards, start: Root, keep: Sequence[int] = (), without: Sequence[int] = ()) -> Outline | None:
    """None if the tokens to `keep` cannot be, or if a quotation would be split. The phrases `without` are left out."""
    tree, heads, bound, root = guards.tree, list(guards.heads), list(guards.bound), start.clause
    if root != guards.main:
        _lift(guards, start, heads)
    for at in without:
        heads[at] = -1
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
    return Outline(guards.syntax, root, heads, unit_of, tops, [*(unit_of[heads[top]] for top in tops[:-1]), -1], pairs)


def _preorder(heads: list[int], words: list[int], root: int) -> list[int]:
    children: defaultdict[int, list[int]] = defaultdict(list)
    for at in words:
        children[heads[at]].append(at)
    order, stack = [], [root]
    while stack:
        order.append(stack.pop())
        stack += children.get(order[-1], ())
    return order


def _lift(guards: Guards, start: Root, heads: list[int]) -> None:
    """Cut a clause loose from its `that` or `and`, and put its speaker in place of `it`."""
    tree, root = guards.tree, start.clause
    for at in tree.children[root]:
        if tree.relations[at] in ("mark", "cc") and at < root and heads[at] == root and at not in heads:
            heads[at] = -1
    if start.speaker is not None and (pronoun := guards.syntax.subject(root)) is not None:
        heads[pronoun], heads[start.speaker] = -1, root
