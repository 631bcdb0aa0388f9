"""Lines of text as dependency trees that keep their offsets."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise

from gengine.lm.conllu import Sentence
from gengine.lm.parser.model import load_parser
from gengine.lm.text import Span, tokenize_sentences

NEXT_SENTENCE = "sentence"
"""The relation by which a line's later sentences hang from its first."""


@lru_cache(maxsize=200_000)
def _read(form: str) -> tuple[str, bool]:
    says = re.search(r"[^\W_]|[%&#@]", form) or (unicodedata.category(form[0]) in ("Sc", "Sm", "So"))
    return form.lower().replace("’", "'"), bool(says)


@dataclass
class Tree:
    """Columns over tokens. Heads count from 0, with -1 for the root. Punctuation heads nothing."""

    text: str
    spans: list[Span]
    tags: list[str]
    heads: list[int]
    relations: list[str]

    def __post_init__(self) -> None:
        read = [_read(span.text) for span in self.spans]
        self.words: list[str] = [word for word, _ in read]
        """In lower case."""
        self.is_word: list[bool] = [is_word for _, is_word in read]
        if any(head >= 0 and not self.is_word[head] for head in self.heads) and any(self.is_word):
            self._bypass_punctuation()

    def _bypass_punctuation(self) -> None:
        root = next(at for at in self.order if self.is_word[at])
        for at in self.order:
            head = self.heads[at]
            self.heads[at] = root if head < 0 else head if self.is_word[head] else self.heads[head]
        self.heads[root], self.relations[root] = -1, "root"
        del self.order, self.children

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def children(self) -> list[list[int]]:
        """The last entry holds the root."""
        children: list[list[int]] = [[] for _ in range(len(self.heads) + 1)]
        for at, head in enumerate(self.heads):
            children[head].append(at)
        return children

    @cached_property
    def order(self) -> list[int]:
        """Every token after its head."""
        return self.under(-1)[1:]

    def under(self, top: int) -> list[int]:
        nodes, children = [top], self.children
        for node in nodes:
            nodes += children[node]
        return nodes

    def child(self, head: int, *relations: str) -> int | None:
        for at in self.children[head]:
            if self.relations[at] in relations:
                return at
        return None

    @cached_property
    def reach(self) -> tuple[list[int], list[int]]:
        """The first and the last word under each word."""
        first, last = list(range(len(self))), list(range(len(self)))
        for at in reversed(self.order):
            if self.is_word[at] and (head := self.heads[at]) >= 0:
                first[head], last[head] = min(first[head], first[at]), max(last[head], last[at])
        return first, last


def parse_lines(texts: Sequence[str]) -> list[Tree]:
    return parse_spans(texts, [list(tokenize_sentences(text)) for text in texts])


def parse_spans(texts: Sequence[str], lines: Sequence[Sequence[list[Span]]]) -> list[Tree]:
    """`lines` holds the tokens of each sentence of each text."""
    parser, sentences = load_parser(), list(chain.from_iterable(lines))
    parses = parser.analyse([[span.text for span in sentence] for sentence in sentences])
    tags = list(map(parser.xpos.__getitem__, parses.tags.tolist()))
    relations, heads = list(map(parser.weights.relations.__getitem__, parses.relations.tolist())), parses.heads.tolist()
    trees, start = [], 0
    for text, line in zip(texts, lines, strict=True):
        bounds = list(accumulate(map(len, line), initial=0))
        part, start = slice(start, start + bounds[-1]), start + bounds[-1]
        own_heads, own_relations = heads[part], relations[part]
        for first, last in pairwise(bounds[1:]):
            root = own_heads.index(-1, first, last)
            own_heads[first:last] = [head + first for head in own_heads[first:last]]
            own_heads[root], own_relations[root] = own_heads.index(-1), NEXT_SENTENCE
        trees.append(Tree(text, list(chain.from_iterable(line)), tags[part], own_heads, own_relations))
    return trees


def spaced_tokens(forms: Sequence[str], spaces: Sequence[bool]) -> tuple[str, list[Span]]:
    """The text of tokens, each followed by a space or not, and their places in it."""
    pieces = [form + " " * space for form, space in zip(forms, spaces, strict=True)]
    starts = accumulate(map(len, pieces), initial=0)
    return "".join(pieces).rstrip(), [Span(form, at, at + len(form)) for form, at in zip(forms, starts, strict=False)]


def given_trees(sentences: Sequence[Sentence]) -> list[Tree]:
    """Another parser's arcs, in Universal Dependencies. Tags are our own, since not every parser gives Penn's."""
    spaced = [spaced_tokens([t.form for t in tokens], [t.space_after for t in tokens]) for tokens in sentences]
    own = parse_spans([text for text, _ in spaced], [[spans] for _, spans in spaced])
    return [
        Tree(tree.text, tree.spans, tree.tags, [t.head for t in tokens], [t.relation.lower() for t in tokens])
        for tree, tokens in zip(own, sentences, strict=True)
    ]
