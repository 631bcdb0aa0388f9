"""A line of several sentences: which has the news, and which others it cannot do without."""

from gengine.compression.guards import function_words as closed
from gengine.compression.guards.syntax import Kind, Syntax
from gengine.lm.syntax.trees import SentenceOfTree

_IN_A_NAME = ("flat", "compound")
# A sentence's news value: for telling of an event, for each of three names or numbers, and for each sentence before it.
_FOR_AN_EVENT, _PER_PARTICULAR, _PER_PLACE = 2.0, 0.3, -0.9
_LONGEST_REMARK, _LONGEST_COMMENT = 6, 16


def main_sentence(syntax: Syntax) -> int:
    """The root of the earliest that stands alone, and tells of an event or of a named party."""
    tree = syntax.tree

    def rank(place: int) -> tuple[bool, bool, float]:
        root, span = tree.sentences[place]
        particulars = sum(tree.tags[at] in ("NNP", "CD") and tree.relations[at] not in _IN_A_NAME for at in span)
        is_named = any(map(syntax.is_a_name, range(span.start, root)))
        # `ran` can name a state, so the guards take it for one. In the past tense it still tells what happened.
        is_past = tree.tags[root] == "VBD" and syntax.facts[root].lemma not in ("be", "have")
        is_an_event = is_past or syntax.kind(root) in (Kind.EVENT, Kind.PLAN)
        happens = is_an_event and tree.words[span.start] not in closed.NEGATIONS
        value = _FOR_AN_EVENT * (happens or is_named) + _PER_PARTICULAR * min(particulars, 3) + _PER_PLACE * place
        return tree.is_word[root], not _leans(syntax, place), value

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


def needed_sentences(syntax: Syntax, main: int, surely: bool = False) -> list[int]:
    """The roots of those that may take back, limit or attribute the main one, and of those that they lean on.

    With `surely`, only those that comment on it. The rest qualify something, which may be a matter of their own.
    """
    sentences = syntax.tree.sentences
    own = next(place for place, sentence in enumerate(sentences) if sentence.root == main)
    needed: list[int] = []
    is_leant_on = False
    for place in reversed(range(len(sentences))):
        if place < own:
            stays = is_leant_on or _frames(syntax, place, own)
        else:
            stays = place == own or is_leant_on or _comments(syntax, place, own)
            stays = stays or (not surely and _may_qualify(syntax, place, own))
        if stays and place != own:
            needed.append(sentences[place].root)
        is_leant_on = stays and _leans(syntax, place)
    return needed


def _frames(syntax: Syntax, place: int, own: int) -> bool:
    """As `Here is what the Crown says.`, `Imagine this.` and `For members only.` frame what follows."""
    tree, facts, (root, span) = syntax.tree, syntax.facts, syntax.tree.sentences[place]
    # A sentence that has its own claim, as in `Police said that it rained`, is the source of no other.
    names_a_source = any(
        facts[at].lemma in closed.SAYING and tree.child(at, "ccomp") is None and tree.tags[at][0] == "V" for at in span
    )
    is_an_account = any(facts[at].kind == "account" for at in (root, *tree.children[root]) if at in span)
    # An event that follows a negation is no less so for it.
    is_an_event = syntax.kind(tree.sentences[own].root) is Kind.EVENT
    limits = any(at in span and not (is_an_event and tree.words[at] in closed.NEGATIONS) for at in syntax.qualifiers)
    is_no_statement = syntax.kind(root) is Kind.RULE or tree.words[span[-1]] == "?"
    return names_a_source or is_an_account or is_no_statement or (limits and place == own - 1)


def _comments(syntax: Syntax, place: int, own: int) -> bool:
    """Whether a later sentence is about the main one: its source, its terms, or what became of it."""
    tree, facts, (root, span) = syntax.tree, syntax.facts, syntax.tree.sentences[place]
    subject, main = syntax.subject(root), tree.sentences[own]
    if syntax.kind(main.root) is Kind.RULE and tree.tags[main.root][0] == "V":
        return _may_qualify(syntax, place, own)
    # `That was the claim`, `Prosecutors set out that account`, `The report was false`.
    for at in (at for at in span if facts[at].kind == "account"):
        is_called_one = at == root and subject is not None and tree.tags[subject] in ("DT", "PRP")
        if (
            is_called_one
            or tree.words[at - 1] in closed.DEMONSTRATIVES
            or (at == subject and _denies(syntax, root, main))
        ):
            return True
    if len(span) > _LONGEST_COMMENT:
        return tree.words[span.start] in closed.CONTRASTS and _denies(syntax, root, main)
    if place == own + 1:
        # `Just kidding.`, `She was joking.`, `So says his driver.`, `This applies to members.`
        is_a_remark = subject is None or (tree.tags[subject] == "PRP" and tree.tags[root] == "VBG")
        is_a_source = facts[root].lemma in closed.SAYING and tree.child(root, "ccomp", "obj", "aux:pass") is None
        if is_a_source or tree.words[span.start] in ("this", "that") or (is_a_remark and len(span) <= _LONGEST_REMARK):
            return True
    named = {facts[at].lemma for at in main.span if tree.tags[at][0] == "N"}
    has_its_subject = subject is None or tree.tags[subject] in ("PRP", "DT") or facts[subject].lemma in named | {"none"}
    has_its_object = any(
        tree.relations[at] == "obj" and tree.words[at] in closed.THIRD_PERSON for at in tree.children[root]
    )
    is_later = "later" in tree.words[span.start : span.stop]
    return is_later or ((has_its_subject or has_its_object) and _denies(syntax, root, main))


def _denies(syntax: Syntax, root: int, main: SentenceOfTree) -> bool:
    """By a word like `false` or `disqualified`, or by negating `be`, `do` or one of the main sentence's verbs."""
    tree, facts = syntax.tree, syntax.facts
    verbs = {facts[at].lemma for at in main.span if tree.tags[at][0] == "V"} | {"do", "happen"}
    for at in syntax.clause(root):
        head = tree.heads[at]
        is_negated = tree.words[at] in closed.NEGATIONS and tree.words[at] != "without"
        clause = tree.heads[head] if tree.relations[at] == "det" else head
        if facts[at].undoes or (is_negated and (facts[clause].lemma in verbs or tree.child(clause, "cop") is not None)):
            return True
    return False


def _may_qualify(syntax: Syntax, place: int, own: int) -> bool:
    """Whatever follows an offer or a rule may be its terms."""
    tree, (root, span) = syntax.tree, syntax.tree.sentences[place]
    are_events = [syntax.kind(at) is Kind.EVENT for at in (root, tree.sentences[own].root)]
    is_an_account = any(syntax.facts[at].kind == "account" for at in span)
    tells_the_sequel = not closed.SEQUELS.isdisjoint(tree.words[span.start : span.stop])
    return not any(are_events) or is_an_account or tells_the_sequel or syntax.qualifies(span)
