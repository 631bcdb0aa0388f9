"""Why a phrase stays though it has a licence: what is true can still mislead, and a parse can be wrong."""

from collections.abc import Iterator

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.licences import describes_a_name
from gengine.compression.guards.scopes import Scope, Scopes
from gengine.compression.guards.syntax import Kind, Syntax

_MODIFIERS = frozenset("obl nmod advmod amod acl advcl appos parataxis compound".split())
# These qualify a claim from any distance, so the parser often hangs them on the wrong phrase.
_FAR_REACHING = frozenset("if unless until except provided according but".split())


def is_vetoed(syntax: Syntax, at: int, licence: Scope) -> bool:
    rival = syntax.tree.rival_relations.get(at)
    return (
        _qualifies_the_rest(syntax, at, licence)
        or _leaves_a_modifier_behind(syntax, at, licence)
        or (rival is not None and rival.partition(":")[0] not in _MODIFIERS)
        or _gives_the_source(syntax, at)
        or _completes_its_head(syntax, at)
        or _holds_an_antecedent(syntax, at)
        or _tells_two_apart(syntax, at)
    )


def _qualifies_the_rest(syntax: Syntax, at: int, licence: Scope) -> bool:
    tree, span = syntax.tree, syntax.span(at)
    if not _FAR_REACHING.isdisjoint(tree.words[span.start : span.stop]):
        return True
    if tree.relations[at] == "acl:relcl" and _gives_terms(syntax, at):
        return True
    # A reason may be anything at all. What it takes to qualify its clause comes first: `only because`, `even as`.
    if licence in Scope.REASON and tree.relations[at] == "advcl" and syntax.marker(at):
        return tree.words[span.start] != syntax.marker(at)
    if any(n in syntax.clause(at) for n in syntax.qualifiers if not syntax.facts[n].undoes):
        return True
    # What came first, or was the aim, cannot have undone the event.
    comes_first = syntax.marker(at) in closed.WHY | {"despite", "to"} and licence is Scope.CIRCUMSTANCE
    return not comes_first and (_may_undo(syntax, at) or _tells_the_sequel(syntax, at))


def _gives_terms(syntax: Syntax, relative: int) -> bool:
    """As `which must be signed` does, and in a rule `which is for adults` and `which takes effect in 2028`."""
    tree, kind, noun = syntax.tree, syntax.kind(relative), syntax.tree.heads[relative]
    if kind is Kind.RULE:
        return True
    clause = next((n for n in tree.above(noun) if syntax.is_a_predicate(n)), noun)
    says_who_or_when = any(tree.tags[n] in ("IN", "CD") for n in syntax.span(relative))
    return says_who_or_when and Kind.EVENT not in (kind, syntax.kind(clause)) and not syntax.is_a_name(noun)


def _may_undo(syntax: Syntax, at: int) -> bool:
    """A verb that we do not know may, and so may an unknown adjective before a name."""
    tree, facts, span = syntax.tree, syntax.facts, syntax.span(at)
    if describes_a_name(syntax, at):
        words, doubtful = list(range(syntax.span(tree.heads[at]).start, span.stop)), "J"
    else:
        words, doubtful = [at, *tree.children[at], *(n for n in span if tree.tags[n][0] == "V")], "V"
    # `former` undoes only its own noun, which goes with it.
    words = [n for n in words if tree.words[n] not in ("former", "previous", "past")]
    return any(facts[n].undoes or (facts[n].kind == "unknown" and tree.tags[n][0] == doubtful) for n in words)


def _tells_the_sequel(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    adverbs = (tree.words[n] for n in syntax.span(at) if tree.tags[n][:2] == "RB")
    return any(word in closed.SEQUELS or word == "since" for word in adverbs)


def _leaves_a_modifier_behind(syntax: Syntax, at: int, licence: Scope) -> bool:
    """`on condition` must not go and leave its `that`, to whatever the parse attaches that."""
    tree, span = syntax.tree, syntax.span(at)
    if span.start and at > tree.heads[at] and _is_measured_by(syntax, at, span.start - 1):
        return True
    # `its business in Spain` may be one of several, whatever the parser takes the place to belong to.
    owned = (n for n in tree.children[tree.heads[at]] if tree.child(n, "nmod:poss") is not None)
    if licence is Scope.SETTING and not syntax.is_a_time(at) and span.start - 1 in owned:
        return True
    following = next((n for n in range(span.stop, len(tree)) if tree.is_word[n]), None)
    if following is None or tree.relations[at] == "advmod":
        return False
    tag, word, top = tree.tags[following], tree.words[following], tree.top(following)
    if at < tree.heads[at]:
        # `on the night we visited`: with no comma, a clause may belong to the phrase before it.
        return following == span.stop and tag == "PRP" and tree.relations[at] == "obl"
    if tag in ("WDT", "WP", "WP$") or tree.relations[top] == "acl:relcl":
        return licence is not Scope.DAY
    if following > span.stop:
        describes = tag == "VBN" or tree.relations[top] in ("appos", "acl")
        return describes and tree.relations[top] != "root" and licence in (Scope.SETTING, Scope.DETAIL)
    if word == "and":
        return any(tree.tags[n][0] == "V" for n in span)
    return word in ("that", "of", "than", "or") and syntax.facts[tree.heads[at]].lemma not in closed.SAYING


def _is_measured_by(syntax: Syntax, at: int, word: int) -> bool:
    """As in `late on Monday` and `four weeks after`, which the parser may take for two phrases."""
    if syntax.tree.words[word] in ("early", "late", "earlier", "later", "shortly", "soon", "just", "little"):
        return True
    return syntax.marker(at) in ("after", "since") and syntax.facts[word].is_a_time and not syntax.is_a_day(word)


def _gives_the_source(syntax: Syntax, at: int) -> bool:
    """As `, police say` and `To hear him tell it,` do. `as part of a drill` and `in the last scene` unsay the rest."""
    tree, facts, span = syntax.tree, syntax.facts, syntax.span(at)
    is_within_the_source = any(syntax.marker(n) == "according" for n in tree.above(at)) or (
        facts[at].kind == "account" and facts[tree.heads[at]].lemma in closed.SAYING
    )
    is_a_description = tree.relations[at] in ("appos", "compound", "nmod:desc", "acl:relcl")
    if not (is_within_the_source or is_a_description or tree.words[at] in closed.THIS_TEXT):
        nouns = (n for n in syntax.clause(at) if tree.relations[n] not in ("obj", "compound"))
        if any(facts[n].kind == "account" for n in nouns):
            return True
    if at < tree.heads[at] and tree.relations[at] == "advcl":
        return any(facts[n].lemma in closed.SAYING for n in span)
    return facts[at].lemma in closed.SAYING and tree.child(at, "ccomp", "obj", "xcomp") is None


def _completes_its_head(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    head = tree.heads[at]
    # `expects the plan to save`, `asked him to leave`: the infinitive may be what is expected or asked.
    governs = syntax.facts[head].takes_an_infinitive or syntax.facts[head].is_an_operator
    if syntax.marker(at) == "to" and tree.tags[at] == "VB" and governs:
        return True
    # `at which` opens its clause.
    if tree.tags[at][0] == "W":
        return True
    # `in return for`, `on his way to`: the noun is part of a preposition.
    if tree.relations[at] == "nmod" and at > head and syntax.marker(at) in closed.HOW and not syntax.is_a_name(head):
        return bool(syntax.marker(head)) and tree.child(head, "det") is None and tree.tags[head] == "NN"
    if at < head or syntax.is_set_off(at) or not tree.relations[at].startswith(("obl", "advcl")):
        return False
    if tree.tags[head][0] != "V":
        return tree.tags[head][0] != "N" and tree.reach[0][at] == head + 1
    complements = [n for n in tree.children[head] if tree.relations[n] in ("obj", "xcomp", "ccomp")]
    if complements or syntax.facts[head].lemma in closed.SAYING:
        return False
    phrases = (n for n in tree.children[head] if n > head and tree.relations[n].startswith(("obl", "advcl")))
    first = next((n for n in phrases if not syntax.is_a_day(n)), at)
    if first != at:
        return False
    # `which opened` and `the man found` say nothing by themselves.
    if tree.relations[head].startswith(("acl", "advcl")):
        return True
    is_governed = syntax.marker(at) in closed.HOW and tree.relations[at] != "obl:agent"
    return is_governed or (syntax.facts[head].needs_a_complement and tree.child(head, "aux:pass") is None)


def _holds_an_antecedent(syntax: Syntax, at: int) -> bool:
    """Whether a later `he` or `it` would lose whom it means, or seem to mean someone else."""
    tree, span = syntax.tree, syntax.span(at)
    pronoun = next((n for n in range(span.stop, len(tree)) if tree.words[n] in closed.THIRD_PERSON), None)
    if pronoun is None or syntax.is_a_time(at) or not any(tree.tags[n][0] == "N" for n in span):
        return False
    if tree.relations[at] == "advcl" and syntax.subject(at) is not None:
        return True
    # `he` is likelier to mean a name than `the throne`.
    means_a_name = tree.words[pronoun] in ("he", "him", "his", "she", "her") and any(map(syntax.is_a_name, span))
    return not any(tree.tags[n].startswith("NNP" if means_a_name else "N") for n in range(pronoun) if n not in span)


def _tells_two_apart(syntax: Syntax, at: int) -> bool:
    """As in `a message with a price, or a message with a link`."""
    tree, noun = syntax.tree, syntax.tree.heads[at]
    return tree.tags[noun] in ("NN", "NNS") and not syntax.is_set_off(at) and tree.words.count(tree.words[noun]) > 1


def in_doubt(syntax: Syntax, scopes: Scopes, licences: dict[int, Scope]) -> Iterator[int]:
    """The phrases that would be other words, or would lack their licence, under the parser's second choice."""
    tree = syntax.tree
    for at, rival in tree.rival_heads.items():
        if tree.is_word[at] and tree.is_word[rival]:
            chosen, other = set(tree.above(tree.heads[at])), set(tree.above(rival))
            if at not in licences:
                # What stands before a name's description goes with it, whichever of the two it belongs to.
                yield from (node for node in chosen ^ other if not (at < node and describes_a_name(syntax, node)))
            elif at in other or licences[at] not in scopes[rival]:
                yield from (at, *(chosen - other))
