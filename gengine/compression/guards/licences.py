"""The phrases that may go, each by the scope that it needs. Whatever is not named here stays."""

from collections.abc import Iterator
from itertools import zip_longest

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.lexicon import english_lexicon
from gengine.compression.guards.scopes import Scope
from gengine.compression.guards.syntax import Kind, Syntax

ASIDE = Scope.CLOSED
"""An aside makes a claim of its own, so it needs no scope."""
_STUMBLED_ON = ("DT", "IN", "PRP", "TO", "CC")


def licences_of(syntax: Syntax) -> dict[int, Scope]:
    """For each phrase that may ever go, what the scope of its head must allow."""
    tree, found, has_brackets = syntax.tree, {}, "(" in syntax.tree.words
    for at in syntax.words:
        if rule := _RULES.get(tree.relations[at]):
            need = _bracket(syntax, at) if has_brackets and syntax.is_bracketed(at) else rule(syntax, at)
            if need is not None:
                found[at] = need
    return found


def disfluencies(syntax: Syntax) -> Iterator[int]:
    """Each `uh`, and the first of `the the`. They say nothing, so they need no licence."""
    tree = syntax.tree
    for at, (word, following) in enumerate(zip_longest(tree.words, tree.words[1:])):
        # `ER` and `5 mm` are no fillers, and `turn it on on Monday` is no slip.
        is_a_filler = word in closed.FILLERS and tree.tags[at] == "UH"
        is_said_twice = word == following and word not in ("that", "no") and tree.tags[at] in _STUMBLED_ON
        if (is_a_filler or is_said_twice) and tree.heads[at] >= 0 and len(syntax.span(at)) == 1:
            yield at


def _bracket(syntax: Syntax, at: int) -> Scope | None:
    """In a rule it may hold a term, so there only a name's abbreviation goes. With a verb, it is a comment."""
    span = syntax.span(at)
    if any(syntax.tree.tags[n][0] == "V" for n in span):
        return None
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
    if syntax.is_a_name(head) and syntax.is_a_name(at) and tree.child(at, "det", "nmod:poss") is None:
        return Scope.SETTING
    # With no name on either side, or after a place, it comments on the claim: `, an artefact of a loose cable`.
    is_after_a_place = syntax.marker(head) in closed.WHERE_OR_WHEN - {""} and not syntax.is_a_name(at)
    return ASIDE if (syntax.is_a_name(head) or syntax.is_a_name(at)) and not is_after_a_place else None


def _clause_on_a_noun(syntax: Syntax, at: int) -> Scope | None:
    tree = syntax.tree
    head, first = tree.heads[at], tree.reach[0][at]
    is_relative = any(
        tree.tags[n][0] == "W" and tree.words[n] not in ("that", "when") for n in range(first, min(first + 3, at + 1))
    )
    # A name needs no clause to say which one is meant.
    if syntax.is_set_off(at) or (is_relative and syntax.is_a_name(head) and tree.child(head, "det") is None):
        if not is_relative:
            return None if syntax.marker(at) else Scope.CIRCUMSTANCE
        # Of `a match` or `patients` in a rule, it may give the terms. Of `the match` or a name, it only says more.
        determiner = tree.child(head, "det", "nmod:poss")
        is_known = syntax.is_a_name(head) or (determiner is not None and tree.words[determiner] not in ("a", "an"))
        return None if tree.words[first] == "after" else ASIDE if is_known else Scope.CIRCUMSTANCE
    # In `a plan to close` and `the claim that`, the clause is what the noun holds.
    return Scope.DETAIL if tree.tags[head] in ("NN", "NNS") and not syntax.marker(at) else None


def _adverbial_clause(syntax: Syntax, at: int) -> Scope | None:
    tree, marker = syntax.tree, syntax.marker(at)
    if tree.relations[at] == "advcl:relcl":
        return ASIDE if syntax.is_set_off(at) and tree.words[tree.reach[0][at]] == "which" else None
    is_tensed = syntax.subject(at) is not None and syntax.kind(at) is not Kind.UNTENSED
    is_an_afterthought = syntax.is_set_off(at) and at > tree.heads[at]
    # `as did the others` and `as rumour has it` give no reason.
    if marker == "as" and (syntax.facts[at].lemma in ("do", "have") or tree.words[at] in ("do", "did", "does", "has")):
        return None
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
    if marker in ("to", "despite"):
        return Scope.CIRCUMSTANCE
    if marker in ("for", "with", "so"):
        return Scope.DETAIL
    if marker in closed.SUBORDINATORS:
        # `while` before a whole clause is a contrast, and `when` after a progressive brings the news.
        is_a_contrast = marker == "while" and syntax.subject(at) is not None
        return None if is_a_contrast or tree.tags[tree.heads[at]] in ("VBG", "VBP") else Scope.DETAIL
    return None if marker else _participle(syntax, at)


def _participle(syntax: Syntax, at: int) -> Scope | None:
    tree, main = syntax.tree, syntax.kind(syntax.tree.heads[at])
    if tree.tags[at] not in ("VBG", "VBN") or not syntax.is_set_off(at) or syntax.kind(at) is not Kind.UNTENSED:
        return None
    # `weather allowing` is a condition, and `judging by the prices` a source.
    if syntax.subject(at) is not None or (tree.tags[at] == "VBG" and tree.words[at + 1 : at + 2] == ["by"]):
        return None
    if main in (Kind.EVENT, Kind.UNTENSED):
        return Scope.CIRCUMSTANCE
    # After a state it gives a result: `, making it cheap`. With a number, or anywhere else, it may give terms.
    has_a_number = any(tree.tags[n] == "CD" for n in syntax.span(at))
    is_a_result = main is not Kind.RULE and at > tree.heads[at] and tree.tags[at] == "VBG" and not has_a_number
    return Scope.REASON if is_a_result else None


def _phrase(syntax: Syntax, at: int) -> Scope | None:
    """A prepositional phrase, or a noun used as an adverb."""
    tree, marker, facts = syntax.tree, syntax.marker(at), syntax.facts[at]
    head = tree.heads[at]
    is_in_a_name = (
        syntax.is_a_name(head)
        and syntax.is_a_name(at)
        and marker not in ("in", "near", "from")
        and not syntax.is_a_time(at)
    )
    if tree.tags[head] in ("CD", "$") or is_in_a_name or _ends_a_range(syntax, at):
        return None
    if marker in closed.EXAMPLES and syntax.is_set_off(at):
        return ASIDE if tree.tags[head] == "NNS" else Scope.DETAIL
    if at < head and tree.words[at] in closed.THIS_TEXT and tree.words[tree.reach[0][at] : at] == ["in", "this"]:
        # `In this study, coffee helped` limits a finding. `In this study, we` does not.
        subject = syntax.subject(head)
        return ASIDE if subject is not None and tree.words[subject] in ("we", "i") else None
    if marker in closed.WHEN and syntax.is_a_day(at):
        return Scope.DAY
    if marker in closed.WHY or marker == "despite":
        # `after 200 cycles` is a measure, and `patients after surgery` says which.
        if syntax.is_a_time(at) or tree.child(at, "nummod") is not None or tree.relations[at] == "nmod":
            return None
        return Scope.CIRCUMSTANCE if marker != "as" or tree.words[at] in ("part", "result") else None
    if marker in closed.WHERE_OR_WHEN and syntax.is_a_time(at):
        opener = tree.words[tree.reach[0][at]]
        # `three times a day` and `in 20 minutes` are measures.
        counts = tree.child(at, "nummod") is not None or opener in ("a", "an")
        # `31,000 requests` means nothing without its period.
        others = (n for n in syntax.clause(head) if n not in syntax.span(at))
        is_a_period = any(tree.tags[n] == "CD" and not syntax.is_a_time(n) for n in others)
        recurs = opener in closed.QUANTIFIERS
        # With no preposition, `the third day` may be an object, where `last week` is not.
        may_be_an_object = not marker and opener not in ("this", "last", "next", "that", "earlier")
        return None if counts or is_a_period or recurs or may_be_an_object else Scope.SETTING
    if marker == "in" and facts.kind == "account" and syntax.facts[head].lemma in ("say", "tell", "write", "announce"):
        return Scope.DETAIL
    # `in Leeds` and `at the meeting` are real. `in part`, `in her telling` and `for new customers` limit the claim.
    if syntax.is_a_name(at) and marker in closed.HOW and not syntax.is_a_time(at):
        return Scope.DETAIL
    # `its business in Spain` is not all of its business, where `a hospital in Leeds` is a hospital.
    if tree.relations[at] == "nmod" and syntax.facts[head].kind != "place":
        return None
    is_a_place = facts.kind == "place" and (tree.tags[at] == "NN" or tree.child(at, "det") is not None)
    is_real = is_a_place or (syntax.is_a_name(at) and marker != "on")
    return Scope.SETTING if is_real and marker and marker in closed.WHERE_OR_WHEN else None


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
        return Scope.SETTING if word == "recently" else None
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
    is_plain = syntax.facts[at].is_intersective and not english_lexicon().is_a_term(
        syntax.facts[at], syntax.facts[head]
    )
    return Scope.DETAIL if is_plain or tree.words[at].endswith("-year-old") else None


def _conjunct(syntax: Syntax, at: int) -> Scope | None:
    """The last of several events. Part of a list of things would pass for all of it."""
    tree = syntax.tree
    joiner, head = tree.child(at, "cc"), tree.heads[at]
    if joiner is None or tree.words[joiner] != "and" or tree.child(head, "cc:preconj") is not None:
        return None
    are_clauses = syntax.is_a_predicate(at) and syntax.is_a_predicate(head) and syntax.kind(head) is not Kind.UNTENSED
    shares_an_object = tree.child(head, "obj", "obl", "xcomp", "ccomp", "aux:pass") is None and at - head <= 2
    is_in_a_list = (
        "," in tree.words[head : joiner - 1] or [tree.relations[n] for n in tree.children[head]].count("conj") > 1
    )
    if not are_clauses or shares_an_object or is_in_a_list:
        return None
    # What is done next to the same person or thing may undo the first deed: `and freed him`, `and was pardoned`.
    objects = (n for n in syntax.span(at) if tree.relations[n] != "nmod:poss")
    if tree.child(at, "aux:pass", "cop") is not None or any(tree.words[n] in closed.THIRD_PERSON for n in objects):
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
    "mark": _complementizer,
    "cc": _opening_word,
    "discourse": _opening_word,
}
