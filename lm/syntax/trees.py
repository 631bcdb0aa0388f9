"""Lines of text as dependency trees that keep their offsets."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from gengine.lm.english.text import Span, tokenize_sentences
from gengine.lm.parser.model import GRAPH_PARSER, load_graph_parser
from gengine.lm.syntax.conllu import Sentence

NEXT_SENTENCE = "sentence"
"""The relation by which a line's later sentences hang from its first."""
# Below this chance, the parser's second choice is recorded too.
_SURE = 0.75


@lru_cache(maxsize=200_000)
def _read(form: str) -> tuple[str, bool]:
    says = re.search(r"[^\W_]|[%&#@]", form) or (unicodedata.category(form[0]) in ("Sc", "Sm", "So"))
    return form.lower().replace("’", "'"), bool(says)


class SentenceOfTree(NamedTuple):
    root: int
    span: range


@dataclass
class Tree:
    """Columns over tokens. Heads count from 0, with -1 for the root. Punctuation heads nothing."""

    text: str
    spans: list[Span]
    tags: list[str]
    heads: list[int]
    relations: list[str]
    rival_heads: dict[int, int] = field(default_factory=dict)
    rival_relations: dict[int, str] = field(default_factory=dict)
    """The parser's second choices, where it is unsure. A word that may be the root is its own rival head."""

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

    def above(self, at: int) -> Iterator[int]:
        """A token, its head, and so on to the root."""
        while at >= 0:
            yield at
            at = self.heads[at]

    def top(self, at: int) -> int:
        """The highest word whose phrase opens with this one."""
        return [node for node in self.above(at) if self.reach[0][node] == self.reach[0][at]][-1]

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
                if first[at] < first[head]:
                    first[head] = first[at]
                if last[at] > last[head]:
                    last[head] = last[at]
        return first, last

    @cached_property
    def sentences(self) -> list[SentenceOfTree]:
        """A mark between two sentences counts with the earlier."""
        if not self.spans:
            return []
        later = [at for at in self.children[self.order[0]] if self.relations[at] == NEXT_SENTENCE and self.is_word[at]]
        bounds = [0, *(self.reach[0][root] for root in later), len(self)]
        return list(map(SentenceOfTree, [self.order[0], *later], (range(*pair) for pair in pairwise(bounds))))

    def sentence_of(self, at: int) -> SentenceOfTree:
        return next(sentence for sentence in self.sentences if at in sentence.span)

    def apart(self) -> list["Tree"]:
        """A tree for each sentence."""
        if len(self.sentences) < 2:
            return [self]
        trees = []
        for root, span in self.sentences:
            part = slice(span.start, span.stop)
            heads = [(head if head in span else root) - span.start for head in self.heads[part]]
            relations = self.relations[part]
            heads[root - span.start], relations[root - span.start] = -1, "root"
            trees.append(Tree(self.text, self.spans[part], self.tags[part], heads, relations))
        return trees

    @property
    def opening(self) -> str:
        """What stands before the first token and was not parsed, such as a bullet or a speaker's label."""
        opening = self.text[: self.spans[0].start] if self.spans else ""
        return opening if opening.strip() else ""


def parse_lines(texts: Sequence[str]) -> list[Tree]:
    return parse_spans(texts, [list(tokenize_sentences(text)) for text in texts])


def parse_spans(texts: Sequence[str], lines: Sequence[Sequence[list[Span]]]) -> list[Tree]:
    """`lines` holds the tokens of each sentence of each text."""
    parser, sentences = load_graph_parser(GRAPH_PARSER), list(chain.from_iterable(lines))
    parses = parser.analyse([[span.text for span in sentence] for sentence in sentences])
    names = parser.weights.relations
    # From here on, heads count within a line.
    firsts = [first for line in lines for first in list(accumulate(map(len, line), initial=0))[:-1]]
    shift = np.repeat(np.array(firsts, dtype=int), list(map(len, sentences)))
    heads = np.where(parses.heads < 0, -1, parses.heads + shift).tolist()
    rival_heads = np.where(parses.head_chances < _SURE, parses.rival_heads + shift, -1).tolist()
    rival_relations = np.where(parses.relation_chances < _SURE, parses.rival_relations, -1).tolist()
    tags, relations = [parser.xpos[tag] for tag in parses.tags.tolist()], [names[n] for n in parses.relations.tolist()]
    trees, start = [], 0
    for text, line in zip(texts, lines, strict=True):
        spans = list(chain.from_iterable(line))
        part, start = slice(start, start + len(spans)), start + len(spans)
        own_heads, own_relations = heads[part], relations[part]
        roots = [at for at, head in enumerate(own_heads) if head < 0]
        for root in roots[1:]:
            own_heads[root], own_relations[root] = roots[0], NEXT_SENTENCE
        doubts = (
            {at: head for at, head in enumerate(rival_heads[part]) if head >= 0},
            {at: names[relation] for at, relation in enumerate(rival_relations[part]) if relation >= 0},
        )
        trees.append(Tree(text, spans, tags[part], own_heads, own_relations, *doubts))
    return trees


def spaced_tokens(forms: Sequence[str], spaces: Sequence[bool]) -> tuple[str, list[Span]]:
    """The text of tokens, each followed by a space or not, and their places in it."""
    pieces = [form + " " if space else form for form, space in zip(forms, spaces, strict=True)]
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
