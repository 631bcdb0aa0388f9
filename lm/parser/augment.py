"""Prepares trees for training, and derives the kinds of sentence that treebanks lack."""

from collections.abc import Iterator
from dataclasses import replace

from gengine.lm.syntax.conllu import Sentence, Token, subtree

_MAX_DERIVED_TOKENS, _MAX_TELEGRAPHIC_TOKENS = 12, 16
_FORMS_OF_BE = ("is", "are", "was", "were")
_BEFORE_THE_VERB = ("nsubj", "aux", "mark", "cc", "punct", "expl", "advmod", "discourse")


def projective_heads(sentence: Sentence) -> list[int]:
    """Heads with crossing arcs lifted, shortest first, since the parser cannot build those."""
    heads = [token.head for token in sentence]

    def dominates(head: int, node: int) -> bool:
        while node not in (head, -1):
            node = heads[node]
        return node == head

    while crossing := [
        (abs(head - child), child)
        for child, head in enumerate(heads)
        if head >= 0 and not all(dominates(head, n) for n in range(min(head, child) + 1, max(head, child)))
    ]:
        child = min(crossing)[1]
        heads[child] = heads[heads[child]]
    return heads


def derived_sentences(sentence: Sentence) -> Iterator[Sentence]:
    """Imperatives cut from infinitive clauses, fragments cut from noun phrases, and hyphenated words joined."""
    heads = [token.head for token in sentence]
    for index, token in enumerate(sentence):
        if token.xpos == "VB" and token.upos == "VERB" and token.relation in ("root", "xcomp", "advcl", "ccomp"):
            before = [t.relation.partition(":")[0] for t in sentence[:index] if t.head == index]
            nodes = [node for node in subtree(heads, index) if node >= index]
            if before and all(relation in _BEFORE_THE_VERB for relation in before):
                yield from _standalone(sentence, nodes, index)
        elif token.upos == "NOUN" and token.relation == "obj":
            yield from _standalone(sentence, subtree(heads, index), index)
    if len(joined := join_hyphens(sentence)) < len(sentence):
        yield joined


def uncased(sentence: Sentence) -> Sentence:
    """As corpora often hold text: in lower case, with `##` for a token that has a digit."""
    return [replace(t, form="##" if any(map(str.isdigit, t.form)) else t.form.lower()) for t in sentence]


def telegraphic(sentence: Sentence) -> Sentence:
    """As headlines and labels are written: without articles, `be` or a full stop. Empty if it would be long."""
    governors = {token.head for token in sentence}

    def is_idle(token: Token) -> bool:
        if token.relation in ("aux", "aux:pass", "cop"):
            return token.form in _FORMS_OF_BE and sentence[token.head].upos in ("VERB", "ADJ")
        return token.form.lower() in ("a", "an", "the", ".")

    nodes = [at for at, token in enumerate(sentence) if at in governors or token.head < 0 or not is_idle(token)]
    tokens = _keep(sentence, nodes) if 3 <= len(nodes) <= _MAX_TELEGRAPHIC_TOKENS else []
    return [*title_cased(tokens[:1]), *tokens[1:]]


def title_cased(sentence: Sentence) -> Sentence:
    return [
        replace(token, form=token.form[0].upper() + token.form[1:]) if at == 0 or len(token.form) > 3 else token
        for at, token in enumerate(sentence)
    ]


def _keep(sentence: Sentence, nodes: list[int]) -> Sentence:
    new_index = {node: index for index, node in enumerate(nodes)}
    return [replace(sentence[node], head=new_index.get(sentence[node].head, -1)) for node in nodes]


def _standalone(sentence: Sentence, nodes: list[int], root: int) -> Iterator[Sentence]:
    while sentence[nodes[-1]].upos == "PUNCT":
        nodes = nodes[:-1]
    tokens = _keep(sentence, nodes)
    whole = nodes[-1] - nodes[0] == len(nodes) - 1 and sum(token.head < 0 for token in tokens) == 1
    if whole and 3 <= len(nodes) <= _MAX_DERIVED_TOKENS:
        tokens[0].form = tokens[0].form[0].upper() + tokens[0].form[1:]
        tokens[nodes.index(root)].relation = "root"
        yield [*tokens, Token(".", ".", "PUNCT", ".", nodes.index(root), "punct")]


def join_hyphens(sentence: Sentence) -> Sentence:
    """The tokenizer keeps `low-cost` whole, where the treebank has three tokens."""
    for at in range(1, len(sentence) - 1):
        parts = range(at - 1, at + 2)
        if sentence[at].xpos != "HYPH" or sentence[at - 1].space_after or sentence[at].space_after:
            continue
        outward = [part for part in parts if sentence[part].head not in parts]
        if len(outward) == 1 and outward[0] != at:
            word = outward[0]
            tokens = [replace(token, head=word if token.head in parts else token.head) for token in sentence]
            joined = tokens[word]
            joined.form = "".join(sentence[part].form for part in parts)
            joined.space_after = sentence[at + 1].space_after
            if joined.relation in ("amod", "compound") and joined.upos != "PROPN":
                joined.upos, joined.xpos, joined.relation = "ADJ", "JJ", "amod"
            return join_hyphens(_keep(tokens, [n for n in range(len(tokens)) if n == word or n not in parts]))
    return sentence
