"""A headline's habits: the present tense, and no articles or idle auxiliaries."""

import re

from gengine.compression.guards.function_words import NEGATIONS, SUBJECTS
from gengine.compression.outline import Outline
from gengine.lm.pack import english_morphology
from gengine.lm.trees import Tree

_BE, _HAVE = frozenset("is are was were be been being am".split()), frozenset(["has", "have", "had"])
_PLURAL_PRONOUNS = frozenset("i we you they both many some most several police people these those".split())
_NEED_AN_ARTICLE = frozenset("few little lot number couple bit same most".split())
_LONG_AGO = re.compile(r"once|ago|formerly|previously|originally|(?:1\d|20)\d\ds?")


def headlinese(outline: Outline) -> dict[int, str]:
    """The tokens that a headline spells otherwise; an empty text leaves one out."""
    tree, quoted = outline.tree, {at for pair in outline.pairs for at in range(*pair)}
    changes = {at: "" for at, unit in enumerate(outline.unit_of) if unit >= 0 and _is_idle_article(tree, at)}
    subject = next(
        (at for at, head in enumerate(outline.heads) if head == outline.root and tree.relations[at] in SUBJECTS), None
    )
    if subject is not None and "?" not in tree.words and not _is_long_past(tree, outline.root):
        changes |= _in_the_present(tree, outline.root, subject)
        for at in tree.children[outline.root]:
            if tree.relations[at] == "conj" and tree.tags[at][0] == "V":
                own = tree.child(at, *SUBJECTS)
                shares_the_tense = own is None and tree.tags[at] == tree.tags[outline.root] and outline.root in changes
                changed = _in_the_present(tree, at, subject if own is None else own, shares_the_tense)
                changes |= changed if "to" not in changed.values() or "to" in changes.values() else {}
            elif tree.relations[at] == "ccomp" and (that := tree.child(at, "mark")) and tree.words[that] == "that":
                changes[that] = ""
    return {at: text for at, text in changes.items() if at not in quoted and not _has_a_clitic(tree, at)}


def _is_long_past(tree: Tree, verb: int) -> bool:
    """Then the present tense would be false."""
    times = (at for at in tree.children[verb] if tree.relations[at].startswith(("obl", "advmod")))
    words = (tree.words[at] for time in times for at in tree.under(time))
    return tree.tags[verb] == "VBD" and any(map(_LONG_AGO.fullmatch, words))


def _has_a_clitic(tree: Tree, at: int) -> bool:
    return "'" in tree.words[at] or (at + 1 < len(tree) and "'" in tree.words[at + 1][:2] and tree.is_word[at + 1])


def _is_idle_article(tree: Tree, at: int) -> bool:
    if tree.words[at] not in ("a", "an", "the") or tree.relations[at] != "det" or at + 1 == len(tree):
        return False
    in_a_name = at > tree.is_word.index(True) and not tree.spans[at].text.islower() and not tree.text.isupper()
    # `$5 a share` means per share.
    is_a_rate = (
        tree.words[at] != "the"
        and at > 0
        and (tree.tags[at - 1] == "CD" or "unmarked" in tree.relations[tree.heads[at]])
    )
    return not (in_a_name or is_a_rate or tree.words[at + 1] in _NEED_AN_ARTICLE or tree.words[at - 1] in NEGATIONS)


def _in_the_present(tree: Tree, verb: int, subject: int, shares_the_tense: bool = False) -> dict[int, str]:
    helpers = [at for at in tree.children[verb] if tree.relations[at] in ("aux", "aux:pass", "cop")]
    words, morphology = [tree.words[at] for at in helpers], english_morphology()
    plural = tree.tags[subject] in ("NNS", "NNPS", "CD") or tree.words[subject] in _PLURAL_PRONOUNS
    plural = (plural or tree.child(subject, "conj") is not None) and tree.words[subject] != "one"

    def present(at: int) -> dict[int, str]:
        lemma = morphology.lemma(tree.words[at], tree.tags[at])
        form = ("are" if plural else "is") if lemma == "be" else lemma if plural else morphology.inflect(lemma, "VBZ")
        return {} if tree.words[subject] == "i" and lemma == "be" else {at: form}

    if any(tree.words[at] in NEGATIONS for at in tree.children[verb]):
        return present(helpers[0]) if words[:1] == ["did"] else {}
    if words[:1] == ["will"]:
        return {helpers[0]: "to"} if tree.tags[subject] != "PRP" else {}
    if not words:
        return present(verb) if tree.tags[verb] == "VBD" or shares_the_tense else {}
    if not (_BE | _HAVE).issuperset(words) or tree.tags[subject] in ("PRP", "EX"):
        return {}
    if _HAVE.issuperset(words):
        return dict.fromkeys(helpers, "") | present(verb)
    if tree.tags[verb][0] in "VJ" or tree.child(verb, "case") is not None:
        return dict.fromkeys(helpers, "")
    return {}
