"""The clauses that may stand in place of their whole sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.syntax import Syntax


class Root(NamedTuple):
    clause: int
    speaker: int | None = None
    """The name that takes the place of the clause's `it`."""


def any_clauses(syntax: Syntax, top: int) -> Iterator[Root]:
    """Each that is a sentence by grammar alone."""
    tree = syntax.tree
    for at in tree.under(top)[1:]:
        if _is_a_sentence(syntax, at) and tree.tags[tree.reach[0][at]][0] != "W":
            yield Root(at, _speaker(syntax, at))


def asserted_clauses(syntax: Syntax, top: int) -> Iterator[Root]:
    """Each that has no source to lose, because the writer himself vouches for it."""
    tree = syntax.tree
    for at in tree.under(top)[1:]:
        if tree.relations[at] != "ccomp" or not _is_a_sentence(syntax, at) or syntax.marker(at) not in ("", "that"):
            continue
        span, whole = syntax.span(at), syntax.span(top)
        frame = range(whole.start, span.start)
        if span.stop < whole.stop or syntax.qualifies(frame) or "?" in tree.words:
            continue
        if _is_the_writers(syntax, at, frame):
            yield Root(at)


def _is_a_sentence(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    has_a_tense = tree.tags[at] in closed.FINITE or tree.child(at, *closed.AUXILIARIES) is not None
    is_a_bare_report = (
        syntax.facts[at].lemma in closed.SAYING and tree.child(at, "ccomp", "obj", "xcomp", "aux:pass") is None
    )
    return syntax.subject(at) is not None and has_a_tense and not is_a_bare_report


def _is_the_writers(syntax: Syntax, at: int, frame: range) -> bool:
    """As after `please note that` or `I am writing to let you know that`."""
    tree = syntax.tree
    verb = tree.heads[at]
    parties = (n for n in frame if tree.relations[n] in ("obj", "iobj", "obl", *closed.SUBJECTS))
    is_between_us = all(tree.words[n] in closed.THIS_TEXT | {"i", "we", "you", "this"} for n in parties)
    is_now = not any(tree.tags[n] in ("VBD", "MD") for n in frame) and tree.tags[verb] in ("VB", "VBP")
    subject = syntax.subject(verb)
    is_theirs = subject is not None and tree.words[subject] == "you" and tree.tags[verb] == "VBP"
    return not is_theirs and syntax.facts[verb].lemma in closed.INFORMING and is_between_us and is_now


def _speaker(syntax: Syntax, at: int) -> int | None:
    """`Acme` in `Acme said it will close`."""
    tree = syntax.tree
    pronoun, speaker = syntax.subject(at), syntax.subject(tree.heads[at])
    if pronoun is None or speaker is None or tree.words[pronoun] != "it" or not speaker < pronoun < at:
        return None
    opens = all(tree.relations[n] in ("mark", "punct") for n in tree.children[at] if n < pronoun)
    acts = tree.tags[at][0] == "V" and tree.relations[pronoun] == "nsubj" and "'" not in tree.words[pronoun + 1]
    return speaker if opens and acts and tree.tags[speaker] in ("NNP", "NNPS", "NN") else None
