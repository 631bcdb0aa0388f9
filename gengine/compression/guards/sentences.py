"""A line of several sentences: which has the news, and which others it cannot do without."""

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.syntax import Kind, Syntax

_MOST_PARTICULARS = 3
_PER_PLACE = 0.6
_IN_A_NAME = ("flat", "compound")


def main_sentence(syntax: Syntax) -> int:
    """The root of the earliest that stands alone, tells of an event and gives names or numbers."""
    tree = syntax.tree

    def rank(place: int) -> tuple[bool, bool, float]:
        root, span = tree.sentences[place]
        particulars = sum(tree.tags[at] in ("NNP", "CD") and tree.relations[at] not in _IN_A_NAME for at in span)
        happens = syntax.kind(root) in (Kind.EVENT, Kind.PLAN) and not syntax.qualifies(range(span.start, root))
        news_value = 2 * happens + min(particulars, _MOST_PARTICULARS) - _PER_PLACE * place
        return tree.is_word[root], not _leans(syntax, place), news_value

    return tree.sentences[max(range(len(tree.sentences)), key=rank)].root


def sentence_heads(syntax: Syntax, main: int) -> dict[int, int]:
    """By their roots. One that points back hangs from the one before it, and any other from the main one."""
    roots = [root for root, _ in syntax.tree.sentences]
    heads = {root: roots[place - 1] if _leans(syntax, place) else main for place, root in enumerate(roots)}
    return heads | {main: -1}


def _leans(syntax: Syntax, place: int) -> bool:
    """Whether a sentence has a `he` or a `this` that can mean something in an earlier one."""
    tree, (root, span) = syntax.tree, syntax.tree.sentences[place]
    has_a_noun = False
    for at in span if place else ():
        word = tree.words[at]
        if word in closed.THIRD_PERSON and (not has_a_noun or tree.heads[at] == root):
            return True
        if word in closed.DEMONSTRATIVES and not has_a_noun and not syntax.is_a_time(tree.heads[at]):
            return True
        has_a_noun = has_a_noun or tree.tags[at][0] == "N"
    return False


def needed_sentences(syntax: Syntax, main: int) -> list[int]:
    """The roots of those that may take back, limit or attribute the main one, and of those that they lean on."""
    needed: list[int] = []
    is_leant_on = False
    for place, (root, span) in reversed(list(enumerate(syntax.tree.sentences))):
        may_go = _only_sets_the_scene if root < main else _only_tells_more
        stays = root == main or is_leant_on or _attributes(syntax, root, span) or not may_go(syntax, root, span, main)
        if stays and root != main:
            needed.append(root)
        is_leant_on = stays and _leans(syntax, place)
    return needed


def _attributes(syntax: Syntax, root: int, span: range) -> bool:
    """A quotation's words are its speaker's, whichever sentence names him."""
    tree, facts = syntax.tree, syntax.facts
    has_its_own_claim = tree.child(root, "ccomp") is not None
    is_a_source = facts[root].lemma in closed.SAYING and not has_its_own_claim
    is_an_account = any(facts[at].kind == "account" for at in (root, *tree.children[root]))
    return is_a_source or is_an_account or any(tree.words[at] in '"“”' for at in span)


def _only_sets_the_scene(syntax: Syntax, root: int, span: range, main: int) -> bool:
    tree = syntax.tree
    if syntax.kind(root) is Kind.RULE or syntax.facts[root].lemma in closed.SAYING or tree.words[span[-1]] == "?":
        return False
    # An event that follows a negation is no less so for it.
    is_an_event = syntax.kind(main) is Kind.EVENT
    return not any(at in span and not (is_an_event and tree.words[at] in closed.NEGATIONS) for at in syntax.qualifiers)


def _only_tells_more(syntax: Syntax, root: int, span: range, main: int) -> bool:
    """`Just kidding.` and `That is her story.` comment on an event. Whatever follows an offer may be its terms."""
    tree, subject = syntax.tree, syntax.subject(root)
    if subject is None or tree.words[subject] in closed.DEMONSTRATIVES or syntax.qualifies(span):
        return False
    is_a_term = syntax.kind(main) is not Kind.EVENT and syntax.kind(root) is not Kind.EVENT
    return not is_a_term and closed.SEQUELS.isdisjoint(tree.words[span.start : span.stop])
