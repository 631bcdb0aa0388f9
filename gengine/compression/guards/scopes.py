"""Where a word can go without loss of truth, by natural logic (MacCartney and Manning, 2009).

`The council met on Monday` entails `The council met`, because it tells of an event and nothing above it turns the
entailment round. A negation, a quantifier or a comparison does, and in a rule every modifier is a condition.
"""

from collections.abc import Iterator
from enum import IntFlag
from itertools import takewhile

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.syntax import Kind, Syntax
from gengine.lm.syntax.trees import NEXT_SENTENCE


class Scope(IntFlag):
    """The kinds of modifier that may go. An aside may go anywhere."""

    CLOSED = 0
    REASON = 1
    """A clause with a truth of its own, which gives a cause or a result."""
    CIRCUMSTANCE = 2
    """What led to an event, came with it or followed it."""
    DAY = 4
    SETTING = 8
    """A place, or a time other than the day."""
    DETAIL = 16
    OCCASION = REASON | CIRCUMSTANCE | DAY
    OPEN = OCCASION | SETTING | DETAIL


_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "iobj", "obl", "obl:agent")
_NEUTRAL_MARKERS = (
    closed.WHERE_OR_WHEN
    | closed.WHY
    | closed.HOW
    | closed.SUBORDINATORS
    | {"of", "with", "into", "through", "over", "that", "'s"}
)
_ON_A_CLAUSE = closed.NEGATIONS | closed.LIMITERS | closed.CONDITIONS
_ON_A_NOUN = closed.NEGATIONS | closed.LIMITERS | closed.QUANTIFIERS
_OPERATORS = _ON_A_CLAUSE | _ON_A_NOUN


class Scopes:
    """For each word, what may go from among its dependents."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax, self._tree = syntax, syntax.tree
        self._given: dict[int, Scope] = {}
        """What the words above allow, before a word's own phrase narrows it."""
        self._scopes: dict[int, Scope] = {}
        self._governed = set(self._under_operators())

    def __getitem__(self, at: int) -> Scope:
        for node in reversed(list(takewhile(lambda node: node not in self._scopes, self._tree.above(at)))):
            scope = self._given[node] = self._from_above(node)
            if node in self._governed:
                scope = Scope.CLOSED
            elif scope:
                scope &= self._of_a_clause(node) if self._syntax.is_a_predicate(node) else self._of_a_phrase(node)
            self._scopes[node] = scope
        return self._scopes[at]

    def _under_operators(self) -> Iterator[int]:
        """The heads that a negation, `only`, `all` or a condition has in its scope."""
        syntax, tree = self._syntax, self._tree
        for at in (at for at in syntax.words if tree.words[at] in _OPERATORS):
            word, head = tree.words[at], tree.heads[at]
            yield from (at, head)
            if head < 0 or syntax.is_a_time(head):
                continue
            # From a subject or an object, or as a phrase's first word, it reaches the clause.
            if tree.relations[head] in _ARGUMENTS or (word in _ON_A_CLAUSE and tree.relations[at] in ("case", "mark")):
                yield tree.heads[head]

    def _from_above(self, at: int) -> Scope:
        syntax, tree = self._syntax, self._tree
        head, relation = tree.heads[at], tree.relations[at]
        if head < 0 or relation == NEXT_SENTENCE:
            return Scope.CLOSED if "?" in tree.words else Scope.OPEN
        if syntax.marker(at) == "according" or (relation == "acl:relcl" and syntax.is_set_off(at)):
            return Scope.OPEN
        if syntax.marker(at) not in _NEUTRAL_MARKERS:
            return Scope.CLOSED
        if relation in ("ccomp", "parataxis"):
            # A report is no less true of a shorter claim, whatever its own tense.
            is_a_report = syntax.facts[head if relation == "ccomp" else at].lemma in closed.SAYING
            return self._given[head] if is_a_report and head not in self._governed else Scope.CLOSED
        if relation == "conj":
            joiner = tree.child(at, "cc")
            if joiner is not None and tree.words[joiner] not in ("and", "&"):
                return Scope.CLOSED
            return self._given[head] if syntax.subject(at) is not None else self._scopes[head]
        if relation == "xcomp" or (relation in ("advcl", "acl") and tree.tags[at] == "VB"):
            # What is meant to happen has not happened, so its details are its terms.
            return self._scopes[head] & ~Scope.DETAIL
        if relation in ("acl", "acl:relcl") and not syntax.is_set_off(at) and Scope.DETAIL not in self._scopes[head]:
            # It says which ones are meant, and so do its own modifiers.
            return Scope.CLOSED
        return self._scopes[head]

    def _of_a_clause(self, at: int) -> Scope:
        syntax, tree = self._syntax, self._tree
        kind, facts, subject = syntax.kind(at), syntax.facts[at], syntax.subject(at)
        is_a_report = facts.lemma in closed.SAYING and tree.child(at, "ccomp") is not None
        if is_a_report and kind is not Kind.RULE and subject is not None and tree.words[subject] != "you":
            return Scope.OPEN
        scope = Scope.OPEN
        if kind not in (Kind.EVENT, Kind.UNTENSED):
            # Said of a named party, a plan or a state is news. Said of `tickets` or `you`, it is a rule.
            if kind is Kind.RULE or subject is None or not self._is_named(subject):
                return Scope.REASON
            is_a_plan = kind is Kind.PLAN and syntax.is_a_name(subject)
            scope = Scope.OCCASION if is_a_plan else Scope.REASON | Scope.CIRCUMSTANCE
        # `protested` with nothing to govern is an event like any other.
        governs = facts.is_an_operator and tree.child(at, "obj", "xcomp", "ccomp", "aux:pass", "cop") is not None
        if governs or self._is_contrasted(at) or self._is_generic(at) or self._is_measured(at):
            return scope & Scope.OCCASION
        return scope

    def _is_named(self, noun: int) -> bool:
        """`Ann Lee` and `a Leeds man` are, but not `tap water in Leeds`."""
        return any(map(self._syntax.is_a_name, range(self._tree.reach[0][noun], noun + 1)))

    def _is_contrasted(self, at: int) -> bool:
        tree = self._tree
        clauses = (child for child in tree.children[at] if tree.relations[child] in ("conj", "advcl"))
        return any(tree.words[tree.reach[0][clause]] in closed.CONTRASTS for clause in clauses)

    def _is_generic(self, at: int) -> bool:
        """`Prices rose` speaks of prices at large, where `Police seized a car` speaks of some police."""
        tree, subject = self._tree, self._syntax.subject(at)
        if subject is None or tree.tags[subject] not in ("NN", "NNS"):
            return False
        return (
            tree.child(at, "obj", "xcomp", "ccomp") is None
            and tree.child(subject, "det", "nummod", "nmod:poss") is None
        )

    def _is_measured(self, at: int) -> bool:
        """A share or a rank holds only for the place and the period that it is given for."""
        syntax = self._syntax
        return any(node in syntax.ranking or self._tree.words[node] in closed.SHARES for node in syntax.clause(at))

    def _of_a_phrase(self, at: int) -> Scope:
        syntax, tree = self._syntax, self._tree
        is_a_fragment = tree.heads[at] < 0 or tree.relations[at] == NEXT_SENTENCE
        if is_a_fragment or tree.tags[at][0] not in "NC" or not syntax.ranking.isdisjoint(tree.children[at]):
            return Scope.CLOSED
        if syntax.facts[at].is_an_operator:
            return Scope.OCCASION
        is_a_participant = tree.relations[at] in ("obj", *closed.SUBJECTS)
        determiner = tree.child(at, "det", "nmod:poss", "nummod")
        if syntax.is_a_name(at) or (determiner is not None and tree.words[determiner] in ("a", "an")):
            return Scope.OPEN
        if determiner is not None and (tree.tags[at] == "NN" or tree.tags[determiner] == "CD"):
            return Scope.OPEN if is_a_participant else Scope.OCCASION | Scope.SETTING
        # The modifiers of `patients` or `support` say which are meant.
        return Scope.OCCASION | Scope.SETTING if tree.relations[at] == "obj" else Scope.OCCASION
