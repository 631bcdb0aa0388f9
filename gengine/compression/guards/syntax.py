"""The questions that the guards ask of a parse."""

import re
from enum import Enum, auto
from functools import cached_property

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.lexicon import english_lexicon
from gengine.lm.syntax.trees import NEXT_SENTENCE, Tree

_PAUSES = frozenset(", ; -- - — – ( ) [ ]".split())
_COMPARING = frozenset(["JJR", "JJS", "RBR", "RBS"])
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_QUALIFIERS = closed.NEGATIONS | closed.LIMITERS | closed.CONDITIONS | closed.CONTRASTS | closed.HEDGES
_OWN_CLAUSES = ("advcl", "acl:relcl", "ccomp", "parataxis", "appos", NEXT_SENTENCE)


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
        self.facts = list(map(english_lexicon().facts_of, tree.words, tree.tags))
        self._markers: dict[int, str] = {}
        self._subjects: dict[int, int] = {}
        for at in reversed(self.words):
            if tree.relations[at] in ("case", "mark") or (tree.tags[at] == "WRB" and at < tree.heads[at]):
                self._markers[tree.heads[at]] = tree.words[at]
            elif tree.relations[at] in closed.SUBJECTS:
                self._subjects[tree.heads[at]] = at

    def marker(self, at: int) -> str:
        """The preposition or subordinator that opens a phrase."""
        return self._markers.get(at, "")

    def subject(self, at: int) -> int | None:
        return self._subjects.get(at)

    def span(self, at: int) -> range:
        return range(self.tree.reach[0][at], self.tree.reach[1][at] + 1)

    def is_a_name(self, at: int) -> bool:
        return self.tree.tags[at].startswith("NNP")

    def is_a_day(self, at: int) -> bool:
        return at in self._days

    @cached_property
    def _days(self) -> set[int]:
        """The heads of `Monday`, `Monday night`, `3 May` and `May 3`."""
        tree, days = self.tree, set()
        for at, word in enumerate(tree.words):
            if word in closed.DAYS or (word in closed.MONTHS and "CD" in tree.tags[max(at - 1, 0) : at + 2]):
                head = tree.heads[at]
                is_part_of_one = not self.marker(at) and (self.facts[head].is_a_time or tree.tags[head] == "CD")
                days |= {at, head} if is_part_of_one else {at}
        return days

    def is_a_time(self, at: int) -> bool:
        word = self.tree.words[at]
        is_a_year = len(word) == 4 and word.isdigit() and word[:2] in ("18", "19", "20")
        return is_a_year or word in closed.MONTHS or self.facts[at].is_a_time or at in self._days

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
        return self.tree.tags[at][0] == "V" or at in self._subjects or self.tree.child(at, "cop") is not None

    def kind(self, at: int) -> Kind:
        tree = self.tree
        helpers = [child for child in tree.children[at] if tree.relations[child] in closed.AUXILIARIES]
        first = helpers[0] if helpers else at
        tag, word = tree.tags[first], tree.words[first]
        is_a_sentence = tree.relations[at] in ("root", NEXT_SENTENCE)
        # The tagger can take a past tense for a participle.
        if tag == "VBN" and is_a_sentence and tree.child(at, "nsubj") is not None:
            tag = "VBD"
        if tag not in closed.FINITE:
            return Kind.RULE if is_a_sentence or (tag == "VB" and self.subject(at) is not None) else Kind.UNTENSED
        if tag == "MD" and word not in ("will", "'ll"):
            return Kind.RULE
        if tree.tags[at][0] != "V" or self.facts[at].lemma == "be" or self._is_stative(at, helpers):
            return Kind.STATE
        if tag == "MD":
            return Kind.PLAN
        is_perfect = helpers and word in ("has", "have", "'ve", "'s") and tree.relations[first] == "aux"
        is_progressive = helpers and "VBG" in (tree.tags[at], tree.tags[helpers[-1]])
        return Kind.EVENT if tag == "VBD" or is_perfect or is_progressive else Kind.STATE

    def _is_stative(self, verb: int, helpers: list[int]) -> bool:
        """`is working` and `was used` are events even so."""
        return self.facts[verb].kind == "state" and not any(self.facts[at].lemma == "be" for at in helpers)

    def clause(self, at: int) -> list[int]:
        """A predicate's words, without those of the clauses inside it that have a truth of their own."""
        tree, nodes = self.tree, [at]
        for node in nodes:
            nodes += [child for child in tree.children[node] if tree.relations[child] not in _OWN_CLAUSES]
        return nodes

    @cached_property
    def ranking(self) -> set[int]:
        """The words that compare, as `faster`, `best` and `10th` do. `more than 20` and `last week` do not."""
        tree, found = self.tree, set()
        for at, (word, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
            if tag in _COMPARING or word in closed.RANKS or (tag, word) == ("RB", "as") or _ORDINAL.fullmatch(word):
                head = tree.heads[at]
                bounds_a_number = "CD" in tree.tags[at + 1 : at + 3] and {"than", "least"} & {*tree.words[at : at + 2]}
                is_in_a_name = self.is_a_name(at) or (head >= 0 and self.is_a_name(head))
                says_when = word in ("earlier", "later") or (
                    head >= 0 and self.is_a_time(head) and tree.words[head] != "time"
                )
                if not (bounds_a_number or is_in_a_name or says_when):
                    found.add(at)
        return found

    @cached_property
    def qualifiers(self) -> list[int]:
        """The words that negate, limit, doubt or reverse something."""
        words, facts = self.tree.words, self.facts
        return [at for at in self.words if facts[at].undoes or (words[at] in _QUALIFIERS and not self.is_a_name(at))]

    def qualifies(self, span: range) -> bool:
        return any(at in span for at in self.qualifiers)
