"""A headline's habits: the present tense, and no articles or idle auxiliaries."""

import re

from gengine.compression.guards.function_words import ARTICLES, AUXILIARIES, NEGATIONS, SUBJECTS
from gengine.compression.guards.syntax import Kind, Syntax
from gengine.compression.outline import Outline
from gengine.lm.pack import english_morphology
from gengine.lm.trees import Tree

_PLURAL_WORDS = frozenset("they both many some most several police people staff these those".split())
_NEED_AN_ARTICLE = frozenset("few little lot number couple bit same most other more less while".split())
_SAYS_WHEN = re.compile(
    r"once|ago|formerly|previously|originally|yesterday|last|earlier|since|past|ever|century|(?:1\d|20)\d\ds?"
)


def headlinese(outline: Outline) -> dict[int, str]:
    """The tokens that a headline spells otherwise; an empty text leaves one out."""
    syntax, tree = outline.syntax, outline.tree
    quoted = {at for pair in outline.pairs for at in range(*pair)}
    changes = {at: "" for at, unit in enumerate(outline.unit_of) if unit >= 0 and _is_idle_article(syntax, at)}
    subject = next(
        (at for at, head in enumerate(outline.heads) if head == outline.root and tree.relations[at] in SUBJECTS), None
    )
    if subject is not None and "?" not in tree.words:
        changes |= _retensed(syntax, outline.root, subject)
        # A claim that comes before its source is the headline's main clause.
        for at in tree.children[outline.root]:
            is_the_other_half = tree.relations[at] == ("ccomp" if at < outline.root else "parataxis")
            if is_the_other_half and at not in quoted and (own := syntax.subject(at)) is not None:
                changes |= _retensed(syntax, at, own)
    return {at: text for at, text in changes.items() if at not in quoted and not _has_a_clitic(tree, at)}


def _retensed(syntax: Syntax, verb: int, subject: int) -> dict[int, str]:
    """A clause and those joined to it change together, or not at all."""
    tree = syntax.tree
    if tree.tags[subject] in ("PRP", "EX") or _is_tied_to_the_past(syntax, verb):
        return {}
    changes = _in_the_present(syntax, verb, subject)
    for at in tree.children[verb] if changes else ():
        if tree.relations[at] == "conj" and syntax.is_a_predicate(at):
            own = syntax.subject(at)
            if own is None and tree.tags[at] == tree.tags[verb] and tree.child(at, *AUXILIARIES) is None:
                changes |= _present_form(tree, at, _is_plural(tree, verb, subject)) if verb in changes else {}
            elif own is not None and tree.tags[own] == "PRP":
                return {}
            elif changed := _in_the_present(syntax, at, subject if own is None else own):
                changes |= changed
            else:
                return {}
    return changes


def _is_tied_to_the_past(syntax: Syntax, verb: int) -> bool:
    """By a date, or by a clause in the past that would be left at odds with it."""
    tree = syntax.tree
    clauses = (at for at in tree.children[verb] if tree.relations[at] == "advcl")
    alongside = (at for at in clauses if syntax.marker(at) not in ("after", "because"))
    if any(tree.tags[n] == "VBD" for at in alongside for n in (at, *tree.children[at])):
        return True
    is_dated = any(_SAYS_WHEN.fullmatch(tree.words[at]) for at in syntax.clause(verb))
    return is_dated and syntax.kind(verb) is not Kind.PLAN


def _has_a_clitic(tree: Tree, at: int) -> bool:
    return "'" in tree.words[at] or (at + 1 < len(tree) and "'" in tree.words[at + 1][:2] and tree.is_word[at + 1])


def _is_idle_article(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    noun = tree.heads[at]
    if (
        tree.words[at] not in ARTICLES
        or tree.relations[at] != "det"
        or at + 1 == len(tree)
        or tree.tags[noun][0] != "N"
    ):
        return False
    in_a_name = (
        any(tree.is_word[tree.sentence_of(at).span.start : at])
        and not tree.spans[at].text.islower()
        and not tree.text.isupper()
    )
    # In `$5 a share`, `for a week` and `half a mile`, it is a number.
    counts = tree.words[at] != "the" and (
        syntax.is_a_time(noun)
        or "unmarked" in tree.relations[noun]
        or at + 1 in syntax.ranking
        or (at > 0 and (tree.tags[at - 1] in ("CD", "PDT", "RB") or tree.words[at - 1] in ("by", "than")))
    )
    # `the way he did it` cannot be read without it.
    has_a_clause = any(
        tree.relations[n] == "acl:relcl" and tree.tags[tree.reach[0][n]][0] != "W" for n in tree.children[noun]
    )
    return not (
        in_a_name or counts or has_a_clause or tree.words[at + 1] in _NEED_AN_ARTICLE or tree.words[at - 1] in NEGATIONS
    )


def _in_the_present(syntax: Syntax, verb: int, subject: int) -> dict[int, str]:
    tree = syntax.tree
    helpers = [at for at in tree.children[verb] if tree.relations[at] in AUXILIARIES]
    words, plural = [tree.words[at] for at in helpers], _is_plural(tree, verb, subject)
    if any(tree.words[at] in NEGATIONS for at in (*tree.children[verb], *tree.children[subject])):
        return _present_form(tree, helpers[0], plural) if words == ["did"] else {}
    if not words:
        return _present_form(tree, verb, plural) if syntax.kind(verb) is Kind.EVENT else {}
    # After a clause on the subject, a bare participle or infinitive would seem to belong to that clause.
    is_plain = not any(tree.tags[at][0] == "V" for at in syntax.span(subject)) or syntax.is_set_off(
        syntax.span(subject)[-1]
    )
    if words[0] == "will":
        return {helpers[0]: "to"} if is_plain and tree.tags[subject] != "PRP" else {}
    if words in (["has"], ["have"]):
        return {helpers[0]: ""} | _present_form(tree, verb, plural)
    # `Firm paid $2m` would turn `The firm was paid $2m` round.
    is_passive = tree.child(verb, "aux:pass") is not None and tree.child(verb, "obj", "iobj", "xcomp", "ccomp") is None
    is_idle = words[0] in ("was", "were", "has", "have") and is_passive and "being" not in words
    is_idle = is_idle or (words in (["is"], ["are"]) and tree.tags[verb] in ("JJ", "VBG"))
    return dict.fromkeys(helpers, "") if is_idle and is_plain and tree.tags[subject] != "PRP" else {}


def _is_plural(tree: Tree, verb: int, subject: int) -> bool:
    if (helper := tree.child(verb, "aux")) is not None and tree.words[helper] in ("has", "have"):
        return tree.words[helper] == "have"
    is_many = tree.tags[subject] in ("NNS", "NNPS", "CD") or tree.words[subject] in _PLURAL_WORDS | {"i", "we", "you"}
    return (is_many or tree.child(subject, "conj") is not None) and tree.words[subject] != "one"


def _present_form(tree: Tree, verb: int, plural: bool) -> dict[int, str]:
    morphology = english_morphology()
    lemma = morphology.lemma(tree.words[verb], tree.tags[verb])
    return {verb: lemma if plural else morphology.inflect(lemma, "VBZ")}
