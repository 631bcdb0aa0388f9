"""The trained taggers and parsers, ready to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from gengine.errors import InputError
from gengine.lm.english.morphology import Morphology
from gengine.lm.english.text import tokenize_sentences
from gengine.lm.pack.store import ENGLISH, PACKS, Store, Table, loaded_once
from gengine.lm.parser.attributes import Attributes, WordClasses
from gengine.lm.parser.graph import Analysis, GraphWeights
from gengine.lm.parser.labeller import name_arcs
from gengine.lm.parser.tagger import tag_sentences
from gengine.lm.parser.transitions import find_heads
from gengine.lm.syntax.conllu import UNKNOWN, Sentence, Token
from gengine.runtime.arrays import Array, Bools, Ints, offsets_of
from gengine.runtime.parallel import one_blas_thread

GRAPH_PARSER = PACKS / "parser"
MAX_SENTENCE_TOKENS = 100_000
NO_GOLD = np.zeros(0, dtype=np.int32)


@dataclass(frozen=True)
class ParserWeights:
    name: ClassVar[str] = "parser"

    tags: list[str]
    """Each is `UPOS XPOS`."""
    relations: list[str]
    tagger: Array
    arcs: Array
    labels: Array


W = TypeVar("W", ParserWeights, GraphWeights)


class Parses(NamedTuple):
    """Sentences laid end to end. Tags and relations index the model's lists; heads count within a sentence."""

    starts: Ints
    tags: Ints
    heads: Ints
    relations: Ints


def tag_kinds(tags: list[str]) -> Ints:
    return np.array([{"PUNCT": 1, "VERB": 2, "AUX": 2}.get(tag.split()[0], 0) for tag in tags])


def tag_masks(tags: list[str], known: Sequence[tuple[str, str]]) -> tuple[Bools, Ints]:
    """For tokens whose UPOS or XPOS is known: the distinct sets of tags that agree, and each token's set."""
    rows = {pair: row for row, pair in enumerate(dict.fromkeys(known))}
    upos, xpos = np.array([tag.split() for tag in tags]).T
    masks = np.ones((len(rows), len(tags)), dtype=bool)
    for mask, (universal, penn) in zip(masks, rows, strict=True):
        for agrees in (upos == universal, xpos == penn):
            if (mask & agrees).any():
                mask &= agrees
    return masks, np.array([rows[pair] for pair in known], dtype=np.int64)


class Parser(Generic[W]):
    """What the two parsers share: from text to attributes, and from arrays to tokens."""

    def __init__(self, weights: W, classes: WordClasses, morphology: Morphology) -> None:
        self.weights: W = weights
        self.classes = classes
        self.morphology = morphology
        self.upos, self.xpos = zip(*map(str.split, weights.tags), strict=True)
        self._attributes = Attributes(classes, morphology)
        self._lemma = lru_cache(maxsize=200_000)(self._find_lemma)

    def tables(self) -> list[Table]:
        return [self.weights, self.classes, self.morphology]

    def analyse(self, sentences: Sequence[Sequence[str]]) -> Parses | Analysis:
        """Parse non-empty tokenized sentences to arrays."""
        raise NotImplementedError

    def _described(self, sentences: Sequence[Sequence[str]]) -> tuple[Array, Ints]:
        """Each token's attributes, and where each sentence starts."""
        lengths = [len(sentence) for sentence in sentences]
        if max(lengths, default=0) > MAX_SENTENCE_TOKENS:
            raise InputError(f"a sentence has {max(lengths):,} tokens; the limit is {MAX_SENTENCE_TOKENS:,}")
        return self._attributes.of(list(chain.from_iterable(sentences))), offsets_of(lengths)

    def parse_tokens(self, sentences: Sequence[Sequence[str]]) -> list[Sentence]:
        parses = self.analyse(sentences)
        names, lemma, upos, xpos = self.weights.relations, self._lemma, self.upos, self.xpos
        columns = (parses.tags.tolist(), parses.heads.tolist(), parses.relations.tolist())
        tokens = [
            Token(form, lemma(form, tag), upos[tag], xpos[tag], head, names[relation])
            for form, tag, head, relation in zip(chain.from_iterable(sentences), *columns, strict=True)
        ]
        return [tokens[start:end] for start, end in pairwise(accumulate(map(len, sentences), initial=0))]

    def parse(self, text: str, offset: int = 0) -> list[Sentence]:
        """Split, tokenize and parse. Each token's span is its place in `text`, plus `offset`."""
        spans = list(tokenize_sentences(text))
        sentences = self.parse_tokens([[span.text for span in sentence] for sentence in spans])
        for token, span in zip(chain.from_iterable(sentences), chain.from_iterable(spans), strict=True):
            token.span = (span.start + offset, span.end + offset)
            token.space_after = not text[span.end : span.end + 1].strip()
        return sentences

    def _find_lemma(self, form: str, tag: int) -> str:
        if self.upos[tag] == "PROPN":
            return form
        lemma = self.morphology.lemma(form, self.xpos[tag])
        return "I" if lemma == "i" else lemma


class TransitionParser(Parser[ParserWeights]):
    """The fast one, which builds packs, and which `gengine train parser` trains."""

    def analyse(self, sentences: Sequence[Sequence[str]], xpos: Sequence[str] | None = None) -> Parses:
        """`xpos` fixes the Penn tag of each token."""
        (words, starts), weights, order = self._described(sentences), self.weights, np.arange(len(sentences))
        masks, mask_of = tag_masks(weights.tags, [(UNKNOWN, tag) for tag in xpos or [UNKNOWN]])
        tags = tag_sentences(words, starts, weights.tagger, masks, np.resize(mask_of, len(words)))
        kinds = tag_kinds(weights.tags)
        heads = find_heads(words, tags, starts, kinds, weights.arcs, NO_GOLD, order, None)
        relations = name_arcs(
            words, tags, starts, kinds, heads, len(weights.relations), weights.labels, NO_GOLD, order, None
        )
        return Parses(starts, tags, heads, relations)


class GraphParser(Parser[GraphWeights]):
    """The accurate one, which also knows how sure it is."""

    @one_blas_thread
    def analyse(self, sentences: Sequence[Sequence[str]]) -> Analysis:
        return self.weights.analyse(*self._described(sentences))


def load_parser(folder: Path | None = None) -> GraphParser | TransitionParser:
    """Whichever kind the folder holds."""
    folder = folder or GRAPH_PARSER
    return load_graph_parser(folder) if Store(folder).has(GraphWeights.name) else load_transition_parser(folder)


@loaded_once
def load_graph_parser(folder: Path) -> GraphParser:
    """Its word classes and lemmas are the English pack's."""
    english = Store(ENGLISH)
    return GraphParser(Store(folder).load(GraphWeights), english.load(WordClasses), english.load(Morphology))


@loaded_once
def load_transition_parser(folder: Path) -> TransitionParser:
    store = Store(folder)
    return TransitionParser(store.load(ParserWeights), store.load(WordClasses), store.load(Morphology))


def parse(text: str, model: str | Path | None = None) -> list[Sentence]:
    """The sentences of `text`, each a list of tokens with lemmas, tags, heads, relations and offsets."""
    if not isinstance(text, str):
        raise InputError(f"parse takes one text as a string, not {type(text).__name__}")
    return load_parser(Path(model) if model else None).parse(text)
