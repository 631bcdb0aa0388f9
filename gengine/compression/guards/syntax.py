"""The questions that the guards ask of a parse."""

from enum import Enum, auto
from functools import cached_property
from itertools import accumulate

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.lexicon import facts_of
from gengine.lm.trees import Tree

_PAUSES = frozenset(", ; -- - — – ( ) [ ]".split())
_OWN_CLAUSES = ("advcl", "acl:relcl", "ccomp", "parataxis", "appos", "sentence")


class Kind(Enum):
    """What a clause states."""

    EVENT = auto()
    """Something that happened, or is happening."""
    PLAN = auto()
    """What `will` happen."""
    STATE = auto()
    """How things are or were, or a habit in the simple present."""
    RULE = auto()
    """An order, a permission or a possibility."""
    UNTENSED = auto()
    """An infinitive or a participle, which is what the clause above it is."""


class Syntax:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.words = [at for at in range(len(tree)) if tree.is_word[at]]
        self.facts = list(map(facts_of, tree.words, tree.tags))

    def marker(self, at: int) -> str:
        """The preposition or subordinator that opens a phrase."""
        marker = self.tree.child(at, "case", "mark")
        if marker is None and self.tree.tags[first := self.tree.reach[0][at]] == "WRB":
            marker = first
        return "" if marker is None else self.tree.words[marker]

    def subject(self, at: int) -> int | None:
        return self.tree.child(at, *closed.SUBJECTS)

    def span(self, at: int) -> range:
        return range(self.tree.reach[0][at], self.tree.reach[1][at] + 1)

    def is_a_name(self, at: int) -> bool:
        return self.tree.tags[at].startswith("NNP")

    def is_a_day(self, at: int) -> bool:
        words = self.tree.words
        parts = (at, *self.tree.children[at])
        is_a_date = any(words[n] in closed.MONTHS for n in parts) and any(words[n][0].isdigit() for n in parts)
        return is_a_date or any(words[n] in closed.DAYS for n in parts if self.marker(n) == "" or n == at)

    def is_a_time(self, at: int) -> bool:
        word = self.tree.words[at]
        is_a_year = len(word) == 4 and word.isdigit() and word[:2] in ("18", "19", "20")
        return is_a_year or word in closed.MONTHS or self.facts[at].is_a_time or self.is_a_day(at)

    def is_set_off(self, at: int) -> bool:
        """Whether a comma, a dash or a bracket parts a phrase from its head."""
        tree, span = self.tree, self.span(at)
        step, edge = (-1, span.start - 1) if tree.heads[at] < at else (1, span.stop)
        while 0 <= edge < len(tree) and not tree.is_word[edge]:
            if tree.words[edge] in _PAUSES:
                return True
            edge += step
        return False

    def is_bracketed(self, at: int) -> bool:
        words, span = self.tree.words, self.span(at)
        return span.start > 0 and words[span.start - 1] == "(" and ")" in words[span.stop : span.stop + 2]

    def is_a_predicate(self, at: int) -> bool:
        return self.tree.tags[at][0] == "V" or self.tree.child(at, "cop", *closed.SUBJECTS) is not None

    def kind(self, at: int) -> Kind:
        tree = self.tree
        helpers = [child for child in tree.children[at] if tree.relations[child] in closed.AUXILIARIES]
        first = helpers[0] if helpers else at
        tag, word = tree.tags[first], tree.words[first]
        if tag not in closed.FINITE:
            is_a_sentence = tree.relations[at] in ("root", "sentence")
            return Kind.RULE if is_a_sentence or (tag == "VB" and self.subject(at) is not None) else Kind.UNTENSED
        if tag == "MD" and word not in ("will", "'ll"):
            return Kind.RULE
        if tree.tags[at][0] != "V" or self.facts[at].lemma in ("be", "have"):
            return Kind.STATE
        if tag == "MD":
            return Kind.PLAN
        is_perfect = helpers and word in ("has", "have", "'ve", "'s") and tree.relations[first] == "aux"
        is_progressive = helpers and "VBG" in (tree.tags[at], tree.tags[helpers[-1]])
        return Kind.EVENT if tag == "VBD" or is_perfect or is_progressive else Kind.STATE

    def clause(self, at: int) -> list[int]:
        """A predicate's words, without those of the clauses inside it that have a truth of their own."""
        tree, nodes = self.tree, [at]
        for node in nodes:
            nodes += [child for child in tree.children[node] if tree.relations[child] not in _OWN_CLAUSES]
        return nodes

    def ranks(self, at: int) -> bool:
        """Whether the word compares, as `faster`, `best` and `10th` do. `more than 20` and `last week` do not."""
        tree = self.tree
        word, tag, head = tree.words[at], tree.tags[at], tree.heads[at]
        if not (tag in ("JJR", "JJS", "RBR", "RBS") or word in closed.RANKS or (word[0].isdigit() and word[-2:] == "th")):
            return word == "as" and tag == "RB"
        bounds_a_number = "CD" in tree.tags[at + 1 : at + 3] and {"than", "least"}.intersection(tree.words[at : at + 2])
        is_in_a_name = tag.startswith("NNP") or (head >= 0 and self.is_a_name(head))
        return not (bounds_a_number or is_in_a_name or word in ("earlier", "later") or (head >= 0 and self.is_a_time(head)))

    @cached_property
    def _qualifiers_before(self) -> list[int]:
        operators = (closed.NEGATIONS, closed.LIMITERS, closed.CONDITIONS, closed.CONTRASTS, closed.HEDGES)
        tree = self.tree
        qualifies = (
            facts.undoes or (any(word in each for each in operators) and not tag.startswith("NNP"))
            for word, tag, facts in zip(tree.words, tree.tags, self.facts, strict=True)
        )
        return list(accumulate(qualifies, initial=0))

    def qualifies(self, span: range) -> bool:
        """Whether these words negate, limit, doubt or reverse something, which may be what stands outside them."""
        return self._qualifiers_before[span.stop] > self._qualifiers_before[span.start]
