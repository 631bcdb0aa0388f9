"""A line of several sentences: which has the news, and which others it cannot do without."""

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.syntax import Kind, Syntax

_MOST_PARTICULARS = 3
_PER_PLACE = 0.6


def main_sentence(syntax: Syntax) -> int:
    """The root of the earliest that stands alone, tells of an event and gives names or numbers."""
    tree = syntax.tree

    def news_value(place: int) -> float:
        root, span = tree.sentences[place]
        particulars = sum(
            tree.tags[at] in ("NNP", "CD") and tree.relations[at] not in ("flat", "compound") for at in span
        )
        happens = syntax.kind(root) in (Kind.EVENT, Kind.PLAN) and not syntax.qualifies(range(span.start, root))
        has_words = any(tree.is_word[at] for at in span)
        return (
            2 * happens
            + min(particulars, _MOST_PARTICULARS)
            - 9 * leans(syntax, place)
            - 99 * (not has_words)
            - _PER_PLACE * place
        )

    return tree.sentences[max(range(len(tree.sentences)), key=news_value)].root


def leans(syntax: Syntax, place: int) -> bool:
    """Whether a sentence points back to an earlier one before it names anything of its own."""
    tree, span = syntax.tree, syntax.tree.sentences[place].span
    for at in span if place else ():
        if tree.words[at] in closed.THIRD_PERSON or (
            tree.words[at] in closed.DEMONSTRATIVES and not syntax.is_a_time(tree.heads[at])
        ):
            return True
        if tree.tags[at][0] == "N":
            break
    return False


def needed_sentences(syntax: Syntax, main: int) -> list[int]:
    """The roots of those that take back, limit or attribute the main one, or that such a sentence leans on."""
    tree, is_an_event = syntax.tree, syntax.kind(main) is Kind.EVENT
    needed: list[int] = []
    is_leant_on = False
    for place, (root, span) in reversed(list(enumerate(tree.sentences))):
        # What follows a rule or an offer may be one of its terms: `Minimum spend $50.`
        is_a_term = not is_an_event and root > main and syntax.kind(root) is not Kind.EVENT
        if root < main:
            frames = any(syntax.facts[at].undoes or tree.words[at] in closed.CONDITIONS | closed.HEDGES for at in span)
            qualifies = frames or tree.words[span.stop - 1] == "?" or (not is_an_event and syntax.qualifies(span))
        else:
            qualifies = syntax.qualifies(span)
        attributes = syntax.facts[root].lemma in closed.SAYING and (root < main or tree.child(root, "ccomp") is None)
        # A quotation's words are its speaker's, whichever sentence names him.
        attributes = attributes or any(tree.words[at] in '"“”' for at in span)
        stays = root == main or is_leant_on or is_a_term or qualifies or attributes
        if stays and root != main:
            needed.append(root)
        is_leant_on = stays and leans(syntax, place)
    return needed
