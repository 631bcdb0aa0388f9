"""English for summaries: stems, and sentences as the compressor sees them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
from Stemmer import Stemmer

from gengine.compression.compressor import verb_test
from gengine.compression.guards import Guards
from gengine.compression.measures import Measures
from gengine.compression.outline import Outline, outline_of
from gengine.compression.printing import printed
from gengine.lm.compressor.network import KEPT_WITH_HEAD, load_compressor
from gengine.lm.pack import load_pack
from gengine.lm.prunings import ARCS, CHARACTERS, WORDS
from gengine.lm.text import Span, document_sentences
from gengine.lm.trees import parse_lines
from gengine.search.arrays import Bools, Floats, Ints
from gengine.summarization.documents import Vocabulary

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
_STOP_WORDS = frozenset(
    """a an the and or but if as at by for from in into of on to with about than that this these those it its he him
    his she her they them their we us our you your i me my is are was were be been being am has have had do does did
    will would can could should may might s t d ll re ve m not no so there here what which who whom when where why how
    also very just then up out all some any""".split()
)
_CONNECTIVES = frozenset(
    """however but and also moreover furthermore meanwhile therefore thus yet still so instead nevertheless nonetheless
    additionally besides consequently hence then otherwise likewise similarly finally or""".split()
)
_DANGLING = _CONNECTIVES | frozenset("he she they it his her their its them him these those such".split())
_POINTING = re.compile(
    r"\W*(?:this|that)\W+(?:is|was|has|had|will|would|can|could|may|means?|s|makes?|made|led|leads)\b", re.I
)
_IMPERSONAL = re.compile(r"\W*it\W+(?:is|was|s)\W+(?:\w+\W+){1,3}(?:that|to|whether)\b", re.I)
# A unit that the compressor keeps at these log odds is part of the sentence's frame, whatever it covers.
_SURELY_KEPT = 2.2
_VECTOR_SIZE = 64
# Fenced code, and the numbers and times of subtitles.
_NOT_PROSE = re.compile(
    r"^```[^`]*(?:`{1,2}[^`]+)*+```|^\s?(?:\d+\r?\n)?[\d:.,]{9,12} --> [\d:.,]{9,12}.*\s*|\AWEBVTT.*", re.M
)
_LIST = re.compile(r"^(\w.{0,200}):[ \t\r]*+(?:\n\s*+(?:[-*•]|\d{1,2}[.)]) .*\S[ \t\r]*+)+", re.M)
_FORBIDS = re.compile(r"n['’]t\b|\b(?:not|never|no|avoid|forbidden|prohibited|banned|myths?)\b", re.I)


@dataclass(frozen=True)
class _Sentence:
    outline: Outline
    parents: Ints
    sizes: Ints
    soundness: Floats

    def units_of_words(self) -> Ints:
        tree = self.outline.tree
        tokens = np.searchsorted(
            [span.start for span in tree.spans], [m.start() for m in _WORD.finditer(tree.text)], "right"
        )
        return np.array(self.outline.unit_of)[tokens - 1] % len(self.parents)

    def printed(self, kept: Bools, opens: bool) -> str:
        tree, stays = self.outline.tree, [*kept.tolist(), False]
        words = [at for at, unit in enumerate(self.outline.unit_of) if stays[unit]]
        first = words[0]
        is_a_link = tree.words[first] in _CONNECTIVES and tree.relations[first] in ("cc", "advmod")
        if opens and is_a_link and len(words) > 2 and tree.reach[1][first] == first:
            return printed(self.outline, words[1:], {})
        return tree.text if len(words) == sum(tree.is_word) else printed(self.outline, words, {})


class English:
    name, between_sentences = "en", " "

    def __init__(self, tight: bool = False) -> None:
        """For a `tight` budget, a sentence may lose all that the guards allow, even its main clause."""
        self._tight = tight

    def sentences(self, text: str) -> Iterable[Span]:
        text, start = _NOT_PROSE.sub(lambda found: " " * len(found.group()), text), 0
        lists = [found.span() for found in _LIST.finditer(text) if _FORBIDS.search(found.group(1))]
        for first, last in [*lists, (len(text), len(text))]:
            yield from (Span(s.text, start + s.start, start + s.end) for s in document_sentences(text[start:first]))
            # Without their lead-in, the items would say the opposite.
            yield from [Span(" ".join(text[first:last].split()), first, last)] * (last > first)
            start = last

    def words(self, sentence: str) -> list[str]:
        return [normalize("NFC", word.lower()) for word in _WORD.findall(sentence)]

    def vocabulary(self, words: list[str]) -> Vocabulary:
        pack = load_pack()
        numbers = np.array([pack.commonest.get(word, 0) for word in words], dtype=int)
        rarity = np.minimum(-np.log10((pack.count[numbers] + 1) / pack.count.sum()), 7)
        stops = np.array([word in _STOP_WORDS for word in words], dtype=bool)
        return Vocabulary(
            Stemmer("porter", 0).stemWords(words), stops, rarity, pack.topic[pack.lexeme[numbers], :_VECTOR_SIZE]
        )

    def dangles(self, text: str) -> bool:
        first = _WORD.search(text)
        return bool(
            _POINTING.match(text) or (first and first.group().lower() in _DANGLING and not _IMPERSONAL.match(text))
        )

    def is_a_fragment(self, text: str) -> bool:
        return text.rstrip("\"'”’) ")[-1:] not in ".!" or len(text.split()) < 3

    def cuttable(self, sentences: Sequence[str]) -> list[_Sentence]:
        pack, trees, outlines = load_pack(), parse_lines(sentences), []
        measures = Measures(trees, load_compressor(), pack)
        for tree, start in zip(trees, measures.starts.tolist(), strict=False):
            guards = Guards(tree, verb_test(pack))
            frame = measures.log_odds[start : start + len(tree), KEPT_WITH_HEAD] > _SURELY_KEPT
            for at in () if self._tight else np.flatnonzero(frame).tolist():
                guards.bound[at] = True
            options = (outline_of(guards, root) for root in guards.roots()[: None if self._tight else 1])
            outlines.append(min(filter(None, options), key=lambda one: one.unit_of.count(len(one.tops) - 1)))
        forest, _ = measures.forest(outlines, np.arange(len(trees)))
        found = []
        for outline, values in zip(outlines, np.split(forest.values, forest.starts[1:-1]), strict=True):
            sizes = values[:, [WORDS, CHARACTERS]].astype(int)
            # Punctuation goes with the word that it hangs from, and a space comes before the next sentence.
            for at in (at for at, is_word in enumerate(outline.tree.is_word) if not is_word):
                span = outline.tree.spans[at]
                sizes[outline.unit_of[outline.tree.heads[at]], 1] += span.end - (
                    outline.tree.spans[at - 1].end if at else 0
                )
            sizes[-1, 1] += 1
            found.append(_Sentence(outline, np.array(outline.parents), sizes, values[:, ARCS]))
        return found
