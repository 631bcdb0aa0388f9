"""Where a word can go without loss of truth, by natural logic (MacCartney and Manning, 2009).

`The council met on Monday` entails `The council met`, because it tells of an event and nothing above it turns the
entailment round. A negation, a quantifier or a comparison does, and in a rule every modifier is a condition.
"""

from enum import IntFlag

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.syntax import Kind, Syntax


class Scope(IntFlag):
    """The kinds of modifier that may go. An aside may go anywhere."""

    CLOSED = 0
    REASON = 1
    """A clause with a truth of its own, which says why."""
    CIRCUMSTANCE = 2
    """What led to an event, came with it or followed it."""
    DAY = 4
    SETTING = 8
    """A place, or a time other than the day."""
    DETAIL = 16
    OCCASION = REASON | CIRCUMSTANCE | DAY
    OPEN = OCCASION | SETTING | DETAIL


_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "iobj", "obl:agent")
_NEUTRAL_MARKERS = closed.WHERE_OR_WHEN | closed.WHY | closed.HOW | closed.SUBORDINATORS | {"of", "that", "'s"}


def scopes_of(syntax: Syntax) -> list[Scope]:
    """For each word, what may go from among its dependents."""
    tree = syntax.tree
    given, scopes = [Scope.CLOSED] * len(tree), [Scope.CLOSED] * len(tree)
    for at in tree.order:
        if tree.is_word[at]:
            given[at] = _from_above(syntax, at, given, scopes)
            if given[at]:
                scopes[at] = given[at] & (_of_a_clause if syntax.is_a_predicate(at) else _of_a_phrase)(syntax, at)
    return scopes


def _from_above(syntax: Syntax, at: int, given: list[Scope], scopes: list[Scope]) -> Scope:
    tree = syntax.tree
    head, relation = tree.heads[at], tree.relations[at]
    if head < 0 or relation == "sentence":
        return Scope.CLOSED if "?" in tree.words else Scope.OPEN
    if syntax.marker(at) == "according":
        return Scope.OPEN
    if syntax.marker(at) not in _NEUTRAL_MARKERS:
        return Scope.CLOSED
    if relation in ("ccomp", "parataxis"):
        # A report is no less true of a shorter claim, whatever its own tense.
        is_a_report = syntax.facts[head].lemma in closed.SAYING or syntax.facts[at].lemma in closed.SAYING
        return given[head] if is_a_report and not _has_an_operator(syntax, head) else Scope.CLOSED
    if relation == "acl:relcl" and syntax.is_set_off(at):
        return Scope.OPEN
    if relation == "conj":
        joiner = tree.child(at, "cc")
        if joiner is not None and tree.words[joiner] not in ("and", "&"):
            return Scope.CLOSED
        return given[head] if syntax.subject(at) is not None else scopes[head]
    if relation == "xcomp" or (relation in ("advcl", "acl") and tree.tags[at] == "VB"):
        # What is meant to happen has not happened, so its details are its terms.
        return scopes[head] & ~Scope.DETAIL
    return scopes[head]


def _has_an_operator(syntax: Syntax, at: int) -> bool:
    """Whether a negation, `only`, `all` or a condition has this clause in its scope."""
    tree = syntax.tree
    for child in tree.children[at]:
        relation = tree.relations[child]
        if relation in _ARGUMENTS or relation == "obl":
            words = [tree.words[n] for n in (child, *tree.children[child]) if not syntax.is_a_time(child)]
            if not closed.QUANTIFIERS.isdisjoint(words) or not closed.NEGATIONS.isdisjoint(words):
                return True
        else:
            words = [tree.words[child], syntax.marker(child)]
        if relation != "cc" and any(w in closed.NEGATIONS or w in closed.LIMITERS or w in closed.CONDITIONS for w in words):
            return True
    return False


def _of_a_clause(syntax: Syntax, at: int) -> Scope:
    tree, kind, facts = syntax.tree, syntax.kind(at), syntax.facts[at]
    subject = syntax.subject(at)
    if _has_an_operator(syntax, at):
        return Scope.CLOSED
    if kind is not Kind.RULE and facts.lemma in closed.SAYING and tree.child(at, "ccomp") is not None:
        return Scope.OPEN
    scope = Scope.OPEN
    if kind not in (Kind.EVENT, Kind.UNTENSED):
        # Said of a named party, a plan or a state is news. Said of `tickets` or `you`, it is a rule.
        is_named = subject is not None and any(map(syntax.is_a_name, (subject, *tree.children[subject])))
        if kind is Kind.RULE or subject is None or not is_named:
            return Scope.REASON
        is_a_plan = kind is Kind.PLAN and syntax.is_a_name(subject)
        scope = Scope.OPEN if is_a_plan else Scope.REASON | Scope.CIRCUMSTANCE
    if facts.undoes or facts.supposes or _is_contrasted(syntax, at) or _is_generic(syntax, at, subject):
        return scope & Scope.OCCASION
    # A share or a rank holds only for the place and the period that it is given for.
    if any(syntax.ranks(node) or tree.words[node] in ("%", "percent", "cent", "pct") for node in syntax.clause(at)):
        return scope & Scope.OCCASION
    return scope


def _is_contrasted(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    clauses = (child for child in tree.children[at] if tree.relations[child] in ("conj", "advcl"))
    return any(tree.words[tree.reach[0][clause]] in closed.CONTRASTS for clause in clauses)


def _is_generic(syntax: Syntax, at: int, subject: int | None) -> bool:
    """`Prices rose` speaks of prices at large, where `Police seized a car` speaks of some police."""
    tree = syntax.tree
    if subject is None or tree.tags[subject] not in ("NN", "NNS") or tree.child(at, "obj", "xcomp", "ccomp") is not None:
        return False
    return tree.child(subject, "det", "nummod", "nmod:poss") is None


def _of_a_phrase(syntax: Syntax, at: int) -> Scope:
    tree, facts = syntax.tree, syntax.facts[at]
    if tree.heads[at] < 0 or tree.relations[at] == "sentence" or tree.tags[at][0] not in "NC":
        return Scope.CLOSED
    for node in (at, *tree.children[at]):
        word = tree.words[node]
        if word in closed.NEGATIONS or word in closed.QUANTIFIERS or word in closed.LIMITERS or syntax.ranks(node):
            return Scope.CLOSED
    if facts.undoes or facts.supposes:
        return Scope.OCCASION
    if tree.tags[at] == "NNS" and tree.child(at, "nummod") is None:
        # Its modifiers say which ones are meant.
        is_a_subject = tree.relations[at] in closed.SUBJECTS
        return Scope.OCCASION if is_a_subject or tree.child(at, "det", "nmod:poss") is not None else Scope.OPEN
    return Scope.OPEN
