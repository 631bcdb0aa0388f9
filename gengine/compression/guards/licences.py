"""The phrases that may go, each by the scope that it needs. Whatever is not named here stays."""

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.scopes import Scope
from gengine.compression.guards.syntax import Kind, Syntax

ASIDE = Scope.CLOSED
"""An aside makes a claim of its own, so it needs no scope."""


def licences_of(syntax: Syntax) -> dict[int, Scope]:
    """For each phrase that may ever go, what the scope of its head must allow."""
    tree, found = syntax.tree, {}
    for at in syntax.words:
        if rule := _RULES.get(tree.relations[at]):
            need = _bracket(syntax, at) if syntax.is_bracketed(at) else rule(syntax, at)
            if need is not None:
                found[at] = need
    return found


def _bracket(syntax: Syntax, at: int) -> Scope:
    """In a rule it may hold a term, so there only a name's abbreviation goes."""
    span = syntax.span(at)
    text = "".join(syntax.tree.spans[n].text for n in span)
    return ASIDE if syntax.is_a_name(syntax.tree.heads[at]) and text.isupper() and len(span) <= 3 else Scope.DAY


def _description(syntax: Syntax, at: int) -> Scope | None:
    return ASIDE if describes_a_name(syntax, at) else None


def describes_a_name(syntax: Syntax, at: int) -> bool:
    """As `film director` does in `film director Ann Lee`."""
    tree = syntax.tree
    name = tree.heads[at]
    if (
        name != at + 1
        or tree.relations[at] not in ("compound", "nmod:desc")
        or syntax.marker(at)
        or tree.child(at, "nummod") is not None
    ):
        return False
    if not syntax.is_a_name(name) or syntax.is_a_time(name) or not tree.spans[name].text[0].isupper():
        return False
    if tree.relations[at] == "nmod:desc" and tree.child(name, "flat") is not None:
        return syntax.is_a_name(name + 1) and not tree.spans[name + 1].text.isupper()
    return tree.tags[at] in ("NN", "NNS") and tree.spans[at].text.islower()


def _apposition(syntax: Syntax, at: int) -> Scope | None:
    tree = syntax.tree
    head, after = tree.heads[at], syntax.span(at).stop
    # `Ann Lee, Bo Chan and Cy Dunn` is a list, and `Paris, Texas` one name.
    is_followed = any(tree.relations[n] in ("conj", "appos") for n in tree.children[head] if n > at)
    in_a_list = is_followed or (syntax.is_a_name(at) == syntax.is_a_name(head) and tree.child(at, "conj") is not None)
    is_closed = after == len(tree) or not tree.is_word[after]
    if not syntax.is_set_off(at) or at < head or in_a_list or not is_closed or tree.tags[head][0] != "N":
        return None
    if syntax.is_a_time(head):
        return Scope.DAY
    if syntax.is_a_name(head):
        return Scope.SETTING if syntax.is_a_name(at) and tree.child(at, "det", "nmod:poss") is None else ASIDE
    return ASIDE if syntax.is_a_name(at) else Scope.DETAIL


def _clause_on_a_noun(syntax: Syntax, at: int) -> Scope | None:
    tree = syntax.tree
    head, first = tree.heads[at], tree.reach[0][at]
    is_relative = any(tree.tags[n][0] == "W" and tree.words[n] != "that" for n in range(first, min(first + 3, at + 1)))
    # A name needs no clause to say which one is meant.
    if syntax.is_set_off(at) or (is_relative and syntax.is_a_name(head) and tree.child(head, "det") is None):
        if is_relative:
            # Of `a match` in a rule, it may give the terms. Of `the match` or a name, it only says more.
            is_new = tree.words[tree.reach[0][head]] in ("a", "an") and syntax.kind(at) is not Kind.EVENT
            return Scope.CIRCUMSTANCE if is_new else ASIDE
        return None if syntax.marker(at) else ASIDE if syntax.is_a_name(head) else Scope.DETAIL
    # In `a plan to close` and `the claim that`, the clause is what the noun holds.
    return Scope.DETAIL if tree.tags[head] in ("NN", "NNS") and not syntax.marker(at) else None


def _afterthought(syntax: Syntax, at: int) -> Scope | None:
    """As in `, the first such case`. With a verb it may be the source."""
    is_a_noun = syntax.tree.tags[at][0] == "N" and not syntax.is_a_predicate(at)
    return Scope.CIRCUMSTANCE if is_a_noun and syntax.is_set_off(at) and at > syntax.tree.heads[at] else None


def _adverbial_clause(syntax: Syntax, at: int) -> Scope | None:
    tree, marker = syntax.tree, syntax.marker(at)
    if tree.relations[at] == "advcl:relcl":
        return ASIDE if syntax.is_set_off(at) else None
    is_tensed = syntax.subject(at) is not None and syntax.kind(at) is not Kind.UNTENSED
    is_an_afterthought = syntax.is_set_off(at) and at > tree.heads[at]
    if is_tensed and marker in ("because", "as", "since") and is_an_afterthought:
        # The comma puts it outside any negation: `Do not book yet, because the date may change`.
        return ASIDE
    if is_tensed and marker == "because":
        return Scope.REASON
    if marker == "after" and is_tensed and tree.tags[at] in ("VBD", "VBN") and syntax.kind(at) is Kind.EVENT:
        return Scope.REASON
    if marker in closed.WHY:
        # Without a subject, `as` gives a role or a source: `as reported`.
        return None if marker == "as" and not is_tensed else Scope.CIRCUMSTANCE
    if marker in ("to", "in", "despite"):
        return Scope.CIRCUMSTANCE
    if marker in ("for", "with", "so"):
        return Scope.DETAIL
    if marker in closed.SUBORDINATORS:
        # `while` before a whole clause is a contrast, and `when` after a progressive brings the news.
        is_a_contrast = marker == "while" and syntax.subject(at) is not None
        return None if is_a_contrast or tree.tags[tree.heads[at]] in ("VBG", "VBP") else Scope.DETAIL
    if (
        marker
        or tree.tags[at] not in ("VBG", "VBN")
        or not syntax.is_set_off(at)
        or syntax.kind(at) is not Kind.UNTENSED
    ):
        return None
    # After a state it gives a result: `, making it cheap to run`. After an order it is one more order.
    is_a_result = is_an_afterthought and tree.tags[at] == "VBG" and syntax.kind(tree.heads[at]) is Kind.STATE
    return Scope.REASON if is_a_result else Scope.CIRCUMSTANCE


def _phrase(syntax: Syntax, at: int) -> Scope | None:
    """A prepositional phrase, or a noun used as an adverb."""
    tree, marker = syntax.tree, syntax.marker(at)
    head = tree.heads[at]
    if tree.tags[head] in ("CD", "$") or _ends_a_range(syntax, at):
        return None
    if marker in closed.EXAMPLES and syntax.is_set_off(at):
        return ASIDE if tree.tags[head] == "NNS" else Scope.DETAIL
    if marker in closed.WHEN and syntax.is_a_day(at):
        return Scope.DAY
    if marker in closed.WHY or marker == "despite":
        return Scope.CIRCUMSTANCE if marker != "as" or tree.words[at] in ("part", "result") else None
    if marker in closed.WHERE_OR_WHEN and syntax.is_a_time(at):
        # `three times a day` and `20 minutes later` are measures.
        is_a_measure = tree.child(at, "nummod") is not None or tree.words[tree.reach[0][at]] in ("a", "an")
        return None if is_a_measure and not marker else Scope.SETTING
    if not marker:
        return None
    is_particular = syntax.is_a_name(at) or (tree.tags[at] == "NN" and tree.child(at, "det", "nmod:poss") is not None)
    if marker in closed.WHERE_OR_WHEN and is_particular:
        return Scope.SETTING
    # `in older patients` says of whom a claim holds.
    is_a_class = marker == "in" and tree.tags[at] == "NNS"
    return Scope.DETAIL if (marker in closed.HOW or marker in closed.WHERE_OR_WHEN) and not is_a_class else None


def _ends_a_range(syntax: Syntax, at: int) -> bool:
    """`from 9 to 5` stays or goes as a whole, and the parse seldom shows that."""
    if syntax.marker(at) not in ("from", "to"):
        return False
    words = syntax.tree.words
    return "from" in words and "to" in words[words.index("from") :]


def _adverb(syntax: Syntax, at: int) -> Scope | None:
    tree = syntax.tree
    word, head = tree.words[at], tree.heads[at]
    if word in closed.DAYS:
        return Scope.DAY
    # `not very good` is not `not good`, and `very few` are not `few`.
    is_governed = any(other in closed.NEGATIONS for other in tree.words[max(at - 3, 0) : at + 2])
    if word not in closed.DISCOURSE or is_governed or len(syntax.span(at)) > 1:
        return Scope.SETTING if word in ("recently", "ago", "earlier", "here") else None
    is_of_degree = not syntax.is_a_predicate(head) or (head == at + 1 and tree.tags[head][0] == "J")
    return Scope.DETAIL if is_of_degree and word not in ("really", "absolutely", "truly") else ASIDE


def _adjective(syntax: Syntax, at: int) -> Scope | None:
    tree = syntax.tree
    head = tree.heads[at]
    if at > head or tree.tags[at] != "JJ" or tree.tags[head] not in ("NN", "NNS") or len(syntax.span(at)) > 1:
        return None
    # After `the` or before a time, it says which one is meant.
    if tree.words[tree.reach[0][head]] not in ("a", "an") or syntax.is_a_time(head) or tree.words[at] in closed.RANKS:
        return None
    return Scope.DETAIL if syntax.facts[at].is_intersective or tree.words[at].endswith("-year-old") else None


def _conjunct(syntax: Syntax, at: int) -> Scope | None:
    """The last of several events. Part of a list of things would pass for all of it."""
    tree = syntax.tree
    joiner, head = tree.child(at, "cc"), tree.heads[at]
    conjuncts = [child for child in tree.children[head] if tree.relations[child] == "conj"]
    if (
        joiner is None
        or tree.words[joiner] != "and"
        or len(conjuncts) > 1
        or tree.child(head, "cc:preconj") is not None
    ):
        return None
    shares_an_object = tree.child(head, "obj", "obl", "xcomp", "ccomp", "aux:pass") is None and at - head <= 2
    are_clauses = syntax.is_a_predicate(at) and syntax.is_a_predicate(head) and syntax.kind(head) is not Kind.UNTENSED
    ends_a_list = "," in tree.words[head : joiner - 1]
    if not are_clauses or shares_an_object or ends_a_list:
        return None
    return Scope.CIRCUMSTANCE if syntax.subject(at) is not None else Scope.DETAIL


def _complementizer(syntax: Syntax, at: int) -> Scope | None:
    """The `that` of `said that it`."""
    tree = syntax.tree
    is_after_its_verb = at > 0 and tree.heads[tree.heads[at]] == at - 1 and syntax.facts[at - 1].lemma in closed.SAYING
    return (
        ASIDE if tree.words[at] == "that" and is_after_its_verb and tree.tags[at + 1] in ("PRP", "DT", "NNP") else None
    )


def _opening_word(syntax: Syntax, at: int) -> Scope | None:
    tree = syntax.tree
    return ASIDE if at == syntax.words[0] and tree.words[at] in ("and", "well", "oh") else None


_RULES = {
    "appos": _apposition,
    **dict.fromkeys(["compound", "nmod:desc"], _description),
    **dict.fromkeys(["acl", "acl:relcl"], _clause_on_a_noun),
    **dict.fromkeys(["advcl", "advcl:relcl"], _adverbial_clause),
    **dict.fromkeys(["obl", "obl:agent", "obl:unmarked", "obl:tmod", "nmod", "nmod:unmarked", "nmod:tmod"], _phrase),
    "advmod": _adverb,
    "amod": _adjective,
    "conj": _conjunct,
    "parataxis": _afterthought,
    "mark": _complementizer,
    "cc": _opening_word,
    "discourse": _opening_word,
}
