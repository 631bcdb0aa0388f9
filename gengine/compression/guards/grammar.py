"""What grammar alone forbids to cut, and the neighbours that stay or go together whatever the parse says."""

from collections.abc import Iterator
from itertools import pairwise

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.licences import describes_a_name
from gengine.compression.guards.syntax import Syntax
from gengine.lm.syntax.trees import NEXT_SENTENCE, Tree

_REQUIRED = frozenset(closed.SUBJECTS + closed.AUXILIARIES) | frozenset(
    "det det:predet case mark compound:prt fixed flat goeswith obj iobj xcomp ccomp nmod:poss cc cc:preconj".split()
)
_INSIDE_A_WORD = ("", "/", "-", ".", "'", "’", ":", "–")
_PAIRS = {"(": ")", "[": "]", "{": "}", "“": "”", "‘": "’", "``": "''", "«": "»", '"': '"', "'": "'", "`": "' `"}


def is_required(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    relation, head = tree.relations[at], tree.heads[at]
    if relation in _REQUIRED or tree.tags[at][0] == "W" or tree.words[at] in closed.NEGATIONS:
        return True
    if relation == "conj":
        return syntax.marker(head) == "between" or tree.child(head, "cc:preconj") is not None
    # `which opened` and `the man found` say nothing by themselves.
    if relation == "obl" and tree.relations[head].startswith("acl") and tree.reach[0][at] == head + 1:
        return True
    # `one of them`, `most of the town`.
    return relation == "nmod" and syntax.marker(at) == "of" and tree.tags[head][0] != "N"


def parts_of_one_word(syntax: Syntax) -> Iterator[tuple[int, int]]:
    """As in `isn't`, `$4.5` and `and/or`."""
    tree = syntax.tree
    for at, following in pairwise(syntax.words):
        between = tree.text[tree.spans[at].end : tree.spans[following].start]
        is_a_stop = between == "." and tree.relations[tree.top(following)] == NEXT_SENTENCE
        if (between in _INSIDE_A_WORD and not is_a_stop) or tree.words[following] in ("n't", "'s"):
            yield at, following


def runs_of_numbers(syntax: Syntax) -> Iterator[tuple[int, int]]:
    """A score, a date or an amount is one thing: `4-6, 6-2`, `May 3, 2021`, `5 per cent`."""
    words = syntax.tree.words
    is_numeric = [word[0].isdigit() or word in closed.MAGNITUDES or word in closed.MONTHS for word in words]
    for at, following in pairwise(syntax.words):
        if is_numeric[at] and is_numeric[following]:
            yield at, following


def parts_of_names(syntax: Syntax) -> Iterator[tuple[int, int]]:
    """`River Wend`, but not the title in `Mayor Ann Lee`, nor the day in `in Leeds Monday`."""
    for at in syntax.words[:-1]:
        are_names = syntax.is_a_name(at) and syntax.is_a_name(at + 1)
        if are_names and not (syntax.is_a_time(at) or syntax.is_a_time(at + 1) or describes_a_name(syntax, at)):
            yield at, at + 1


def tie(heads: list[int], bound: list[bool], first: int, second: int) -> None:
    """Make two words stay or go together."""
    left, right = _path(heads, first), _path(heads, second)
    left, right = [at for at in left if at not in right], [at for at in right if at not in left]
    # Two phrases with one head can still go as a pair, if one hangs from the other.
    stays = bound[left[-1]] or bound[right[-1]] if left and right else True
    for at in left + right:
        bound[at] = True
    if left and right:
        heads[left[-1]], bound[right[-1]] = right[-1], stays


def _path(heads: list[int], at: int) -> list[int]:
    path = [at]
    while heads[path[-1]] >= 0:
        path.append(heads[path[-1]])
    return path


def paired_marks(tree: Tree) -> Iterator[tuple[int, int]]:
    """The places of each opening and closing quote or bracket."""
    opened: list[int] = []
    for at, word in ((at, span.text) for at, span in enumerate(tree.spans) if not tree.is_word[at]):
        start = tree.spans[at].start
        # A stray quote inside brackets must not keep them from closing.
        matching = [other for other in opened if word in ")]”" and word == _PAIRS[tree.spans[other].text]]
        if matching:
            del opened[opened.index(matching[-1]) + 1 :]
        if opened and word in _PAIRS[tree.spans[opened[-1]].text].split():
            yield opened.pop(), at
        elif word in _PAIRS and (word != "'" or not tree.text[start - 1 : start].isalnum()):
            opened.append(at)
