"""A headline's habits: the present tense, and no articles or idle auxiliaries."""

import re
from itertools import takewhile

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.lexicon import english_lexicon
from gengine.compression.guards.syntax import Kind, Syntax
from gengine.compression.outline import Outline
from gengine.lm.pack.pack import english_morphology
from gengine.lm.pack.tables import NO_LEXEME
from gengine.lm.syntax.trees import NEXT_SENTENCE, Tree

_PLURAL_WORDS = frozenset("both many some most several police people staff these those".split())
_NEED_AN_ARTICLE = frozenset("few little lot number couple bit same most other more less while way".split())
_PERSONAL = frozenset("i me my we us our you your".split())
_SAYS_WHEN = re.compile(
    r"once|ago|formerly|previously|originally|initially|yesterday|last|earlier|later|since|until|past|ever|never|always|just"
    r"|century|ad|bc|(?:1\d|20)\d\ds?"
)


def headlinese(outline: Outline) -> dict[int, str]:
    """The tokens that a headline spells otherwise; an empty text leaves one out."""
    syntax, tree = outline.syntax, outline.tree
    quoted = {at for pair in outline.pairs for at in range(*pair)}
    words = [at for at, unit in enumerate(outline.unit_of) if unit >= 0 and at not in quoted]
    subject = next(
        (at for at in words if outline.heads[at] == outline.root and tree.relations[at] in closed.SUBJECTS), None
    )
    # What people say of themselves does not read as news.
    if any(tree.words[at] in _PERSONAL and tree.tags[at][:3] == "PRP" for at in words):
        return {}
    changes = {at: "" for at in words if _is_idle_article(syntax, at)}
    if subject is not None and "?" not in tree.words:
        changes |= _retensed(syntax, outline.root, subject)
        # A claim that comes before its source is the headline's main clause.
        for at in tree.children[outline.root]:
            is_the_other_half = tree.relations[at] == ("ccomp" if at < outline.root else "parataxis")
            if is_the_other_half and (own := syntax.subject(at)) is not None:
                changes |= _retensed(syntax, at, own)
    return {at: text for at, text in changes.items() if at not in quoted and not _has_a_clitic(tree, at)}


def _has_a_clitic(tree: Tree, at: int) -> bool:
    return "'" in tree.words[at] or (at + 1 < len(tree) and "'" in tree.words[at + 1][:2] and tree.is_word[at + 1])


def _is_idle_article(syntax: Syntax, at: int) -> bool:
    tree = syntax.tree
    noun = tree.heads[at]
    if tree.words[at] not in closed.ARTICLES or tree.relations[at] != "det" or noun < at or tree.tags[noun][0] != "N":
        return False
    opens = not any(tree.is_word[tree.sentence_of(at).span.start : at])
    in_a_name = not (opens or tree.spans[at].text.islower() or tree.text.isupper())
    # `$5 a share`, `at least a point`, `half the orchard`, `most of the features`.
    before = at - 2 if at > 1 and tree.words[at - 1] == "of" else at - 1
    follows_a_quantity = not opens and (
        tree.tags[before] in ("CD", "PDT", "DT", "RB", "JJS", "RBS", "PRP")
        or tree.words[before] in ("half", "than", "bit", "times")
    )
    # `a hundred`, `for a week`, `by a third`.
    counts = tree.tags[at + 1] == "CD" or "unmarked" in tree.relations[noun] or syntax.is_a_time(noun)
    counts = counts or (
        tree.words[at] != "the" and (at + 1 in syntax.ranking or tree.words[at - 1] in ("by", "of", "and"))
    )
    # `the way he did it` and `have a cold` cannot be read without it.
    has_a_clause = any(
        tree.relations[n] == "acl:relcl" and tree.tags[tree.reach[0][n]][0] != "W" for n in tree.children[noun]
    )
    is_an_idiom = not opens and syntax.facts[at - 1].lemma in ("have", "be")
    return not (
        in_a_name
        or follows_a_quantity
        or counts
        or has_a_clause
        or is_an_idiom
        or tree.words[at + 1] in _NEED_AN_ARTICLE
    )


def _retensed(syntax: Syntax, verb: int, subject: int) -> dict[int, str]:
    """A clause and those joined to it change together, or not at all."""
    tree = syntax.tree
    if verb in tree.rival_heads and tree.relations[verb] == "root":
        return {}
    changes = _in_the_present(syntax, verb, subject)
    joined = [at for at in tree.children[verb] if tree.relations[at] == "conj" and syntax.is_a_predicate(at)]
    for at in joined if changes else ():
        own = syntax.subject(at)
        if own is None and tree.tags[at] == tree.tags[verb] and tree.child(at, *closed.AUXILIARIES) is None:
            if verb in changes:
                present = _present_form(tree, at, _is_plural(tree, verb, subject))
                if not present:
                    return {}
                changes |= present
        elif own is not None and (changed := _in_the_present(syntax, at, own)):
            changes |= changed
        else:
            return {}
    return {} if _is_tied_to_its_time(syntax, verb, changes) else changes


def _is_tied_to_its_time(syntax: Syntax, verb: int, changes: dict[int, str]) -> bool:
    """By a date, or by another verb that would be left at odds with it."""
    tree = syntax.tree
    if syntax.kind(verb) is Kind.PLAN:
        return any(tree.words[at] in closed.CONDITIONS | {"will"} and at not in changes for at in syntax.span(verb))

    def keeps_its_own_time(at: int) -> bool:
        is_reported = tree.relations[at] == "ccomp" and syntax.facts[tree.heads[at]].lemma in closed.SAYING
        is_earlier = syntax.marker(at) in ("after", "because") or tree.relations[at] == "acl:relcl"
        return is_reported or is_earlier or tree.relations[at] in ("parataxis", NEXT_SENTENCE)

    left = (at for at in syntax.span(verb) if tree.tags[at] in ("VBD", "MD") and at not in changes)
    if any(not any(map(keeps_its_own_time, takewhile(lambda n: n != verb, tree.above(at)))) for at in left):
        return True
    clause = syntax.clause(verb)
    lasts = any(syntax.marker(at) == "for" and syntax.is_a_time(at) for at in clause)
    return lasts or any(_SAYS_WHEN.fullmatch(tree.words[at]) for at in clause)


def _in_the_present(syntax: Syntax, verb: int, subject: int) -> dict[int, str]:
    tree = syntax.tree
    if tree.tags[subject] in ("PRP", "EX"):
        return {}
    helpers = [at for at in tree.children[verb] if tree.relations[at] in closed.AUXILIARIES]
    words, plural = [tree.words[at] for at in helpers], _is_plural(tree, verb, subject)
    if any(tree.words[at] in closed.NEGATIONS for at in (*tree.children[verb], *tree.children[subject])):
        return {helpers[0]: "do" if plural else "does"} if words == ["did"] and syntax.kind(verb) is Kind.EVENT else {}
    if not words:
        # `Yields increased with nitrogen` tells of one trial, but `Yields increase with nitrogen` is a law.
        is_a_law = tree.tags[subject] == "NNS" and tree.child(verb, "obj", "ccomp", "xcomp") is None
        is_an_event = syntax.kind(verb) is Kind.EVENT and tree.tags[verb] == "VBD"
        is_english = (
            syntax.is_a_name(subject) or tree.tags[subject] == "CD" or syntax.facts[subject].lexeme != NO_LEXEME
        )
        return _present_form(tree, verb, plural) if is_an_event and is_english and not is_a_law else {}
    if words in (["has"], ["have"]):
        present = _present_form(tree, verb, plural) if syntax.kind(verb) is Kind.EVENT else {}
        return {helpers[0]: ""} | present if present else {}
    # After a clause on the subject, a bare participle or infinitive would seem to belong to that clause.
    clauses = (at for at in tree.children[subject] if tree.relations[at].startswith("acl"))
    if not all(map(syntax.is_set_off, clauses)):
        return {}
    if words[0] == "will":
        is_particular = syntax.is_a_name(subject) or tree.child(subject, "det") is not None
        return {helpers[0]: "to"} if syntax.kind(verb) is Kind.PLAN and is_particular else {}
    # `Firm paid $2m` would turn `The firm was paid $2m` round.
    is_passive = tree.child(verb, "aux:pass") is not None and tree.child(verb, "obj", "iobj", "xcomp", "ccomp") is None
    is_idle = words[0] in ("was", "were", "has", "have") and is_passive and "being" not in words
    is_idle = is_idle or (words in (["is"], ["are"]) and tree.tags[verb] in ("JJ", "VBG"))
    return dict.fromkeys(helpers, "") if is_idle else {}


def _is_plural(tree: Tree, verb: int, subject: int) -> bool:
    if (helper := tree.child(verb, "aux")) is not None and tree.words[helper] in ("has", "have"):
        return tree.words[helper] == "have"
    is_a_quantity = tree.words[subject] in closed.SHARES or tree.words[subject] in _NEED_AN_ARTICLE
    if (
        is_a_quantity
        and tree.words[tree.reach[0][subject]] != "the"
        and (whole := tree.child(subject, "nmod")) is not None
    ):
        subject = whole
    # The capital of an opening `Rebels` can make the tagger take it for a name.
    opens = subject == tree.is_word.index(True) and tree.child(subject, "flat") is None
    plural = english_lexicon().facts_of(tree.words[subject], "NNS")
    is_a_plural_noun = opens and plural.lexeme != NO_LEXEME and plural.lemma != tree.words[subject]
    is_many = is_a_plural_noun or tree.tags[subject] in ("NNS", "NNPS", "CD") or tree.words[subject] in _PLURAL_WORDS
    return (is_many or tree.child(subject, "conj") is not None) and tree.words[subject] != "one"


def _present_form(tree: Tree, verb: int, plural: bool) -> dict[int, str]:
    """Nothing if it would be no known word, or another verb's past, as `found` is."""
    morphology, lexicon, written = english_morphology(), english_lexicon(), tree.spans[verb].text
    facts = lexicon.facts_of(tree.words[verb], tree.tags[verb])
    form = facts.lemma if plural else morphology.inflect(facts.lemma, "VBZ")
    if facts.lexeme == NO_LEXEME or lexicon.facts_of(form, "VB").lexeme != facts.lexeme:
        return {}
    return {verb: form.upper() if written.isupper() else form.capitalize() if written.istitle() else form}
