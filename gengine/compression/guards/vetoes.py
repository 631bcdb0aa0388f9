"""Why a phrase stays though it has a licence: what is true can still mislead, and a parse can be wrong."""

from collections.abc import Iterator

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.licences import ASIDE
from gengine.compression.guards.scopes import Scope
from gengine.compression.guards.syntax import Syntax

# The compressor's log odds of keeping a phrase, above which it is taken for the point of its sentence.
_THE_POINT = {ASIDE: 3.0, Scope.DAY: 3.0, Scope.REASON: 2.0, Scope.CIRCUMSTANCE: 2.0, Scope.SETTING: 1.5, Scope.DETAIL: 0.5}
_MODIFIERS = frozenset("obl nmod advmod amod acl advcl appos parataxis".split())


def is_vetoed(syntax: Syntax, at: int, licence: Scope, odds: float) -> bool:
    tree = syntax.tree
    rival = tree.rival_relations.get(at)
    return (
        odds > _THE_POINT[licence]
        or _qualifies_the_rest(syntax, at, licence)
        or _leaves_a_modifier_behind(syntax, at, licence)
        or (rival is not None and rival.partition(":")[0] not in _MODIFIERS and tree.relations[at] != "nmod:desc")
        or _gives_the_source(syntax, at)
        or _completes_its_head(syntax, at)
        or _holds_an_antecedent(syntax, at)
    )


def _qualifies_the_rest(syntax: Syntax, at: int, licence: Scope) -> bool:
    tree, span = syntax.tree, syntax.span(at)
    if any(tree.words[n] in closed.CONDITIONS or tree.words[n] in ("according", "but") for n in span):
        return True
    if licence is Scope.REASON:
        return syntax.qualifies(range(span.start, span.start + 1))
    return any(syntax.qualifies(range(n, n + 1)) for n in syntax.clause(at))


def _leaves_a_modifier_behind(syntax: Syntax, at: int, licence: Scope) -> bool:
    """`on condition` must not go and leave its `that`, to whatever the parse attaches that."""
    tree, span = syntax.tree, syntax.span(at)
    following = next((n for n in range(span.stop, len(tree)) if tree.is_word[n]), None)
    if following is None or licence is Scope.DAY or tree.relations[at] in ("mark", "advmod", "cc"):
        return False
    is_relative = tree.tags[following] in ("WDT", "WP", "WP$")
    runs_on = following == span.stop and tree.words[following] in ("that", "of", "than", "or")
    return is_relative or (runs_on and syntax.facts[tree.heads[at]].lemma not in closed.SAYING)


def _gives_the_source(syntax: Syntax, at: int) -> bool:
    """As in `, which police say was stolen`, it may be the source of the rest."""
    tree = syntax.tree
    return syntax.facts[at].lemma in closed.SAYING and tree.child(at, "ccomp", "obj") is None


def _completes_its_head(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    head = tree.heads[at]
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
    return not any(tree.tags[n][0] == "N" for n in range(pronoun) if n not in span)


def in_doubt(syntax: Syntax, licensed: list[bool], scopes: list[Scope], licences: dict[int, Scope]) -> Iterator[int]:
    """The licensed phrases that would be other words, or would lack their licence, under the parser's second choice."""
    tree = syntax.tree
    for at, rival in tree.rival_heads.items():
        if not (tree.is_word[at] and tree.is_word[rival]):
            continue
        chosen, other = set(tree.above(tree.heads[at])), set(tree.above(rival))
        if not licensed[at]:
            yield from chosen ^ other
        elif at in other or licences[at] & ~scopes[rival]:
            yield at
